package trace

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (t *tracer) class(expr *ast.ClassLiteral) *value.Object {
	made := &value.Object{Class: &value.Class{Parent: t.eval(expr.SuperClass)}}
	t.memory.Spread(made, made.Class.Parent)
	if parent, ok := made.Class.Parent.(*value.Object); ok && parent.Class != nil {
		made.Class.Fields = slices.Clip(parent.Class.Fields)
	}
	outer := t.memory.Scope
	t.memory.Scope = &value.Scope{Outer: outer}
	t.memory.Scope.Put("super", made.Class.Parent, t.memory.Region.Iteration)
	t.memory.Scope.Put("this", made, t.memory.Region.Iteration)
	if expr.Name != nil {
		t.memory.Scope.Put(expr.Name.Name.String(), made, t.memory.Region.Iteration)
	}
	for _, element := range expr.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			t.defineProperty(made, e.Kind, e.Key, e.Body)
		case *ast.FieldDefinition:
			if e.Static {
				t.defineProperty(made, ast.PropertyKindValue, e.Key, e.Initializer)
			} else {
				made.Class.Fields = append(made.Class.Fields, value.Field{FieldDefinition: e, Scope: t.memory.Scope})
			}
		case *ast.ClassStaticBlock:
			t.block(e.Block.List)
		}
	}
	t.memory.Scope = outer
	return made
}

// instantiate traces new for one of the script's own classes.
func (t *tracer) instantiate(of *value.Object, args []value.Value, site ast.Expression) *value.Object {
	instance, outer := &value.Object{}, t.memory.Scope
	t.memory.Spread(instance, of)
	for _, f := range of.Class.Fields {
		t.memory.Scope = &value.Scope{Outer: f.Scope}
		t.memory.Scope.Put("this", instance, t.memory.Region.Iteration)
		t.defineProperty(instance, ast.PropertyKindValue, f.Key, f.Initializer)
	}
	t.memory.Scope = outer
	t.initialise(instance, of, args, site)
	return instance
}

// initialise traces the constructor of a class, as new and super() call it.
func (t *tracer) initialise(instance, of value.Value, args []value.Value, site ast.Expression) {
	switch c := of.(type) {
	case value.Undefined:
	case *value.Object:
		if constructor := c.Find("constructor"); constructor != nil {
			t.call(constructor.Value, args, instance, site)
		} else if c.Class != nil {
			t.initialise(instance, c.Class.Parent, args, site)
		}
	default:
		// Of a built-in parent, only an error's message matters.
		if base, ok := t.call(of, args, instance, site).(*value.Object); ok && base.Find("message") != nil {
			t.memory.Store(instance, "message", base.Find("message").Value)
		}
	}
}

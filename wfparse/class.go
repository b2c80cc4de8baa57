package wfparse

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// A class is an object that holds its methods, static or not, and from which instances copy them.
type class struct {
	// parent is what the class extends, or undefined.
	parent value
	// fields are those of an instance, the inherited ones first.
	fields []field
}

type field struct {
	*ast.FieldDefinition
	scope *scope
}

func (t *tracer) class(expr *ast.ClassLiteral) *object {
	made := &object{class: &class{parent: t.eval(expr.SuperClass)}}
	t.spread(made, made.class.parent)
	if parent, ok := made.class.parent.(*object); ok && parent.class != nil {
		made.class.fields = slices.Clip(parent.class.fields)
	}
	outer := t.scope
	t.scope = &scope{outer: outer}
	t.scope.put("super", made.class.parent, t.region.turn)
	t.scope.put("this", made, t.region.turn)
	if expr.Name != nil {
		t.scope.put(expr.Name.Name.String(), made, t.region.turn)
	}
	for _, element := range expr.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			t.defineProperty(made, e.Kind, e.Key, e.Body)
		case *ast.FieldDefinition:
			if e.Static {
				t.defineProperty(made, ast.PropertyKindValue, e.Key, e.Initializer)
			} else {
				made.class.fields = append(made.class.fields, field{e, t.scope})
			}
		case *ast.ClassStaticBlock:
			t.block(e.Block.List)
		}
	}
	t.scope = outer
	return made
}

// instantiate traces new for one of the script's own classes.
func (t *tracer) instantiate(of *object, args []value, site ast.Expression) *object {
	instance, outer := &object{}, t.scope
	t.spread(instance, of)
	for _, f := range of.class.fields {
		t.scope = &scope{outer: f.scope}
		t.scope.put("this", instance, t.region.turn)
		t.defineProperty(instance, ast.PropertyKindValue, f.Key, f.Initializer)
	}
	t.scope = outer
	t.initialise(instance, of, args, site)
	return instance
}

// initialise traces the constructor of a class, as new and super() call it.
func (t *tracer) initialise(instance, of value, args []value, site ast.Expression) {
	switch c := of.(type) {
	case undefined:
	case *object:
		if constructor := c.find("constructor"); constructor != nil {
			t.call(constructor.value, args, instance, site)
		} else if c.class != nil {
			t.initialise(instance, c.class.parent, args, site)
		}
	default:
		// Of a built-in parent, only an error's message matters.
		if base, ok := t.call(of, args, instance, site).(*object); ok && base.find("message") != nil {
			t.store(instance, "message", base.find("message").value)
		}
	}
}

package interpret

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (ip *interpreter) class(expr *ast.ClassLiteral) *value.Object {
	made := &value.Object{Class: &value.Class{Parent: ip.eval(expr.SuperClass)}}
	ip.memory.Spread(made, made.Class.Parent)
	if parent, ok := made.Class.Parent.(*value.Object); ok && parent.Class != nil {
		made.Class.Fields = slices.Clip(parent.Class.Fields)
	}
	outer := ip.memory.Scope
	ip.memory.Scope = &value.Scope{Outer: outer}
	ip.memory.Scope.Put("super", made.Class.Parent, ip.memory.Region.Iteration)
	ip.memory.Scope.Put("this", made, ip.memory.Region.Iteration)
	if expr.Name != nil {
		ip.memory.Scope.Put(expr.Name.Name.String(), made, ip.memory.Region.Iteration)
	}
	for _, element := range expr.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			ip.defineProperty(made, e.Kind, e.Key, e.Body)
		case *ast.FieldDefinition:
			if e.Static {
				ip.defineProperty(made, ast.PropertyKindValue, e.Key, e.Initializer)
			} else {
				made.Class.Fields = append(made.Class.Fields, value.Field{FieldDefinition: e, Scope: ip.memory.Scope})
			}
		case *ast.ClassStaticBlock:
			ip.block(e.Block.List)
		}
	}
	ip.memory.Scope = outer
	return made
}

// instantiate interprets new for one of the script's own classes.
func (ip *interpreter) instantiate(of *value.Object, args []value.Value, site ast.Expression) *value.Object {
	instance, outer := &value.Object{}, ip.memory.Scope
	ip.memory.Spread(instance, of)
	for _, f := range of.Class.Fields {
		ip.memory.Scope = &value.Scope{Outer: f.Scope}
		ip.memory.Scope.Put("this", instance, ip.memory.Region.Iteration)
		ip.defineProperty(instance, ast.PropertyKindValue, f.Key, f.Initializer)
	}
	ip.memory.Scope = outer
	ip.initialise(instance, of, args, site)
	return instance
}

// initialise interprets the constructor of a class, as new and super() call it.
func (ip *interpreter) initialise(instance, of value.Value, args []value.Value, site ast.Expression) {
	switch c := of.(type) {
	case value.Undefined:
	case *value.Object:
		if constructor := c.Find("constructor"); constructor != nil {
			ip.call(constructor.Value, args, instance, site)
		} else if c.Class != nil {
			ip.initialise(instance, c.Class.Parent, args, site)
		}
	default:
		// Of a built-in parent, only an error's message matters.
		if base, ok := ip.call(of, args, instance, site).(*value.Object); ok && base.Find("message") != nil {
			ip.memory.Store(instance, "message", base.Find("message").Value)
		}
	}
}

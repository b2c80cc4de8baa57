package trace

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// bind gives v to a name, a property or a pattern. It declares in the scope into, or assigns when that is nil.
func (t *tracer) bind(target ast.Expression, v value.Value, into *value.Scope) {
	switch e := syntax.Bare(target).(type) {
	case *ast.Identifier:
		t.bindName(e.Name.String(), v, into)
	case *ast.AssignExpression:
		t.bind(e.Left, t.orDefault(v, e.Right), into)
	case *ast.DotExpression:
		owner, name := t.eval(e.Left), e.Identifier.Name.String()
		if owner == value.Builtin("globalThis") && value.HoldsCode(v, 0) && t.memory.Scope.LookUp(name) == nil {
			// A script can wrap agent() by replacing the global.
			t.memory.Declare(t.stack.calls[0].scope, name, v)
		} else {
			t.memory.Store(owner, name, v)
		}
	case *ast.PrivateDotExpression:
		t.memory.Store(t.eval(e.Left), syntax.PrivateName(&e.Identifier), v)
	case *ast.BracketExpression:
		t.memory.Store(t.eval(e.Left), t.eval(e.Member), v)
	case *ast.ArrayPattern:
		for i, element := range e.Elements {
			t.bind(element, t.memory.Member(v, strconv.Itoa(i)), into)
		}
		t.bind(e.Rest, t.memory.NewList(value.Item{Value: t.memory.Element(v), Many: &value.FanOut{}}), into)
	case *ast.ObjectPattern:
		t.bindObject(e, v, into)
	}
}

func (t *tracer) bindName(name string, v value.Value, into *value.Scope) {
	// A parameter of a general helper says less than the name that the value came with.
	if isParameter := into != nil && into.Parameters; !isParameter || value.NameOf(v) == "" {
		v = value.Named(v, name)
	}
	if into != nil {
		t.memory.Declare(into, name, v)
	} else if c := t.memory.Scope.LookUp(name); c != nil {
		t.memory.Write(c, t.memory.ForgetShapeIfMutated(name, v))
	} else {
		t.memory.Declare(t.stack.calls[0].scope, name, value.Union(v, value.Overwritten))
	}
}

func (t *tracer) bindObject(pattern *ast.ObjectPattern, v value.Value, into *value.Scope) {
	var taken []string
	for _, property := range pattern.Properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			taken = append(taken, p.Name.Name.String())
			t.bind(&p.Name, t.orDefault(t.memory.Member(v, p.Name.Name.String()), p.Initializer), into)
		case *ast.PropertyKeyed:
			taken = append(taken, syntax.LiteralText(p.Key))
			t.bind(p.Value, t.memory.Index(v, t.eval(p.Key)), into)
		}
	}
	if pattern.Rest != nil {
		all := &value.Object{}
		t.memory.Spread(all, v)
		rest := &value.Object{Rest: all.Rest}
		for _, c := range all.All {
			t.flow.Spend(len(taken))
			if !slices.Contains(taken, c.Name) {
				rest.Put(c.Name, c.Value, c.Iteration)
			}
		}
		t.bind(pattern.Rest, rest, into)
	}
}

// orDefault applies the default of a parameter or a pattern.
func (t *tracer) orDefault(v value.Value, fallback ast.Expression) value.Value {
	if fallback == nil {
		return v
	}
	var result value.Value
	missing := false
	for _, option := range value.OptionsOf(v) {
		_, isUnknown := option.(*value.Unknown)
		missing = missing || isUnknown || option == (value.Undefined{})
		if option != (value.Undefined{}) {
			result = value.Union(result, option)
		}
	}
	if !missing {
		return v
	}
	return value.Union(result, t.eval(fallback))
}

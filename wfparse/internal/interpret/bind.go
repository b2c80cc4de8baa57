package interpret

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// bind gives v to a name, a property or a pattern. It declares in the scope into, or assigns when that is nil.
func (ip *interpreter) bind(target ast.Expression, v value.Value, into *value.Scope) {
	switch e := syntax.Bare(target).(type) {
	case *ast.Identifier:
		ip.bindName(e.Name.String(), v, into)
	case *ast.AssignExpression:
		ip.bind(e.Left, ip.orDefault(v, e.Right), into)
	case *ast.DotExpression:
		owner, name := ip.eval(e.Left), e.Identifier.Name.String()
		if owner == value.Builtin("globalThis") && value.HoldsCode(v, 0) && ip.memory.Scope.LookUp(name) == nil {
			// A script can wrap agent() by replacing the global.
			ip.memory.Declare(ip.stack.calls[0].scope, name, v)
		} else {
			ip.memory.Store(owner, name, v)
		}
	case *ast.PrivateDotExpression:
		ip.memory.Store(ip.eval(e.Left), syntax.PrivateName(&e.Identifier), v)
	case *ast.BracketExpression:
		ip.memory.Store(ip.eval(e.Left), ip.eval(e.Member), v)
	case *ast.ArrayPattern:
		for i, element := range e.Elements {
			ip.bind(element, ip.memory.Member(v, strconv.Itoa(i)), into)
		}
		ip.bind(e.Rest, ip.memory.NewList(value.Item{Value: ip.memory.Element(v), Many: &value.FanOut{}}), into)
	case *ast.ObjectPattern:
		ip.bindObject(e, v, into)
	}
}

func (ip *interpreter) bindName(name string, v value.Value, into *value.Scope) {
	// A parameter of a general helper says less than the name that the value came with.
	if isParameter := into != nil && into.Parameters; !isParameter || value.NameOf(v) == "" {
		v = value.Named(v, name)
	}
	if into != nil {
		ip.memory.Declare(into, name, v)
	} else if c := ip.memory.Scope.LookUp(name); c != nil {
		ip.memory.Write(c, ip.memory.ForgetShapeIfMutated(name, v))
	} else {
		ip.memory.Declare(ip.stack.calls[0].scope, name, value.Union(v, value.Overwritten))
	}
}

func (ip *interpreter) bindObject(pattern *ast.ObjectPattern, v value.Value, into *value.Scope) {
	var taken []string
	for _, property := range pattern.Properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			taken = append(taken, p.Name.Name.String())
			ip.bind(&p.Name, ip.orDefault(ip.memory.Member(v, p.Name.Name.String()), p.Initializer), into)
		case *ast.PropertyKeyed:
			taken = append(taken, syntax.LiteralText(p.Key))
			ip.bind(p.Value, ip.memory.Index(v, ip.eval(p.Key)), into)
		}
	}
	if pattern.Rest != nil {
		all := &value.Object{}
		ip.memory.Spread(all, v)
		rest := &value.Object{Rest: all.Rest}
		for _, c := range all.All {
			ip.flow.Spend(len(taken))
			if !slices.Contains(taken, c.Name) {
				rest.Put(c.Name, c.Value, c.Iteration)
			}
		}
		ip.bind(pattern.Rest, rest, into)
	}
}

// orDefault applies the default of a parameter or a pattern.
func (ip *interpreter) orDefault(v value.Value, fallback ast.Expression) value.Value {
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
	return value.Union(result, ip.eval(fallback))
}

package trace

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// eval traces an expression and returns what is known of its value.
func (t *tracer) eval(e ast.Expression) value.Value {
	t.descend()
	v := t.evalNode(e)
	t.depth--
	if v == nil {
		return value.Anything
	}
	return v
}

func (t *tracer) evalNode(expression ast.Expression) value.Value {
	switch e := expression.(type) {
	case nil:
		return value.Undefined{}
	case *ast.StringLiteral:
		return t.memory.Script.TextOf(&e.Value)
	case *ast.NumberLiteral:
		return numberOf(e)
	case *ast.BooleanLiteral:
		return e.Value
	case *ast.NullLiteral:
		return value.Null{}
	case *ast.TemplateLiteral:
		return t.templateLiteral(e)
	case *ast.Identifier:
		return t.memory.Variable(e.Name.String())
	case *ast.ThisExpression:
		return t.memory.Variable("this")
	case *ast.ArrayLiteral:
		return t.arrayLiteral(e.Value)
	case *ast.ObjectLiteral:
		return t.objectLiteral(e)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		f := t.closure(e)
		f.Used = true
		return f
	case *ast.ClassLiteral:
		return t.class(e)
	case *ast.SuperExpression:
		return t.memory.Variable("super")
	case *ast.PrivateIdentifier:
		return syntax.PrivateName(e)
	case *ast.DotExpression:
		return t.memory.Member(t.eval(e.Left), e.Identifier.Name.String())
	case *ast.PrivateDotExpression:
		return t.memory.Member(t.eval(e.Left), syntax.PrivateName(&e.Identifier))
	case *ast.BracketExpression:
		return t.memory.Index(t.eval(e.Left), t.eval(e.Member))
	case *ast.Optional, *ast.OptionalChain:
		return t.eval(syntax.Bare(e))
	case *ast.CallExpression:
		return t.callExpression(e)
	case *ast.NewExpression:
		return t.construct(e)
	case *ast.AwaitExpression:
		return t.jobs.await(t.eval(e.Argument))
	case *ast.YieldExpression:
		t.eval(e.Argument)
	case *ast.SequenceExpression:
		var last value.Value
		for _, part := range e.Sequence {
			last = t.eval(part)
		}
		return last
	case *ast.ConditionalExpression:
		return t.conditional(e)
	case *ast.AssignExpression:
		return t.assignment(e)
	case *ast.UnaryExpression:
		return t.unary(e)
	case *ast.BinaryExpression:
		if script.IsLogical(e.Operator) {
			return t.logical(e.Operator, e.Left, func() value.Value { return t.eval(e.Right) })
		}
		left, right := t.eval(e.Left), t.eval(e.Right)
		if script.IsComparison(e.Operator) {
			return t.compare(e, left, right)
		}
		return value.Arithmetic(e.Operator, left, right)
	}
	return value.Anything
}

func numberOf(e *ast.NumberLiteral) value.Value {
	switch n := e.Value.(type) {
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return value.Anything
}

func (t *tracer) templateLiteral(e *ast.TemplateLiteral) value.Value {
	var text value.Value = t.memory.Script.TextOf(&e.Elements[0].Parsed)
	// A tag is given the list of the literals, and then these.
	var args []value.Value
	for i, part := range e.Expressions {
		v := t.eval(part)
		if e.Tag != nil {
			args = append(args, v)
		}
		text = value.Join(value.Join(text, v), t.memory.Script.TextOf(&e.Elements[i+1].Parsed))
	}
	if e.Tag == nil {
		return text
	}
	if tag, ok := t.eval(e.Tag).(*value.Function); ok {
		if result := t.call(tag, slices.Insert(args, 0, value.Value(value.Anything)), value.Undefined{}, e); value.HoldsCode(result, 0) {
			return result
		}
	}
	// A tag such as dedent keeps the words and changes only what is around them.
	return value.Join(value.Anything, text)
}

package interpret

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// eval interprets an expression and returns what is known of its value.
func (ip *interpreter) eval(e ast.Expression) value.Value {
	ip.descend()
	v := ip.evalNode(e)
	ip.depth--
	if v == nil {
		return value.Anything
	}
	return v
}

func (ip *interpreter) evalNode(expression ast.Expression) value.Value {
	switch e := expression.(type) {
	case nil:
		return value.Undefined{}
	case *ast.StringLiteral:
		return ip.memory.Script.TextOf(&e.Value)
	case *ast.NumberLiteral:
		return numberOf(e)
	case *ast.BooleanLiteral:
		return e.Value
	case *ast.NullLiteral:
		return value.Null{}
	case *ast.TemplateLiteral:
		return ip.templateLiteral(e)
	case *ast.Identifier:
		return ip.memory.Variable(e.Name.String())
	case *ast.ThisExpression:
		return ip.memory.Variable("this")
	case *ast.ArrayLiteral:
		return ip.arrayLiteral(e.Value)
	case *ast.ObjectLiteral:
		return ip.objectLiteral(e)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		f := ip.closure(e)
		f.Used = true
		return f
	case *ast.ClassLiteral:
		return ip.class(e)
	case *ast.SuperExpression:
		return ip.memory.Variable("super")
	case *ast.PrivateIdentifier:
		return syntax.PrivateName(e)
	case *ast.DotExpression:
		return ip.memory.Member(ip.eval(e.Left), e.Identifier.Name.String())
	case *ast.PrivateDotExpression:
		return ip.memory.Member(ip.eval(e.Left), syntax.PrivateName(&e.Identifier))
	case *ast.BracketExpression:
		return ip.memory.Index(ip.eval(e.Left), ip.eval(e.Member))
	case *ast.Optional, *ast.OptionalChain:
		return ip.eval(syntax.Bare(e))
	case *ast.CallExpression:
		return ip.callExpression(e)
	case *ast.NewExpression:
		return ip.construct(e)
	case *ast.AwaitExpression:
		return ip.jobs.await(ip.eval(e.Argument))
	case *ast.YieldExpression:
		ip.eval(e.Argument)
	case *ast.SequenceExpression:
		var last value.Value
		for _, part := range e.Sequence {
			last = ip.eval(part)
		}
		return last
	case *ast.ConditionalExpression:
		return ip.conditional(e)
	case *ast.AssignExpression:
		return ip.assignment(e)
	case *ast.UnaryExpression:
		return ip.unary(e)
	case *ast.BinaryExpression:
		if script.IsLogical(e.Operator) {
			return ip.logical(e.Operator, e.Left, func() value.Value { return ip.eval(e.Right) })
		}
		left, right := ip.eval(e.Left), ip.eval(e.Right)
		if script.IsComparison(e.Operator) {
			return ip.compare(e, left, right)
		}
		return value.Arithmetic(e.Operator, left, right)
	}
	return value.Anything
}

func numberOf(e *ast.NumberLiteral) value.Value {
	if number, ok := syntax.Number(e); ok {
		return number
	}
	return value.Anything
}

func (ip *interpreter) templateLiteral(e *ast.TemplateLiteral) value.Value {
	var text value.Value = ip.memory.Script.TextOf(&e.Elements[0].Parsed)
	// A tag is given the list of the literals, and then these.
	var args []value.Value
	for i, part := range e.Expressions {
		v := ip.eval(part)
		if e.Tag != nil {
			args = append(args, v)
		}
		text = value.Join(value.Join(text, v), ip.memory.Script.TextOf(&e.Elements[i+1].Parsed))
	}
	if e.Tag == nil {
		return text
	}
	if tag, ok := ip.eval(e.Tag).(*value.Function); ok {
		if result := ip.call(tag, slices.Insert(args, 0, value.Value(value.Anything)), value.Undefined{}, e); value.HoldsCode(result, 0) {
			return result
		}
	}
	// A tag such as dedent keeps the words and changes only what is around them.
	return value.Join(value.Anything, text)
}

package interpret

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (ip *interpreter) assignment(e *ast.AssignExpression) value.Value {
	assign := func(v value.Value) value.Value {
		ip.bind(e.Left, v, nil)
		return v
	}
	switch {
	case e.Operator == token.ASSIGN:
		return assign(ip.eval(e.Right))
	case script.IsLogical(e.Operator):
		return ip.logical(e.Operator, e.Left, func() value.Value { return assign(ip.eval(e.Right)) })
	}
	return assign(value.Arithmetic(e.Operator, ip.eval(e.Left), ip.eval(e.Right)))
}

func (ip *interpreter) unary(e *ast.UnaryExpression) value.Value {
	operand := ip.eval(e.Operand)
	switch e.Operator {
	case token.NOT:
		if truth, known := value.TruthOf(operand); known {
			return !truth
		}
		opposite := *ip.memory.TestOf(e.Operand, operand)
		opposite.Syntax, opposite.Negated = e, !opposite.Negated
		return &opposite
	case token.INCREMENT, token.DECREMENT:
		step := 1.0
		if e.Operator == token.DECREMENT {
			step = -1
		}
		changed := value.Arithmetic(token.MINUS, operand, -step)
		ip.bind(e.Operand, changed, nil)
		if e.Postfix {
			return operand
		}
		return changed
	case token.DELETE:
		ip.bind(e.Operand, value.Undefined{}, nil)
	case token.MINUS:
		return value.Arithmetic(token.MINUS, 0.0, operand)
	case token.VOID:
		return value.Undefined{}
	case token.TYPEOF:
		return value.MapOptions(operand, value.TypeOf)
	}
	return &value.Unknown{Name: value.NameOf(operand)}
}

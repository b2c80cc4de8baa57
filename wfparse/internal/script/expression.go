package script

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// WriteTarget returns what a node assigns to, or nil.
func WriteTarget(node ast.Node) ast.Expression {
	switch n := node.(type) {
	case *ast.AssignExpression:
		return n.Left
	case *ast.ForIntoExpression:
		return n.Expression
	case *ast.UnaryExpression:
		if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE {
			return n.Operand
		}
	}
	return nil
}

// SteppedVariable returns the variable to which a node adds one, or with down, from which it takes one. Otherwise it returns "".
func SteppedVariable(node ast.Node) (variable string, down bool) {
	name, ok := WriteTarget(node).(*ast.Identifier)
	if !ok {
		return "", false
	}
	var op token.Token
	switch n := node.(type) {
	case *ast.UnaryExpression:
		op = n.Operator
	case *ast.AssignExpression:
		step := n.Right
		op = n.Operator
		if sum, ok := step.(*ast.BinaryExpression); ok && op == token.ASSIGN && syntax.LastName(sum.Left) == syntax.LastName(name) {
			op, step = sum.Operator, sum.Right
		}
		if one, ok := step.(*ast.NumberLiteral); !ok || one.Literal != "1" {
			return "", false
		}
	}
	down = op == token.DECREMENT || op == token.MINUS
	if !down && op != token.INCREMENT && op != token.PLUS {
		return "", false
	}
	return name.Name.String(), down
}

// IsComparison tells whether op is ==, < or one of their kin.
func IsComparison(op token.Token) bool {
	_, ok := Opposite[op]
	return ok
}

// Opposite maps each comparison to the one that is true when it is false.
var Opposite = map[token.Token]token.Token{
	token.STRICT_EQUAL: token.STRICT_NOT_EQUAL, token.STRICT_NOT_EQUAL: token.STRICT_EQUAL,
	token.EQUAL: token.NOT_EQUAL, token.NOT_EQUAL: token.EQUAL,
	token.LESS: token.GREATER_OR_EQUAL, token.GREATER_OR_EQUAL: token.LESS,
	token.GREATER: token.LESS_OR_EQUAL, token.LESS_OR_EQUAL: token.GREATER,
}

// Mirrored returns the operator that says the same with its operands swapped.
func Mirrored(op token.Token) token.Token {
	switch op {
	case token.LESS:
		return token.GREATER
	case token.GREATER:
		return token.LESS
	case token.LESS_OR_EQUAL:
		return token.GREATER_OR_EQUAL
	case token.GREATER_OR_EQUAL:
		return token.LESS_OR_EQUAL
	}
	return op
}

// LengthOf returns the list of list.length or list.size, or nil.
func LengthOf(e ast.Expression) ast.Expression {
	if dot, ok := syntax.Bare(e).(*ast.DotExpression); ok && (syntax.LastName(dot) == "length" || syntax.LastName(dot) == "size") {
		return dot.Left
	}
	return nil
}

// EmptinessTest reads a test of whether a list has elements; some tells whether it is true when it has.
func EmptinessTest(e ast.Expression) (list ast.Expression, some, ok bool) {
	comparison, isBinary := e.(*ast.BinaryExpression)
	if !isBinary {
		list = LengthOf(e)
		return list, true, list != nil
	}
	zero, isNumber := comparison.Right.(*ast.NumberLiteral)
	list = LengthOf(comparison.Left)
	if list == nil || !isNumber || zero.Literal != "0" {
		return nil, false, false
	}
	switch comparison.Operator {
	case token.GREATER, token.STRICT_NOT_EQUAL, token.NOT_EQUAL:
		return list, true, true
	case token.STRICT_EQUAL, token.EQUAL:
		return list, false, true
	}
	return nil, false, false
}

// IsLogical tells whether op is &&, || or ??.
func IsLogical(op token.Token) bool {
	return op == token.LOGICAL_AND || op == token.LOGICAL_OR || op == token.COALESCE
}

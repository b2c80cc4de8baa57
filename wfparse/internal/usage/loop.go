package usage

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// counts tells whether a loop's test bounds a variable that the loop steps and never sets back.
func counts(loop ast.Node, test ast.Expression) bool {
	comparison, ok := test.(*ast.BinaryExpression)
	switch {
	case !ok:
		return false
	case comparison.Operator == token.LOGICAL_AND:
		return counts(loop, comparison.Left) || counts(loop, comparison.Right)
	case !isOrdering(comparison.Operator):
		return false
	}
	return isCounter(loop, comparison.Left) || isCounter(loop, comparison.Right)
}

func isCounter(loop ast.Node, counter ast.Expression) bool {
	if step, ok := counter.(*ast.UnaryExpression); ok {
		counter = step.Operand
	}
	name, stepped, reset := syntax.LastName(counter), false, false
	syntax.Walk(func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ForLoopInitializerExpression:
			return false
		case *ast.UnaryExpression:
			stepped = stepped || syntax.LastName(n.Operand) == name && (n.Operator == token.INCREMENT || n.Operator == token.DECREMENT)
		case *ast.AssignExpression:
			if syntax.LastName(n.Left) == name {
				stepped, reset = stepped || n.Operator != token.ASSIGN, reset || n.Operator == token.ASSIGN
			}
		}
		return true
	}, loop)
	return name != "" && stepped && !reset
}

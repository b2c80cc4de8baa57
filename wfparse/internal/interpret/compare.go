package interpret

import (
	"math"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A threshold stands for "at least" or "more than" a constant, so that two tests of it are known to agree.
type threshold struct {
	op    token.Token
	bound value.Value
}

// compare returns the outcome of a comparison: a bool if it is known, and otherwise a test.
func (ip *interpreter) compare(e *ast.BinaryExpression, left, right value.Value) value.Value {
	op, operand := e.Operator, e.Left
	if _, counts := right.(value.Counter); counts || value.IsConstant(left) && !value.IsConstant(right) {
		op, operand, left, right = script.Mirrored(op), e.Right, right, left
	}
	// A countdown is compared as the count up of its negative.
	if c, counts := left.(value.Counter); counts && c.Down {
		c.Down = false
		op, left, right = script.Mirrored(op), c, value.Arithmetic(token.MINUS, 0.0, right)
	}
	// Half of the operators are the opposites of the others.
	negated := op == token.STRICT_NOT_EQUAL || op == token.NOT_EQUAL || op == token.LESS || op == token.LESS_OR_EQUAL
	if negated {
		op = script.Opposite[op]
	}
	if outcome, known := value.MapOptions(left, func(v value.Value) value.Value { return value.CompareConstants(op, v, right) }).(bool); known {
		return outcome != negated
	}
	made := &flow.Test{Script: ip.memory.Script, Syntax: e}
	switch c, counts := left.(value.Counter); {
	case counts && c.Loop.InFirstTest && op != token.STRICT_EQUAL:
		return negated
	case counts && c.Loop.Over == "":
		made.Limit = ip.limitOf(c, op, right)
	case !value.IsConstant(right):
	case op != token.STRICT_EQUAL && op != token.EQUAL:
		made.Subject = ip.memory.SubjectOf(operand, threshold{op, right})
	case value.IsNullish(right) && len(value.ResultsIn(left, "")) > 0, right == false && len(value.ResultsIn(left, "")) == 0 && op == token.EQUAL:
		made, negated = ip.memory.NewTest(e, operand, left, nil), !negated
		made.Subject, made.Reads = flow.Subject{}, flow.FlagRef{}
	case op == token.STRICT_EQUAL || value.TypeOf(right) == "string":
		made = ip.memory.NewTest(e, operand, left, right)
	}
	made.Negated = negated
	return made
}

// limitOf finds the first round in which a counter is equal to, at least, or more than bound.
func (ip *interpreter) limitOf(c value.Counter, op token.Token, bound value.Value) *flow.Limit {
	n, known := bound.(float64)
	if !known || n != math.Trunc(n) || n > 1e9 {
		return &flow.Limit{Loop: c.Loop}
	}
	rounds := int(n) - c.Offset
	if op == token.GREATER {
		rounds++
	}
	if ip.flow.Agents == c.Loop.Agents {
		// The test comes before the round's first agent.
		rounds--
	}
	if rounds < 1 {
		return nil
	}
	return &flow.Limit{Loop: c.Loop, Rounds: rounds}
}

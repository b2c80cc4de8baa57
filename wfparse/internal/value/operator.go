package value

import (
	"math"

	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// TypeOf applies typeof. It gives Anything when the type is not known.
func TypeOf(v Value) Value {
	switch v.(type) {
	case string, *Concat:
		return "string"
	case float64, Counter:
		return "number"
	case bool, *flow.Test:
		return "boolean"
	case Undefined:
		return "undefined"
	case *Function:
		return "function"
	case Null, *Object, *List, *Promise:
		return "object"
	}
	return Anything
}

// Arithmetic applies a binary operator that is neither logical nor a comparison.
func Arithmetic(op token.Token, left, right Value) Value {
	a, leftKnown := left.(float64)
	b, rightKnown := right.(float64)
	if c, ok := left.(Counter); ok && rightKnown && (op == token.PLUS || op == token.MINUS) {
		if (op == token.MINUS) != c.Down {
			b = -b
		}
		c.Offset += int(b)
		return c
	}
	if leftKnown && rightKnown {
		results := map[token.Token]float64{token.PLUS: a + b, token.MINUS: a - b, token.MULTIPLY: a * b, token.SLASH: a / b}
		if result, ok := results[op]; ok && math.Abs(result) < 1e15 {
			return result
		}
		return Anything
	}
	if op == token.PLUS && (MayBeText(left) || MayBeText(right)) {
		return Join(left, right)
	}
	return &Unknown{Name: NameOf(left)}
}

// MayBeText tells whether some option of v is a string.
func MayBeText(v Value) bool {
	for _, option := range OptionsOf(v) {
		if TypeOf(option) == "string" {
			return true
		}
	}
	return false
}

// CompareConstants applies ===, ==, > or >=.
func CompareConstants(op token.Token, left, right Value) Value {
	a, leftIsNumber := left.(float64)
	b, rightIsNumber := right.(float64)
	_, typeKnown := TypeOf(left).(string)
	switch {
	case !IsConstant(right) || !typeKnown:
	case op == token.GREATER && leftIsNumber && rightIsNumber:
		return a > b
	case op == token.GREATER_OR_EQUAL && leftIsNumber && rightIsNumber:
		return a >= b
	case op == token.EQUAL && IsNullish(right):
		return IsNullish(left)
	case op == token.STRICT_EQUAL && (IsConstant(left) || IsNullish(right) || TypeOf(left) != TypeOf(right)),
		op == token.EQUAL && IsConstant(left) && TypeOf(left) == TypeOf(right):
		return left == right
	}
	return Anything
}

package syntax

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Bare takes the marks of optional chaining off an expression.
func Bare(e ast.Expression) ast.Expression {
	for {
		switch n := e.(type) {
		case *ast.OptionalChain:
			e = n.Expression
		case *ast.Optional:
			e = n.Expression
		default:
			return e
		}
	}
}

// LastName returns the name of a variable, or of the property that an expression ends in.
func LastName(e ast.Expression) string {
	switch n := Bare(e).(type) {
	case *ast.Identifier:
		return n.Name.String()
	case *ast.DotExpression:
		return n.Identifier.Name.String()
	case *ast.PrivateDotExpression:
		return PrivateName(&n.Identifier)
	}
	return ""
}

// PrivateName returns a private name with its #.
func PrivateName(name *ast.PrivateIdentifier) string { return "#" + name.Name.String() }

// Property returns the expression of one key of an object literal, or nil.
func Property(e ast.Expression, key string) (found ast.Expression) {
	literal, ok := e.(*ast.ObjectLiteral)
	if !ok {
		return nil
	}
	for _, p := range literal.Value {
		switch p := p.(type) {
		case *ast.PropertyKeyed:
			if !p.Computed && LiteralText(p.Key) == key {
				found = p.Value
			}
		case *ast.PropertyShort:
			if p.Name.Name.String() == key {
				found = &p.Name
			}
		}
	}
	return found
}

// LiteralText returns the text of a string literal, or of a sum of them. Anything else gives "".
func LiteralText(e ast.Expression) string {
	const maxTerms = 100
	text := ""
	for range maxTerms {
		sum, ok := e.(*ast.BinaryExpression)
		if !ok || sum.Operator != token.PLUS {
			break
		}
		text, e = LiteralText(sum.Right)+text, sum.Left
	}
	switch n := e.(type) {
	case *ast.StringLiteral:
		return n.Value.String() + text
	case *ast.TemplateLiteral:
		if len(n.Elements) == 1 {
			return n.Elements[0].Parsed.String() + text
		}
	}
	return ""
}

// Number returns the value of a number literal, unless it is a BigInt.
func Number(n *ast.NumberLiteral) (number float64, ok bool) {
	if whole, isWhole := n.Value.(int64); isWhole {
		return float64(whole), true
	}
	number, ok = n.Value.(float64)
	return number, ok
}

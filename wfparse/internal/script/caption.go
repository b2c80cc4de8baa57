package script

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// ClipCondition shortens a caption by whole terms where it can.
func ClipCondition(text string) string {
	short := textutil.Clip(text, textutil.MaxCaption)
	if short == text {
		return text
	}
	for _, word := range []string{" or ", " & "} {
		if at := strings.LastIndex(text[:min(len(text), len(short))], word); at > 0 {
			return strings.TrimPrefix(text[:at], "(") + word + "…"
		}
	}
	return short
}

// Caption says in few words that e is true, or that it is false.
func (s *Script) Caption(e ast.Expression, truth bool, depth int) string {
	const maxDepth = 6
	if list, some, ok := EmptinessTest(e); ok && some == truth {
		return "any " + s.term(list)
	} else if ok {
		return "no " + s.term(list)
	}
	switch n := syntax.Bare(e).(type) {
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			return s.Caption(n.Operand, !truth, depth)
		}
	case *ast.BinaryExpression:
		if IsComparison(n.Operator) {
			return s.comparison(n, truth, depth)
		}
		if IsLogical(n.Operator) && depth < maxDepth {
			return s.combination(n, truth, depth+1)
		}
	case *ast.CallExpression:
		if syntax.LastName(n.Callee) == "Boolean" && len(n.ArgumentList) == 1 {
			return s.Caption(n.ArgumentList[0], truth, depth)
		}
	}
	term := s.term(e)
	if truth {
		return term
	}
	for _, verb := range [][2]string{{" has ", " lacks "}, {" in ", " not in "}, {" matches ", " misses "}} {
		if _, isCall := syntax.Bare(e).(*ast.CallExpression); isCall && strings.Contains(term, verb[0]) {
			return strings.Replace(term, verb[0], verb[1], 1)
		}
	}
	return "not " + term
}

func (s *Script) combination(e *ast.BinaryExpression, truth bool, depth int) string {
	// In a && a.b, and in !a || !a.b, the left side only guards the right.
	guard := e.Left
	if not, ok := guard.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		guard = not.Operand
	}
	if call, ok := guard.(*ast.CallExpression); ok && syntax.LastName(call.Callee) == "isArray" && len(call.ArgumentList) == 1 {
		guard = call.ArgumentList[0]
	}
	if syntax.LastName(guard) != "" && strings.Contains(strings.ReplaceAll(s.Text(e.Right), "?.", "."), s.Text(guard)+".") {
		return s.Caption(e.Right, truth, depth)
	}
	word := " or "
	if (e.Operator == token.LOGICAL_AND) == truth {
		word = " & "
	}
	side := func(side ast.Expression) string {
		text := s.Caption(side, truth, depth)
		if strings.Contains(text, " or ") && word == " & " {
			return "(" + text + ")"
		}
		return text
	}
	left, right := side(e.Left), side(e.Right)
	if left == right {
		return left
	}
	return left + word + right
}

func (s *Script) comparison(e *ast.BinaryExpression, truth bool, depth int) string {
	op := e.Operator
	if !truth {
		op = Opposite[op]
	}
	sign := map[token.Token]string{
		token.STRICT_EQUAL: "=", token.EQUAL: "=", token.STRICT_NOT_EQUAL: "≠", token.NOT_EQUAL: "≠",
		token.LESS: "<", token.LESS_OR_EQUAL: "≤", token.GREATER: ">", token.GREATER_OR_EQUAL: "≥",
	}[op]
	if flag, ok := e.Right.(*ast.BooleanLiteral); ok && (sign == "=" || sign == "≠") {
		return s.Caption(e.Left, flag.Value == (sign == "="), depth)
	}
	if kind, ok := e.Left.(*ast.UnaryExpression); ok && kind.Operator == token.TYPEOF {
		return s.Caption(kind.Operand, (sign == "=") != (syntax.LiteralText(e.Right) == "undefined"), depth)
	}
	// Beside a word, the last name of a path says enough: status = DONE.
	if word := syntax.LiteralText(e.Right); word != "" && syntax.LastName(e.Left) != "" {
		return syntax.LastName(e.Left) + " " + sign + " " + textutil.Collapse(word)
	}
	return s.term(e.Left) + " " + sign + " " + s.term(e.Right)
}

// term shortens an operand to its last one or two names.
func (s *Script) term(e ast.Expression) string {
	const maxPath = 20
	switch n := syntax.Bare(e).(type) {
	case *ast.Identifier:
		return n.Name.String()
	case *ast.AwaitExpression:
		return s.term(n.Argument)
	case *ast.StringLiteral:
		return "'" + textutil.Collapse(n.Value.String()) + "'"
	case *ast.TemplateLiteral, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ObjectLiteral, *ast.ConditionalExpression:
		return "…"
	case *ast.BinaryExpression:
		if IsLogical(n.Operator) {
			// The other side of list || [] is only a default.
			if n.Operator == token.LOGICAL_AND {
				return s.term(n.Right)
			}
			return s.term(n.Left)
		}
		return textutil.Clip(s.term(n.Left), textutil.MaxCaption) + " " + n.Operator.String() + " " + s.term(n.Right)
	case *ast.DotExpression:
		owner, name := syntax.LastName(n.Left), n.Identifier.Name.String()
		if name == "length" || name == "size" {
			return s.term(n.Left) + "." + name
		} else if len(owner) > 2 && len(owner)+len(name) < maxPath {
			return owner + "." + name
		}
		return name
	case *ast.BracketExpression:
		return s.term(n.Left) + "[…]"
	case *ast.CallExpression:
		return s.callTerm(n)
	}
	text, _, _ := strings.Cut(s.Text(e), "`")
	return textutil.Clip(textutil.Collapse(text[:textutil.RuneStart(text, textutil.MaxMessage)]), textutil.MaxCaption)
}

func (s *Script) callTerm(call *ast.CallExpression) string {
	argument := ""
	if len(call.ArgumentList) > 0 {
		argument = s.term(call.ArgumentList[0])
	}
	method, ok := syntax.Bare(call.Callee).(*ast.DotExpression)
	if !ok {
		if name := syntax.LastName(call.Callee); name == "String" || name == "Number" {
			return argument
		}
		return s.term(call.Callee) + "(" + argument + ")"
	}
	switch name := syntax.LastName(method); name {
	case "includes", "has":
		if _, isLiteral := method.Left.(*ast.ArrayLiteral); isLiteral {
			return argument + " in " + s.term(method.Left)
		}
		return s.term(method.Left) + " has " + argument
	case "test":
		return argument + " matches " + s.term(method.Left)
	case "some", "every":
		if f, ok := argumentAt(call, 0).(*ast.ArrowFunctionLiteral); ok {
			if body, ok := f.Body.(*ast.ExpressionBody); ok {
				return name + " " + s.Caption(body.Expression, true, 0)
			}
		}
		return map[string]string{"some": "some of ", "every": "all of "}[name] + s.term(method.Left)
	case "trim", "toLowerCase", "toUpperCase", "filter", "flat":
		return s.term(method.Left)
	case "keys", "values", "entries", "isArray":
		return argument
	}
	return s.term(method) + "(" + argument + ")"
}

func argumentAt(call *ast.CallExpression, i int) ast.Expression {
	if i < len(call.ArgumentList) {
		return call.ArgumentList[i]
	}
	return nil
}

// MaxTerseName is the length up to which a variable's name means nothing in a caption, as n does not.
const MaxTerseName = 1

// MakesGoodCaption tells whether an expression makes a good caption, as items.length and countFor(role) do.
func MakesGoodCaption(e ast.Expression) bool {
	call, isCall := e.(*ast.CallExpression)
	return LengthOf(e) != nil || isCall && syntax.LastName(call.Callee) != "agent" && syntax.LastName(call.Callee) != ""
}

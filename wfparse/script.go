package wfparse

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A script is a syntax tree with what one pass over all of it tells: which names can change.
// Names are not told apart by scope, which only ever makes less known.
type script struct {
	*syntax.Script
	meta Meta
	// assigned holds the variables and properties that are written after they are made.
	assigned map[string]bool
	// flags holds the variables that are assigned a literal or the outcome of an operator, and so may steer the flow.
	flags map[string]bool
	// mutated holds the variables and properties whose list or object is changed in place.
	mutated map[string]bool
	// tailCalls holds the calls whose result their function only returns.
	tailCalls map[ast.Expression]bool
	// decoded holds the literals that are not ASCII. The parser keeps them as UTF-16, and helpers use them many times.
	decoded map[*unistring.String]string
}

// readScript parses source. The finding, if there is one, is fatal; the script then has only its meta.
func readScript(source string) (*script, *Finding) {
	s := &script{assigned: map[string]bool{}, flags: map[string]bool{}, mutated: map[string]bool{}, tailCalls: map[ast.Expression]bool{}, decoded: map[*unistring.String]string{}}
	if len(source) > MaxScriptBytes {
		return s, &Finding{Code: CodeTooLarge, Line: 1, Column: 1, Message: fmt.Sprintf("the script is larger than %d MiB", MaxScriptBytes>>20), Fatal: true}
	}
	var fault *syntax.Error
	s.Script, fault = syntax.Parse(source)
	s.meta = readMeta(s.Body)
	switch {
	case fault != nil && fault.TooDeep:
		return s, s.finding(CodeTooComplex, fault.At, fault.Message, true)
	case fault != nil:
		return s, s.finding(CodeSyntaxError, fault.At, clip(fault.Message, maxMessage), true)
	case !syntax.Walk(s.survey, s.Body...):
		return s, s.finding(CodeTooComplex, 0, "an expression or statement is nested too deeply", true)
	}
	return s, nil
}

func (s *script) finding(code Code, at file.Idx, message string, fatal bool) *Finding {
	return &Finding{Code: code, Line: s.Line(at), Column: s.Column(at), Message: message, Fatal: fatal}
}

func (s *script) textOf(literal *unistring.String) string {
	if literal.AsUtf16() == nil {
		return string(*literal)
	}
	text, ok := s.decoded[literal]
	if !ok {
		text = literal.String()
		s.decoded[literal] = text
	}
	return text
}

func (s *script) survey(node ast.Node) bool {
	if target := writeTarget(node); target != nil {
		s.noteWrite(target)
	}
	switch n := node.(type) {
	case *ast.AssignExpression:
		switch n.Right.(type) {
		case *ast.BooleanLiteral, *ast.StringLiteral, *ast.ObjectLiteral, *ast.TemplateLiteral, *ast.ConditionalExpression,
			*ast.BinaryExpression, *ast.UnaryExpression:
			if name, ok := n.Left.(*ast.Identifier); ok && n.Operator == token.ASSIGN {
				s.flags[name.Name.String()] = true
			}
		}
	case *ast.ReturnStatement:
		s.noteTail(n.Argument)
	case *ast.ExpressionBody:
		s.noteTail(n.Expression)
	case *ast.CallExpression:
		if method, ok := syntax.Bare(n.Callee).(*ast.DotExpression); ok && changesList(method.Identifier.Name.String()) {
			s.mutated[syntax.LastName(method.Left)] = true
		}
	}
	return true
}

func (s *script) noteTail(result ast.Expression) {
	switch e := result.(type) {
	case *ast.AwaitExpression:
		s.noteTail(e.Argument)
	case *ast.ConditionalExpression:
		s.noteTail(e.Consequent)
		s.noteTail(e.Alternate)
	case *ast.CallExpression:
		s.tailCalls[e] = true
	}
}

// writeTarget returns what a node assigns to, or nil.
func writeTarget(node ast.Node) ast.Expression {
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

func (s *script) noteWrite(target ast.Expression) {
	switch t := target.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.PrivateDotExpression:
		s.assigned[syntax.LastName(t)] = true
	case *ast.BracketExpression:
		s.mutated[syntax.LastName(t.Left)] = true
	case ast.Pattern:
		syntax.Walk(func(n ast.Node) bool {
			if e, ok := n.(ast.Expression); ok {
				s.assigned[syntax.LastName(e)] = true
			}
			_, nested := n.(*ast.AssignExpression)
			return !nested
		}, t)
	}
}

func changesList(method string) bool {
	switch method {
	case "push", "unshift", "pop", "shift", "splice", "add", "set", "delete", "clear":
		return true
	}
	return false
}

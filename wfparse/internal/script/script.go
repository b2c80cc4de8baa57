package script

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// A Script is a syntax tree with what one pass over all of it tells: which names can change. Variables of the same
// name in different scopes count as one. That can make a value unknown, but never wrong.
type Script struct {
	*syntax.Script
	Meta Meta
	// Assigned holds the variables and properties that are written after they are made.
	Assigned map[string]bool
	// AssignedVariables holds only the variables among them.
	AssignedVariables map[string]bool
	// Flags holds the variables that are assigned a literal or the outcome of an operator, and so may steer the flow.
	Flags map[string]bool
	// Mutated holds the variables and properties whose list or object is changed in place.
	Mutated map[string]bool
	// TailCalls holds the calls whose result their function only returns.
	TailCalls map[ast.Expression]bool
	// decoded holds the literals that are not ASCII. The parser keeps them as UTF-16, and helpers use them many times.
	decoded map[*unistring.String]string
}

// MaxBytes is the size of the largest script that is read.
const MaxBytes = 2 << 20

// Read parses source. The finding, if there is one, is fatal; the script then has only its meta.
func Read(source string) (*Script, *finding.Finding) {
	s := &Script{
		Assigned: map[string]bool{}, AssignedVariables: map[string]bool{}, Flags: map[string]bool{}, Mutated: map[string]bool{},
		TailCalls: map[ast.Expression]bool{}, decoded: map[*unistring.String]string{},
	}
	if len(source) > MaxBytes {
		return s, &finding.Finding{Code: finding.TooLarge, Line: 1, Column: 1, Message: fmt.Sprintf("the script is larger than %d MiB", MaxBytes>>20), Fatal: true}
	}
	var fault *syntax.Error
	s.Script, fault = syntax.Parse(source)
	s.Meta = ReadMeta(s.Body)
	switch {
	case fault != nil && fault.TooDeep:
		return s, new(s.Finding(finding.TooComplex, fault.At, fault.Message, true))
	case fault != nil:
		return s, new(s.Finding(finding.SyntaxError, fault.At, textutil.Clip(fault.Message, textutil.MaxMessage), true))
	case !syntax.Walk(s.survey, s.Body...):
		return s, new(s.Finding(finding.TooComplex, 0, "an expression or statement is nested too deeply", true))
	}
	return s, nil
}

// TextOf returns the text of a string literal.
func (s *Script) TextOf(literal *unistring.String) string {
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

func (s *Script) survey(node ast.Node) bool {
	if target := WriteTarget(node); target != nil {
		s.noteWrite(target)
	}
	switch n := node.(type) {
	case *ast.AssignExpression:
		switch n.Right.(type) {
		case *ast.BooleanLiteral, *ast.StringLiteral, *ast.ObjectLiteral, *ast.TemplateLiteral, *ast.ConditionalExpression,
			*ast.BinaryExpression, *ast.UnaryExpression:
			if name, ok := n.Left.(*ast.Identifier); ok && n.Operator == token.ASSIGN {
				s.Flags[name.Name.String()] = true
			}
		}
	case *ast.ReturnStatement:
		s.noteTailCall(n.Argument)
	case *ast.ExpressionBody:
		s.noteTailCall(n.Expression)
	case *ast.CallExpression:
		if method, ok := syntax.Bare(n.Callee).(*ast.DotExpression); ok && changesList(method.Identifier.Name.String()) {
			s.Mutated[syntax.LastName(method.Left)] = true
		}
	}
	return true
}

func (s *Script) noteTailCall(result ast.Expression) {
	switch e := result.(type) {
	case *ast.AwaitExpression:
		s.noteTailCall(e.Argument)
	case *ast.ConditionalExpression:
		s.noteTailCall(e.Consequent)
		s.noteTailCall(e.Alternate)
	case *ast.CallExpression:
		s.TailCalls[e] = true
	}
}

func (s *Script) noteWrite(target ast.Expression) {
	switch t := target.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.PrivateDotExpression:
		s.noteAssigned(t)
	case *ast.BracketExpression:
		s.Mutated[syntax.LastName(t.Left)] = true
	case ast.Pattern:
		syntax.Walk(func(n ast.Node) bool {
			if e, ok := n.(ast.Expression); ok {
				s.noteAssigned(e)
			}
			_, nested := n.(*ast.AssignExpression)
			return !nested
		}, t)
	}
}

func (s *Script) noteAssigned(target ast.Expression) {
	name := syntax.LastName(target)
	s.Assigned[name] = true
	if _, isVariable := target.(*ast.Identifier); isVariable {
		s.AssignedVariables[name] = true
	}
}

func changesList(method string) bool {
	switch method {
	case "push", "unshift", "pop", "shift", "splice", "add", "set", "delete", "clear":
		return true
	}
	return false
}

package memory

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// TestOf describes the truthiness of e, whose value is v.
func (m *Memory) TestOf(e ast.Expression, v value.Value) *flow.Test {
	if own, ok := v.(*flow.Test); ok && own.Syntax == syntax.Bare(e) {
		return own
	}
	made := m.NewTest(e, e, v, nil)
	if c := m.cellNamedBy(e); c != nil && c.Definition != nil {
		made.Syntax = c.Definition
	}
	// A variable may hold the outcome of an earlier test, which then tells what this one is about.
	for _, option := range value.OptionsOf(v) {
		if earlier, ok := option.(*flow.Test); ok && len(earlier.Agents) > 0 && (made.Agents == nil || earlier.Field == made.Field && earlier.Word == made.Word) {
			made.Agents, made.Field, made.Word, made.Verdict = slices.Concat(made.Agents, earlier.Agents), earlier.Field, earlier.Word, earlier.Verdict
			made.MayBeReassigned = option != v
			made.Negated = earlier.Negated
			if made.Negated {
				made.Subject, made.Reads = flow.Subject{}, flow.FlagRef{}
			}
		}
	}
	return made
}

// NewTest describes the fact that operand, whose value is v, equals word, or is truthy when word is nil.
func (m *Memory) NewTest(whole, operand ast.Expression, v, word value.Value) *flow.Test {
	made := &flow.Test{Script: m.Script, Syntax: whole, Subject: m.SubjectOf(operand, word), Word: word}
	made.Expects, made.Operand = word, v
	if c, ok := v.(*value.Choice); ok && c.Origin.Cell != nil {
		made.Reads = c.Origin
	} else if c := m.cellNamedBy(operand); c != nil && m.Script.Flags[c.Name] {
		made.Reads = flow.FlagRef{Cell: &c.ID}
	}
	for _, option := range value.OptionsOf(v) {
		if u, ok := option.(*value.Unknown); ok && u.Agent != nil {
			made.Agents, made.Field = value.ResultsIn(v, u.Field), u.Field
			made.Verdict = flow.VerdictOf(u.Field, word)
			break
		}
	}
	return made
}

// SubjectOf identifies what a test looks at, or gives the zero subject when e is no variable or path in one.
func (m *Memory) SubjectOf(e ast.Expression, word value.Value) flow.Subject {
	s := flow.Subject{Word: word}
	for len(s.Path) < value.ShortText {
		switch n := syntax.Bare(e).(type) {
		case *ast.DotExpression:
			e, s.Path, s.Mutations = n.Left, n.Identifier.Name.String()+"."+s.Path, m.mutations
			continue
		case *ast.Identifier:
			if c := m.cellNamedBy(n); c != nil {
				s.Cell, s.Version = &c.ID, c.Version
				return s
			}
		}
		break
	}
	return flow.Subject{}
}

// cellNamedBy returns the variable that an expression is, or nil if it is anything else.
func (m *Memory) cellNamedBy(e ast.Expression) *value.Cell {
	if name, ok := syntax.Bare(e).(*ast.Identifier); ok {
		return m.Scope.LookUp(name.Name.String())
	}
	return nil
}

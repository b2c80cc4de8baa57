package trace

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// parenthesis returns the position by which a running script names a call.
func parenthesis(site ast.Expression) file.Idx {
	switch call := site.(type) {
	case *ast.CallExpression:
		return call.LeftParenthesis
	case *ast.NewExpression:
		return call.LeftParenthesis
	}
	return 0
}

// positionIn returns the line and column of a place in a script. Zero, which is no place, gives the zero position.
func (t *tracer) positionIn(s *script.Script, at file.Idx) flow.Position {
	if at == 0 {
		return flow.Position{}
	}
	p := flow.Position{InChild: s != t.root, Line: s.Line(at), Column: s.Column(at)}
	// Counting the characters of a very long line takes time.
	t.flow.Spend(p.Column / 256)
	return p
}

// siteOf returns the site of the last of the given calls, each of which is made by the one before.
func (t *tracer) siteOf(calls []*activeCall) *flow.Site {
	site := t.flow.Top
	for _, f := range calls[1:] {
		site = site.Enter(t.positionIn(f.caller, parenthesis(f.site)))
		if f.dequeued > 0 {
			site = t.flow.Queued
		}
	}
	return site
}

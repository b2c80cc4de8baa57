package interpret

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
func (ip *interpreter) positionIn(s *script.Script, at file.Idx) flow.Position {
	if at == 0 {
		return flow.Position{}
	}
	p := flow.Position{InChild: s != ip.root, Line: s.Line(at), Column: s.Column(at)}
	// Counting the characters of a very long line takes time.
	ip.flow.Spend(p.Column / 256)
	return p
}

// siteOf returns the site of the last of the given calls, each of which is made by the one before.
func (ip *interpreter) siteOf(calls []*activeCall) *flow.Site {
	site := ip.flow.Top
	for _, f := range calls[1:] {
		site = site.Enter(ip.positionIn(f.caller, parenthesis(f.site)))
		if f.dequeued > 0 {
			site = ip.flow.Queued
		}
	}
	return site
}

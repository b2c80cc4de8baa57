package trace

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// An escapeLog finds the functions that may run although they were never traced. If one of them
// starts agents, the graph would lack those, so the script is not drawn.
type escapeLog struct {
	flow *flow.Flow
	// closures holds every function value that was made, and called those that were traced.
	closures []*value.Function
	called   map[ast.Node]bool
	// firstUnknownCall is nil while every call has been to a known function.
	firstUnknownCall *unknownCall
	// ignoring is set within a child workflow, which has been checked by itself.
	ignoring bool
}

// An unknownCall is a call of a value that is not known, which could be any function that was not traced.
type unknownCall struct {
	code finding.Code
	at   file.Idx
	what string
}

func (e *escapeLog) noteUnknownCall(code finding.Code, at file.Idx, what string) {
	if e.firstUnknownCall == nil && !e.ignoring {
		e.firstUnknownCall = &unknownCall{code, at, what}
	}
}

// mark marks the functions in v, down to depth, as escaped: code that is not traced may call them. It tells whether
// there are any.
func (e *escapeLog) mark(v value.Value, depth int) (found bool) {
	for _, option := range value.OptionsOf(v) {
		var inner []value.Value
		switch option := option.(type) {
		case *value.Function:
			option.Escaped, found, e.closures = true, true, append(e.closures, option)
		case *value.List:
			for _, it := range option.Items {
				inner = append(inner, it.Value)
			}
		case *value.Object:
			for _, c := range option.All {
				inner = append(inner, c.Value)
			}
		}
		e.flow.Spend(len(inner))
		if depth == 0 {
			continue
		}
		for _, v := range inner {
			foundInside := e.mark(v, depth-1)
			found = found || foundInside
		}
	}
	return found
}

// passToUnknown handles the arguments of a function that is not known, which may call those that are functions.
func (e *escapeLog) passToUnknown(args []value.Value, site ast.Expression) {
	for _, v := range args {
		holdsFunction := e.mark(v, 1)
		if holdsFunction {
			e.noteUnknownCall(finding.UnsupportedControlFlow, calleePosition(site), "a function is handed to code that is not known")
		}
	}
}

// checkEscaped fails the script if an unknown call could run a function that starts agents and was not traced there.
// It traces each such function by itself, with unknown arguments, to see whether it starts any.
func (t *tracer) checkEscaped() {
	if t.escapes.firstUnknownCall == nil {
		return
	}
	// Probing a function can make further closures.
	probed := map[ast.Node]bool{}
	for len(t.escapes.closures) > 0 {
		f := t.escapes.closures[0]
		t.escapes.closures = t.escapes.closures[1:]
		if !f.Escaped && (!f.Used || t.escapes.called[f.Syntax]) || probed[f.Syntax] || f.Script != t.root {
			continue
		}
		probed[f.Syntax] = true
		agents, probe := t.flow.Agents, *f
		probe.Generator = false
		t.flow.Exits = []flow.Exit{{From: t.flow.Nodes[0]}}
		m := t.flow.Checkpoint()
		t.invoke(&probe, slices.Repeat([]value.Value{value.Anything}, len(f.Parameters.List)), value.Anything, &ast.Identifier{Idx: f.Syntax.Idx0()})
		if t.flow.Agents > agents {
			t.findings.Fail(t.escapes.firstUnknownCall.code, t.escapes.firstUnknownCall.at, fmt.Sprintf("%s, so the agents of the function at line %d cannot be placed", t.escapes.firstUnknownCall.what, t.root.Line(f.Syntax.Idx0())))
			return
		}
		t.flow.Effects, t.flow.Jumps = m.Effects, m.Jumps
		t.flow.RollBackIfIdle(m)
	}
}

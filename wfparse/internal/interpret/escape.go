package interpret

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// An escapeLog finds the functions that may run although they were never interpreted. If one of them
// starts agents, the graph would lack those, so the script is not drawn.
type escapeLog struct {
	flow *flow.Flow
	// closures holds every function value that was made, and called those that were interpreted.
	closures []*value.Function
	called   map[ast.Node]bool
	// firstUnknownCall is nil while every call has been to a known function.
	firstUnknownCall *unknownCall
	// ignoring is set within a child workflow, which has been checked by itself.
	ignoring bool
}

// An unknownCall is a call of a value that is not known, which could be any function that was not interpreted.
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

// mark marks the functions in v, down to depth, as escaped: code that is not interpreted may call them. It tells whether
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

// checkEscaped fails the script if an unknown call could run a function that starts agents and was not interpreted there.
// It interprets each such function by itself, with unknown arguments, to see whether it starts any.
func (ip *interpreter) checkEscaped() {
	if ip.escapes.firstUnknownCall == nil {
		return
	}
	// Probing a function can make further closures.
	probed := map[ast.Node]bool{}
	for len(ip.escapes.closures) > 0 {
		f := ip.escapes.closures[0]
		ip.escapes.closures = ip.escapes.closures[1:]
		if !f.Escaped && (!f.Used || ip.escapes.called[f.Syntax]) || probed[f.Syntax] || f.Script != ip.root {
			continue
		}
		probed[f.Syntax] = true
		agents, probe := ip.flow.Agents, *f
		probe.Generator = false
		ip.flow.Exits = []flow.Exit{{From: ip.flow.Nodes[0]}}
		m := ip.flow.Checkpoint()
		ip.invoke(&probe, slices.Repeat([]value.Value{value.Anything}, len(f.Parameters.List)), value.Anything, &ast.Identifier{Idx: f.Syntax.Idx0()})
		if ip.flow.Agents > agents {
			ip.findings.Fail(ip.escapes.firstUnknownCall.code, ip.escapes.firstUnknownCall.at, fmt.Sprintf("%s, so the agents of the function at line %d cannot be placed", ip.escapes.firstUnknownCall.what, ip.root.Line(f.Syntax.Idx0())))
			return
		}
		ip.flow.Effects, ip.flow.Jumps = m.Effects, m.Jumps
		ip.flow.RollBackIfIdle(m)
	}
}

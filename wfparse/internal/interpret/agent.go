package interpret

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// agent interprets agent(prompt, options).
func (ip *interpreter) agent(prompt, options value.Value, site ast.Expression) value.Value {
	call := &flow.Call{Prompt: prompt, Label: ip.narrowLabel(ip.memory.Member(options, "label")), Child: ip.child, PhaseCallsBefore: -1}
	if kind, _ := ip.memory.Member(options, "agentType").(string); kind != "general-purpose" {
		call.AgentType = kind
	}
	for _, option := range value.OptionsOf(ip.memory.Member(options, "phase")) {
		if value.IsNullish(option) {
			option, call.PhaseCallsBefore = ip.phases.current.Value, ip.phases.count()
		}
		call.Phase = value.Union(call.Phase, option)
	}
	call.Phases = call.Phase
	if value.IsAnonymous(call.Label) || value.IsBuiltin(call.Label) {
		ip.findings.Note(finding.UnsupportedLabel, calleePosition(site), "no part of the label is known before the run; steps are matched by phase, prompt and position")
	}
	return ip.addCall(flow.RoleAgent, call, site)
}

// narrowLabel fills in the parts of a label that the conditions around the call fix, as tier in
// tier === 'deep' ? agent(…, {label: `fix:${tier}`}) : ….
func (ip *interpreter) narrowLabel(label value.Value) value.Value {
	for r := ip.memory.Region; r != nil; r = r.Outer {
		if !r.IsSide || !r.WhenHolds || r.When.Test == nil || !r.When.Holds() {
			continue
		}
		tested, isUnknown := r.When.Test.Operand.(*value.Unknown)
		if word, ok := r.When.Test.Word.(string); ok && isUnknown && !ip.memory.Script.Assigned[tested.Name] {
			label = substitute(label, tested, word, maxLabelParts)
		}
	}
	return label
}

const maxLabelParts = 8

// substitute puts word in place of hole in a text.
func substitute(text value.Value, hole *value.Unknown, word string, depth int) value.Value {
	switch v := text.(type) {
	case *value.Unknown:
		if hole.Same(v) {
			return word
		}
	case *value.Concat:
		if depth > 0 {
			return value.Join(substitute(v.Left, hole, word, depth-1), substitute(v.Right, hole, word, depth-1))
		}
	}
	return text
}

// addCall adds the node of a call as a job of its own.
func (ip *interpreter) addCall(role flow.Role, call *flow.Call, site ast.Expression) value.Value {
	if ip.flow.Agents >= flow.MaxNodes {
		panic(flow.TooComplex{Message: fmt.Sprintf("the script's helpers expand to more than %d agent calls", flow.MaxNodes)})
	}
	call.Line, call.CallLine = ip.lines(site)
	call.Site = ip.siteOf(ip.stack.calls).Enter(ip.positionIn(ip.memory.Script, parenthesis(site)))
	call.Expr, call.FanOut = site, ip.fanOut()
	return ip.jobs.spawn(nil, func() value.Value {
		ip.flow.Agents++
		ip.flow.Effects++
		if ip.finallyDepth == 0 {
			return &value.Unknown{Agent: ip.flow.Append(&flow.Node{Role: role, Call: call})}
		}
		key := ip.stack.useOf(site)
		if n := ip.finallyNodes[key]; n != nil {
			ip.flow.Connect(ip.flow.Exits, n)
			ip.flow.Exits = []flow.Exit{{From: n}}
		} else {
			ip.finallyNodes[key] = ip.flow.Append(&flow.Node{Role: role, Call: call})
		}
		return &value.Unknown{Agent: ip.finallyNodes[key]}
	})
}

// lines returns the line of a call, and that of the call of the helper which holds it.
// All of a child workflow stands at the line that calls it, since its own lines are in another file.
func (ip *interpreter) lines(site ast.Expression) (line, callLine int) {
	if ip.child != nil {
		return ip.root.Line(ip.child.At), 0
	}
	for _, f := range slices.Backward(ip.stack.calls[1:]) {
		if call, ok := f.site.(*ast.CallExpression); ok && f.isCalledByName(call) {
			return ip.root.Line(calleePosition(site)), ip.root.Line(calleePosition(call))
		}
	}
	return ip.root.Line(calleePosition(site)), 0
}

// fanOut describes the fan-outs around the current code, or is nil outside any. The count is known only if nothing
// can skip or repeat the code.
func (ip *interpreter) fanOut() (out *vizgraph.FanOut) {
	count, sure, calls := 1, true, len(ip.stack.calls)
	for r := ip.memory.Region; r != nil; r = r.Outer {
		for ; calls > r.Calls; calls-- {
			sure = sure && len(ip.stack.calls[calls-1].returns) == 0
		}
		sure = sure && !r.IsSide && !r.Optional && r.Loop == nil
		if r.FanOut == nil {
			continue
		}
		if out == nil {
			out = &vizgraph.FanOut{}
		}
		count *= r.FanOut.Count
		if !sure || count > flow.MaxNodes {
			count = 0
		}
		out.Over, out.Count = cmp.Or(out.Over, r.FanOut.Over), count
	}
	return out
}

package wfparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// An agentCall is one use of agent(), or of workflow() with a script that is not known.
type agentCall struct {
	prompt, label value
	// phase is the phase that the call is drawn in; phases is every phase that its steps can have.
	phase, phases value
	// inherited is the number of phase() calls before this one, or -1 when the call names its own phase.
	inherited      int
	line, callLine int
	// hint is a name for a call that has no label.
	hint   string
	fanOut *vizgraph.FanOut
	child  *child
	site   ast.Expression
	// context is the site with the calls that lead to it.
	context *callSite
	// twins are the calls that this one stands in for.
	twins []*agentCall
	// name is worked out on first use.
	name *naming
	// shape is the outline of the prompt, also worked out on first use.
	shape template
}

// A child is one call of a child workflow.
type child struct {
	name string
	at   file.Idx
	meta Meta
	// agents is the flow's count of agents when the child began.
	agents int
}

func (t *tracer) agent(prompt, options value, site ast.Expression) value {
	call := &agentCall{prompt: prompt, label: t.narrowed(t.member(options, "label")), child: t.child, inherited: -1}
	if kind, _ := t.member(options, "agentType").(string); kind != "general-purpose" {
		call.hint = kind
	}
	for _, option := range optionsOf(t.member(options, "phase")) {
		if isNullish(option) {
			option, call.inherited = t.phase.value, len(t.phaseCalls)
		}
		call.phase = union(call.phase, option)
	}
	call.phases = call.phase
	if isBlank(call.label) || isBuiltin(call.label) {
		t.note(CodeUnsupportedLabel, place(site), "no part of the label is known before the run; steps are matched by phase, prompt and position")
	}
	return t.start(roleAgent, call, site)
}

// narrowed fills in the parts of a label that the conditions around the call fix, as tier in
// tier === 'deep' ? agent(…, {label: `fix:${tier}`}) : ….
func (t *tracer) narrowed(label value) value {
	for r := t.region; r != nil; r = r.outer {
		if !r.arm || !r.sure || r.when.test == nil || !r.when.holds() {
			continue
		}
		tested, isUnknown := r.when.test.operand.(*unknown)
		if word, ok := r.when.test.word.(string); ok && isUnknown && !t.script.assigned[tested.name] {
			label = substitute(label, tested, word, maxLabelParts)
		}
	}
	return label
}

const maxLabelParts = 8

func substitute(text value, hole *unknown, word string, depth int) value {
	switch v := text.(type) {
	case *unknown:
		if hole.same(v) {
			return word
		}
	case *concat:
		if depth > 0 {
			return join(substitute(v.left, hole, word, depth-1), substitute(v.right, hole, word, depth-1))
		}
	}
	return text
}

// start adds the node of a call as a job of its own.
func (t *tracer) start(role role, call *agentCall, site ast.Expression) value {
	if t.agents >= maxNodes {
		panic(overrun{fmt.Sprintf("the script's helpers expand to more than %d agent calls", maxNodes)})
	}
	call.line, call.callLine = t.lines(site)
	call.context = t.siteOf(t.frames).enter(t.positionIn(t.script, parenthesis(site)))
	call.site, call.fanOut = site, t.fanOut()
	return t.spawn(nil, func() value {
		t.agents++
		t.effects++
		if t.cleaning == 0 {
			return &unknown{agent: t.advance(&node{role: role, call: call})}
		}
		key := t.useOf(site)
		if n := t.cleanups[key]; n != nil {
			t.connect(t.exits, n)
			t.exits = []exit{{from: n}}
		} else {
			t.cleanups[key] = t.advance(&node{role: role, call: call})
		}
		return &unknown{agent: t.cleanups[key]}
	})
}

// useOf names a call together with the calls that lead to it.
func (t *tracer) useOf(site ast.Expression) string {
	key := fmt.Appendf(nil, "%p", site)
	for _, f := range t.frames {
		key = fmt.Appendf(key, "%p", f.site)
	}
	return string(key)
}

// lines returns the line of a call, and that of the call of the helper which holds it.
// All of a child workflow stands at the line that calls it, since its own lines are in another file.
func (t *tracer) lines(site ast.Expression) (line, callLine int) {
	if t.child != nil {
		return t.root.Line(t.child.at), 0
	}
	for _, f := range slices.Backward(t.frames[1:]) {
		if call, ok := f.site.(*ast.CallExpression); ok && f.byName(call) {
			return t.root.Line(place(site)), t.root.Line(place(call))
		}
	}
	return t.root.Line(place(site)), 0
}

// byName tells whether the script calls the function as a helper, and does not just hand it to something.
func (f *frame) byName(call *ast.CallExpression) bool {
	at := f.function.syntax.Idx0()
	isArgument := call.LeftParenthesis <= at && at <= call.RightParenthesis
	name := syntax.LastName(call.Callee)
	if c := f.function.scope.lookUp(name); c != nil {
		own, ok := c.value.(*function)
		return ok && own.syntax == f.function.syntax
	}
	_, isMethod := syntax.Bare(call.Callee).(*ast.DotExpression)
	return isMethod && !isArgument
}

// fanOut describes the fans around the current code. Its count is known only if nothing can skip or repeat the code.
func (t *tracer) fanOut() (out *vizgraph.FanOut) {
	count, sure, calls := 1, true, len(t.frames)
	for r := t.region; r != nil; r = r.outer {
		for ; calls > r.calls; calls-- {
			sure = sure && len(t.frames[calls-1].returns) == 0
		}
		if sure = sure && !r.arm && !r.optional && r.loop == nil; r.fan == nil {
			continue
		}
		if out == nil {
			out = &vizgraph.FanOut{}
		}
		if count *= r.fan.count; !sure || count > maxNodes {
			count = 0
		}
		out.Over, out.Count = cmp.Or(out.Over, r.fan.over), count
	}
	return out
}

func (t *tracer) setPhase(title value) {
	if t.child == nil {
		t.phaseCalls = append(t.phaseCalls, title)
	}
	t.writes = append(t.writes, write{t.phase, t.phase.value})
	t.phase.value = title
}

// blurPhases allows for the phase being global. After a loop, or after work that ran side by side, which
// began at those lengths of the lists, a phase set anywhere in it may be the one that an earlier call sees.
func (t *tracer) blurPhases(nodes, phases int, sideBySide bool) {
	var all value
	for _, title := range t.phaseCalls[phases:] {
		all = union(all, title)
	}
	if all == nil {
		return
	}
	for _, call := range t.callsSince(nodes) {
		t.spend(maxOptions)
		if _, unsure := call.phase.(*choice); call.inherited >= 0 && (sideBySide || unsure || call.inherited == phases) {
			call.phases = union(call.phases, all)
		}
	}
	t.phase.value = union(t.phase.value, all)
}

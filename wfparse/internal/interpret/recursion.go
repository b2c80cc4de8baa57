package interpret

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// Recursion is interpreted as a loop: a recursive call goes back to the top of its function, and the
// function's returns lead on to the code after that call as well as to the first caller.
//
// A function is found to be recursive only once its body has been interpreted, with arguments that hold
// for the first call alone. So the script is interpreted again, and this time those arguments are unknown.

// maxPasses bounds how often a script is interpreted in all.
const maxPasses = 4

// A recursion is the loop that one use of a recursive function is interpreted as.
type recursion struct {
	loop *flow.Loop
	// args are those of the first call.
	args   []value.Value
	region *value.Region
	calls  []recursiveCall
}

type recursiveCall struct {
	from *flow.Node
	// resume is where the caller goes on. It is nil when the caller only returns the call's result.
	resume *flow.Node
	// perItem tells that the call is made for each item of a list, and so perhaps not at all.
	perItem bool
}

// newWork returns the arguments that hold functions other than those of the first call.
func newWork(args, first []value.Value) (work []value.Value) {
	for i, v := range args {
		if !sameWork(v, value.Argument(first, i), 2) {
			work = append(work, v)
		}
	}
	return work
}

func sameWork(v, first value.Value, depth int) bool {
	if v == first || !value.HoldsCode(v, depth) {
		return true
	}
	own, isObject := v.(*value.Object)
	other, wasObject := first.(*value.Object)
	return isObject && wasObject && !slices.ContainsFunc(own.All, func(c *value.Cell) bool {
		var before value.Value
		if found := other.Find(c.Name); found != nil {
			before = found.Value
		}
		return !sameWork(c.Value, before, depth-1)
	})
}

// forAnyDepth keeps of an argument only the functions in it, since all else may differ in a recursive call.
func (ip *interpreter) forAnyDepth(v value.Value, depth int) value.Value {
	if !value.HoldsCode(v, depth) {
		return value.Anything
	}
	o, isObject := v.(*value.Object)
	if !isObject {
		return v
	}
	copied := &value.Object{Rest: value.Anything}
	for _, c := range o.All {
		copied.Put(c.Name, ip.forAnyDepth(c.Value, depth-1), ip.memory.Region.Iteration)
	}
	return copied
}

// beginRecursion starts the loop of a recursive function, and returns the arguments to interpret it with.
func (ip *interpreter) beginRecursion(own *activeCall, args []value.Value) []value.Value {
	l := ip.newLoop(own.function.Syntax.Idx0())
	l.Top, l.Positions = ip.flow.Append(&flow.Node{}), nil
	own.recursion = &recursion{loop: l, args: make([]value.Value, max(len(args), len(own.function.Parameters.List))), region: &value.Region{Loop: l}}
	for i := range own.recursion.args {
		own.recursion.args[i] = ip.forAnyDepth(value.Argument(args, i), 2)
	}
	ip.memory.Enter(own.recursion.region)
	return own.recursion.args
}

// recurse interprets a call that repeats the open call target.
func (ip *interpreter) recurse(target *activeCall, args []value.Value, site ast.Expression) {
	target.calledItself = site
	r := target.recursion
	if r == nil {
		return
	}
	ip.escapes.passToUnknown(newWork(args, r.args), site)
	at, depth := ip.positionIn(ip.memory.Script, parenthesis(site)), slices.Index(ip.stack.calls, target)
	here := ip.siteOf(ip.stack.calls)
	here.Enter(at)
	here.Link(at, ip.siteOf(ip.stack.calls[:depth+1]))
	r.loop.At = calleePosition(site)
	r.loop.Positions = append(r.loop.Positions, at)

	call := recursiveCall{from: ip.flow.Append(&flow.Node{})}
	for around := ip.memory.Region; around != r.region; around = around.Outer {
		if around.FanOut != nil {
			call.perItem, r.loop.Over, r.loop.FansOut = true, cmp.Or(around.FanOut.Over, "items"), true
		} else if around.Loop != nil && around.Loop.Over != "" {
			call.perItem, r.loop.Over = true, around.Loop.Over
		}
	}
	isTail := ip.memory.Script.TailCalls[site] && !slices.ContainsFunc(ip.stack.calls[depth+1:], func(f *activeCall) bool { return !f.caller.TailCalls[f.site] })
	ip.flow.Exits = nil
	if call.perItem || !isTail {
		call.resume = ip.flow.Append(&flow.Node{})
		ip.flow.Exits = []flow.Exit{{From: call.resume}}
	}
	r.calls = append(r.calls, call)
	ip.flow.Effects++
}

// endRecursion links the recursive calls of a function whose body has been interpreted.
func (ip *interpreter) endRecursion(own *activeCall, phases int) {
	r, l := own.recursion, own.recursion.loop
	ip.memory.Leave()
	l.Last = len(ip.flow.Nodes)
	calls := ip.flow.CallsSince(l.First)
	returns := slices.Clone(ip.flow.Exits)
	for _, returned := range own.returns {
		returns = append(returns, returned.exits...)
	}
	ip.resetFlagsAt(l.Top)
	for _, call := range r.calls {
		if len(calls) > 0 {
			ip.flow.Connect([]flow.Exit{{From: call.from, Back: l}}, l.Top)
		} else if call.resume == nil {
			own.returns = append(own.returns, returnPoint{value.Anything, []flow.Exit{{From: call.from}}})
		}
		if call.resume == nil {
			continue
		}
		call.resume.ResetFlags = l.Top.ResetFlags
		if call.perItem || len(calls) == 0 {
			ip.flow.Connect([]flow.Exit{{From: call.from}}, call.resume)
		}
		if len(calls) > 0 {
			ip.resumeAfter(returns, call.resume, l)
		}
	}
	if len(calls) == 0 || len(r.calls) == 0 {
		return
	}
	ip.flow.Loops = append(ip.flow.Loops, l)
	ip.phases.widen(l.First, phases, l.FansOut)
	if l.FansOut {
		for _, call := range calls {
			if call.FanOut == nil {
				call.FanOut = &vizgraph.FanOut{Over: l.Over}
			}
			call.FanOut.Pipeline = true
		}
	}
}

// resumeAfter leads the returns of a recursive function to the code after one of its recursive calls.
// That way is another round of the loop only if an agent follows.
func (ip *interpreter) resumeAfter(returns []flow.Exit, resume *flow.Node, l *flow.Loop) {
	ip.flow.Spend(len(ip.flow.Links) / 8)
	var back *flow.Loop
	reached := map[*flow.Node]bool{resume: true}
	// One pass is enough, since a link that goes forwards is made after the links into its start.
	for _, link := range ip.flow.Links {
		if reached[link.From] && link.Back != l {
			reached[link.To] = true
			if link.To.HasSteps() {
				back = l
			}
		}
	}
	for _, e := range returns {
		e.Back = back
		ip.flow.Connect([]flow.Exit{e}, resume)
	}
}

// maxReentries bounds how often a helper that takes callbacks may be open at once through one call site.
const maxReentries = 3

// recursionTarget returns the open call that a call of f repeats, or nil.
func (s *callStack) recursionTarget(f *value.Function, args []value.Value, site ast.Expression) *activeCall {
	// A helper may well be entered again from a callback that it was given. That is no recursion.
	takesWork := slices.ContainsFunc(args, func(v value.Value) bool { return value.HoldsCode(v, 1) })
	for _, outer := range s.calls {
		switch {
		case outer.function == nil || outer.function.Syntax != f.Syntax:
		case outer.recursion != nil && outer.function.Scope == f.Scope && len(newWork(args, outer.recursion.args)) == 0:
			return outer
		case outer.site == site && takesWork && s.entriesOf(f) < maxReentries:
			return nil
		case outer.site == site, !takesWork && outer.function == f:
			return outer
		}
	}
	return nil
}

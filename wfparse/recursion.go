package wfparse

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/vizgraph"
)

// Recursion is traced as a loop: a recursive call goes back to the top of its function, and the
// function's returns lead on to the code after that call as well as to the first caller.
//
// A function is found to be recursive only once its body has been traced, with arguments that hold
// for the first call alone. So the script is traced again, and this time those arguments are unknown.

// maxTracings bounds how often a script is traced in all.
const maxTracings = 4

// A recursion is the loop that one use of a recursive function is traced as.
type recursion struct {
	loop *loop
	// args are those of the first call.
	args   []value
	region *region
	calls  []recursiveCall
}

type recursiveCall struct {
	from *node
	// resume is where the caller goes on. It is nil when the caller only returns the call's result.
	resume *node
	// perItem tells that the call is made for each item of a list, and so perhaps not at all.
	perItem bool
}

// recursionTarget returns the open call that a call of f repeats, or nil.
func (t *tracer) recursionTarget(f *function, args []value, site ast.Expression) *frame {
	// A helper may well be entered again from a callback that it was given. That is no recursion.
	takesWork := slices.ContainsFunc(args, func(v value) bool { return holdsWork(v, 1) })
	for _, outer := range t.frames {
		switch {
		case outer.function == nil || outer.function.syntax != f.syntax:
		case outer.recursion != nil && outer.function.scope == f.scope && len(newWork(args, outer.recursion.args)) == 0:
			return outer
		case outer.site == site && takesWork && t.entriesOf(f) < maxReentries:
			return nil
		case outer.site == site, !takesWork && outer.function == f:
			return outer
		}
	}
	return nil
}

// newWork returns the arguments that hold functions other than those of the first call.
func newWork(args, first []value) (work []value) {
	for i, v := range args {
		if !sameWork(v, argument(first, i), 2) {
			work = append(work, v)
		}
	}
	return work
}

func sameWork(v, first value, depth int) bool {
	if v == first || !holdsWork(v, depth) {
		return true
	}
	own, isObject := v.(*object)
	other, wasObject := first.(*object)
	return isObject && wasObject && !slices.ContainsFunc(own.order, func(c *cell) bool {
		var before value
		if found := other.find(c.name); found != nil {
			before = found.value
		}
		return !sameWork(c.value, before, depth-1)
	})
}

// forAnyDepth keeps of an argument only the functions in it, since all else may differ in a recursive call.
func (t *tracer) forAnyDepth(v value, depth int) value {
	if !holdsWork(v, depth) {
		return anything
	}
	o, isObject := v.(*object)
	if !isObject {
		return v
	}
	copied := &object{rest: anything}
	for _, c := range o.order {
		copied.put(c.name, t.forAnyDepth(c.value, depth-1), t.region.turn)
	}
	return copied
}

// beginRecursion starts the loop of a recursive function, and returns the arguments to trace it with.
func (t *tracer) beginRecursion(own *frame, args []value) []value {
	l := t.newLoop(own.function.syntax.Idx0())
	l.top, l.positions = t.advance(&node{}), nil
	own.recursion = &recursion{loop: l, args: make([]value, max(len(args), len(own.function.parameters.List))), region: &region{loop: l}}
	for i := range own.recursion.args {
		own.recursion.args[i] = t.forAnyDepth(argument(args, i), 2)
	}
	t.enter(own.recursion.region)
	return own.recursion.args
}

// recurse traces a call that repeats the open call target.
func (t *tracer) recurse(target *frame, args []value, site ast.Expression) {
	target.calledItself = site
	r := target.recursion
	if r == nil {
		return
	}
	t.passOn(newWork(args, r.args), site)
	at, depth := t.positionIn(t.script, parenthesis(site)), slices.Index(t.frames, target)
	here := t.siteOf(t.frames)
	here.enter(at)
	here.link(at, t.siteOf(t.frames[:depth+1]))
	r.loop.at, r.loop.positions = place(site), appendNew(r.loop.positions, at)

	call := recursiveCall{from: t.advance(&node{})}
	for around := t.region; around != r.region; around = around.outer {
		if around.fan != nil {
			call.perItem, r.loop.over, r.loop.fansOut = true, cmp.Or(around.fan.over, "items"), true
		} else if around.loop != nil && around.loop.over != "" {
			call.perItem, r.loop.over = true, around.loop.over
		}
	}
	isTail := t.script.tailCalls[site] && !slices.ContainsFunc(t.frames[depth+1:], func(f *frame) bool { return !f.caller.tailCalls[f.site] })
	t.exits = nil
	if call.perItem || !isTail {
		call.resume = t.advance(&node{})
		t.exits = []exit{{from: call.resume}}
	}
	r.calls = append(r.calls, call)
	t.effects++
}

// endRecursion links the recursive calls of a function whose body has been traced.
func (t *tracer) endRecursion(own *frame, phases int) {
	r, l := own.recursion, own.recursion.loop
	t.leave()
	l.last = len(t.nodes)
	calls := t.callsSince(l.first)
	returns := slices.Clone(t.exits)
	for _, returned := range own.returns {
		returns = append(returns, returned.exits...)
	}
	t.forgetFlags(l.top)
	for _, call := range r.calls {
		if len(calls) > 0 {
			t.connect([]exit{{from: call.from, back: l}}, l.top)
		} else if call.resume == nil {
			own.returns = append(own.returns, outcome{anything, []exit{{from: call.from}}})
		}
		if call.resume == nil {
			continue
		}
		call.resume.forgets = l.top.forgets
		if call.perItem || len(calls) == 0 {
			t.connect([]exit{{from: call.from}}, call.resume)
		}
		if len(calls) > 0 {
			t.resumeAfter(returns, call.resume, l)
		}
	}
	if len(calls) == 0 || len(r.calls) == 0 {
		return
	}
	t.loops = append(t.loops, l)
	t.blurPhases(l.first, phases, l.fansOut)
	if l.fansOut {
		for _, call := range calls {
			if call.fanOut == nil {
				call.fanOut = &vizgraph.FanOut{Over: l.over}
			}
			call.fanOut.Pipeline = true
		}
	}
}

// resumeAfter leads the returns of a recursive function to the code after one of its recursive calls.
// That way is another round of the loop only if an agent follows.
func (t *tracer) resumeAfter(returns []exit, resume *node, l *loop) {
	t.spend(len(t.links) / 8)
	var back *loop
	reached := map[*node]bool{resume: true}
	// One pass is enough, since a link that goes forwards is made after the links into its start.
	for _, link := range t.links {
		if reached[link.from] && link.back != l {
			reached[link.to] = true
			if link.to.hasSteps() {
				back = l
			}
		}
	}
	for _, e := range returns {
		e.back = back
		t.connect([]exit{e}, resume)
	}
}

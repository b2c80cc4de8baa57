package wfparse

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// A frame is one call of a function, or the top level of a script.
type frame struct {
	function *function
	site     ast.Expression
	scope    *scope
	// ends tells that the call's result is the run's, so that each return is an ending.
	ends bool
	// agents is the flow's count of agents when the call began.
	agents int
	// returns holds the returns so far.
	returns []outcome
	targets []*target
	finals  []final
	// caller is the script that holds site.
	caller *script
	// calledItself is where the function was called from within itself.
	calledItself ast.Expression
	// recursion is set when an earlier tracing found the function to be recursive.
	recursion *recursion
	// returnAt is the return statement that is being traced.
	returnAt file.Idx
	// dequeued is the number of nodes when the function took a job from a limiter's queue, or zero. Each job is
	// traced where it is put in, so the ways on which it waits, and the calls that run it later, are left out.
	dequeued int
}

// An outcome is one return of a call: what it gives, and from where.
type outcome struct {
	value value
	exits []exit
}

// invoke writes out the body of f at this call.
func (t *tracer) invoke(f *function, args []value, this value, site ast.Expression) value {
	if f.generator {
		t.callBlind(CodeUnsupportedControlFlow, place(site), "a generator runs wherever it is read")
		return anything
	}
	if target := t.recursionTarget(f, args, site); target != nil {
		t.recurse(target, args, site)
		return anything
	}
	if len(t.frames) > maxCalls {
		panic(overrun{"helpers call each other too deeply to be followed"})
	}
	t.called[f.syntax] = true
	own := &frame{function: f, site: site, caller: t.script, agents: t.agents}
	own.ends = t.tail == site && t.frame().ends && !t.recursive[f.syntax]
	if f.async && !own.ends {
		return t.spawn(nil, func() value { return t.run(own, args, this) })
	}
	return t.run(own, args, this)
}

// maxReentries bounds how often a helper that takes callbacks may be open at once through one call site.
const maxReentries = 3

func (t *tracer) entriesOf(f *function) (n int) {
	for _, outer := range t.frames {
		if outer.function != nil && outer.function.syntax == f.syntax {
			n++
		}
	}
	return n
}

func (t *tracer) run(own *frame, args []value, this value) value {
	f, outer := own.function, t.script
	own.scope, t.script = &scope{outer: f.scope, parameters: true}, f.script
	result := t.inFrame(own, func() {
		phases := len(t.phaseCalls)
		if t.recursive[f.syntax] {
			args = t.beginRecursion(own, args)
		}
		if !f.arrow {
			own.scope.put("this", cmp.Or(f.this, this), t.region.turn)
			own.scope.put("arguments", anything, t.region.turn)
		}
		t.bindParameters(f.parameters, slices.Concat(f.bound, args))
		own.scope.parameters = false
		switch body := f.body.(type) {
		case *ast.BlockStatement:
			t.statements(body.List)
		case *ast.ExpressionBody:
			t.returns(body.Expression, f.syntax.Idx0())
		}
		if own.recursion != nil {
			t.endRecursion(own, phases)
		}
	})
	if own.calledItself != nil && own.recursion == nil && t.agents > own.agents && own.dequeued == 0 {
		t.newlyRecursive = append(t.newlyRecursive, f.syntax)
		t.fail(CodeUnsupportedControlFlow, place(own.calledItself), "functions that start agents call each other in too many ways to be followed")
	}
	t.script = outer
	return result
}

// inFrame traces the body of a function or of a child workflow, and goes on from all its returns.
func (t *tracer) inFrame(own *frame, body func()) value {
	m, writes, outer := t.mark(), len(t.writes), t.scope
	t.frames, t.scope = append(t.frames, own), own.scope
	body()
	t.frames, t.scope = t.frames[:len(t.frames)-1], outer
	if !t.dead() {
		own.returns = append(own.returns, outcome{undefined{}, t.take()})
	}
	if len(own.returns) > 1 {
		t.widen(writes)
	}
	t.jumps = m.jumps
	var result value
	// Which return was taken is kept as a flag, so that the caller's tests of the result lead on from the right one.
	var taken *cell
	if len(own.returns) > 1 && t.agents > m.agents {
		taken = &cell{}
	}
	var exits []exit
	for _, r := range own.returns {
		if own.dequeued > 0 && t.agents > m.agents {
			r.exits = slices.DeleteFunc(slices.Clone(r.exits), func(e exit) bool { return e.from.index < own.dequeued })
		}
		if t.exits, result = r.exits, union(result, r.value); taken != nil {
			t.advance(&node{role: roleSet, flag: taken, value: r.value})
		}
		exits = append(exits, t.exits...)
	}
	if t.exits = exits; !t.dead() {
		t.forgetIfIdle(m)
	}
	if c, ok := result.(*choice); ok && taken != nil {
		return &choice{name: c.name, options: c.options, origin: variable{cell: taken}}
	}
	if result == nil {
		return anything
	}
	return result
}

func (t *tracer) bindParameters(parameters *ast.ParameterList, args []value) {
	for i, p := range parameters.List {
		t.bind(p.Target, t.orDefault(argument(args, i), p.Initializer), t.scope)
	}
	if parameters.Rest != nil {
		rest := t.newList()
		for _, v := range args[min(len(args), len(parameters.List)):] {
			rest.items = append(rest.items, item{value: v})
		}
		t.bind(parameters.Rest, rest, t.scope)
	}
}

func (t *tracer) returns(result ast.Expression, at file.Idx) {
	f := t.frame()
	if f.ends {
		f.returnAt = at
		t.finish(result, at)
		return
	}
	v := t.eval(result)
	if f.function == nil || f.function.async {
		v = t.await(v)
	}
	t.runFinals(0)
	if t.dead() || t.child != nil && f.function == nil && t.agents == f.agents && t.region.arm {
		// A child's checks of its arguments are left out, as the script's own are.
		t.exits = nil
		return
	}
	f.returns = append(f.returns, outcome{v, t.take()})
	t.jumps++
}

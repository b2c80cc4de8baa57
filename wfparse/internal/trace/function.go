package trace

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// invoke writes out the body of f at this call.
func (t *tracer) invoke(f *value.Function, args []value.Value, this value.Value, site ast.Expression) value.Value {
	if f.Generator {
		t.escapes.noteUnknownCall(finding.UnsupportedControlFlow, calleePosition(site), "a generator runs wherever it is read")
		return value.Anything
	}
	if target := t.stack.recursionTarget(f, args, site); target != nil {
		t.recurse(target, args, site)
		return value.Anything
	}
	if len(t.stack.calls) > maxCalls {
		panic(flow.TooComplex{Message: "helpers call each other too deeply to be followed"})
	}
	t.escapes.called[f.Syntax] = true
	own := &activeCall{function: f, site: site, caller: t.memory.Script, agents: t.flow.Agents}
	own.endsRun = t.finalCall == site && t.stack.current().endsRun && !t.recursive[f.Syntax]
	if f.Async && !own.endsRun {
		return t.jobs.spawn(nil, func() value.Value { return t.runFunction(own, args, this) })
	}
	return t.runFunction(own, args, this)
}

func (t *tracer) runFunction(own *activeCall, args []value.Value, this value.Value) value.Value {
	f, outer := own.function, t.memory.Script
	own.scope, t.memory.Script = &value.Scope{Outer: f.Scope, Parameters: true}, f.Script
	result := t.traceBody(own, func() {
		phases := t.phases.count()
		if t.recursive[f.Syntax] {
			args = t.beginRecursion(own, args)
		}
		if !f.Arrow {
			own.scope.Put("this", cmp.Or(f.This, this), t.memory.Region.Iteration)
			own.scope.Put("arguments", value.Anything, t.memory.Region.Iteration)
		}
		t.bindParameters(f.Parameters, slices.Concat(f.Bound, args))
		own.scope.Parameters = false
		switch body := f.Body.(type) {
		case *ast.BlockStatement:
			t.statements(body.List)
		case *ast.ExpressionBody:
			t.returnStatement(body.Expression, f.Syntax.Idx0())
		}
		if own.recursion != nil {
			t.endRecursion(own, phases)
		}
	})
	if own.calledItself != nil && own.recursion == nil && t.flow.Agents > own.agents && own.dequeued == 0 {
		t.newlyRecursive = append(t.newlyRecursive, f.Syntax)
		t.findings.Fail(finding.UnsupportedControlFlow, calleePosition(own.calledItself), "functions that start agents call each other in too many ways to be followed")
	}
	t.memory.Script = outer
	return result
}

// traceBody traces the body of a function or of a child workflow, and goes on from all its returns.
func (t *tracer) traceBody(own *activeCall, body func()) value.Value {
	m, writes, outer := t.flow.Checkpoint(), t.memory.WriteCount(), t.memory.Scope
	t.stack.calls, t.memory.Scope = append(t.stack.calls, own), own.scope
	body()
	t.stack.calls, t.memory.Scope = t.stack.calls[:len(t.stack.calls)-1], outer
	if !t.flow.Unreachable() {
		own.returns = append(own.returns, tracedReturn{value.Undefined{}, t.flow.TakeExits()})
	}
	if len(own.returns) > 1 {
		t.memory.KeepOldValues(writes)
	}
	t.flow.Jumps = m.Jumps
	var result value.Value
	// Which return was taken is kept as a flag, so that the caller's tests of the result lead on from the right one.
	var taken *flow.CellID
	if len(own.returns) > 1 && t.flow.Agents > m.Agents {
		taken = &flow.CellID{}
	}
	var exits []flow.Exit
	for _, r := range own.returns {
		if own.dequeued > 0 && t.flow.Agents > m.Agents {
			r.exits = slices.DeleteFunc(slices.Clone(r.exits), func(e flow.Exit) bool { return e.From.Index < own.dequeued })
		}
		t.flow.Exits, result = r.exits, value.Union(result, r.value)
		if taken != nil {
			t.flow.Append(&flow.Node{Role: flow.RoleSet, Flag: taken, Value: r.value})
		}
		exits = append(exits, t.flow.Exits...)
	}
	t.flow.Exits = exits
	if !t.flow.Unreachable() {
		t.flow.RollBackIfIdle(m)
	}
	if c, ok := result.(*value.Choice); ok && taken != nil {
		return &value.Choice{Name: c.Name, Options: c.Options, Origin: flow.FlagRef{Cell: taken}}
	}
	if result == nil {
		return value.Anything
	}
	return result
}

func (t *tracer) bindParameters(parameters *ast.ParameterList, args []value.Value) {
	for i, p := range parameters.List {
		t.bind(p.Target, t.orDefault(value.Argument(args, i), p.Initializer), t.memory.Scope)
	}
	if parameters.Rest != nil {
		rest := t.memory.NewList()
		for _, v := range args[min(len(args), len(parameters.List)):] {
			rest.Items = append(rest.Items, value.Item{Value: v})
		}
		t.bind(parameters.Rest, rest, t.memory.Scope)
	}
}

func (t *tracer) returnStatement(result ast.Expression, at file.Idx) {
	f := t.stack.current()
	if f.endsRun {
		f.returnAt = at
		t.finalReturn(result, at)
		return
	}
	v := t.eval(result)
	if f.function == nil || f.function.Async {
		v = t.jobs.await(v)
	}
	t.runFinallyBlocks(0)
	if t.flow.Unreachable() || t.child != nil && f.function == nil && t.flow.Agents == f.agents && t.memory.Region.IsSide {
		// A child's checks of its arguments are left out, as the script's own are.
		t.flow.Exits = nil
		return
	}
	f.returns = append(f.returns, tracedReturn{v, t.flow.TakeExits()})
	t.flow.Jumps++
}

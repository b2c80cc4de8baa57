package interpret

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
func (ip *interpreter) invoke(f *value.Function, args []value.Value, this value.Value, site ast.Expression) value.Value {
	if f.Generator {
		ip.escapes.noteUnknownCall(finding.UnsupportedControlFlow, calleePosition(site), "a generator runs wherever it is read")
		return value.Anything
	}
	if target := ip.stack.recursionTarget(f, args, site); target != nil {
		ip.recurse(target, args, site)
		return value.Anything
	}
	if len(ip.stack.calls) > maxCalls {
		panic(flow.TooComplex{Message: "helpers call each other too deeply to be followed"})
	}
	ip.escapes.called[f.Syntax] = true
	own := &activeCall{function: f, site: site, caller: ip.memory.Script, agents: ip.flow.Agents}
	own.endsRun = ip.finalCall == site && ip.stack.current().endsRun && !ip.recursive[f.Syntax]
	if f.Async && !own.endsRun {
		return ip.jobs.spawn(nil, func() value.Value { return ip.runFunction(own, args, this) })
	}
	return ip.runFunction(own, args, this)
}

func (ip *interpreter) runFunction(own *activeCall, args []value.Value, this value.Value) value.Value {
	f, outer := own.function, ip.memory.Script
	own.scope, ip.memory.Script = &value.Scope{Outer: f.Scope, Parameters: true}, f.Script
	result := ip.functionBody(own, func() {
		phases := ip.phases.count()
		if ip.recursive[f.Syntax] {
			args = ip.beginRecursion(own, args)
		}
		if !f.Arrow {
			own.scope.Put("this", cmp.Or(f.This, this), ip.memory.Region.Iteration)
			own.scope.Put("arguments", value.Anything, ip.memory.Region.Iteration)
		}
		ip.bindParameters(f.Parameters, slices.Concat(f.Bound, args))
		own.scope.Parameters = false
		switch body := f.Body.(type) {
		case *ast.BlockStatement:
			ip.statements(body.List)
		case *ast.ExpressionBody:
			ip.returnStatement(body.Expression, f.Syntax.Idx0())
		}
		if own.recursion != nil {
			ip.endRecursion(own, phases)
		}
	})
	if own.calledItself != nil && own.recursion == nil && ip.flow.Agents > own.agents && own.dequeued == 0 {
		ip.newlyRecursive = append(ip.newlyRecursive, f.Syntax)
		ip.findings.Fail(finding.UnsupportedControlFlow, calleePosition(own.calledItself), "functions that start agents call each other in too many ways to be followed")
	}
	ip.memory.Script = outer
	return result
}

// functionBody interprets the body of a function or of a child workflow, and goes on from all its returns.
func (ip *interpreter) functionBody(own *activeCall, body func()) value.Value {
	m, writes, outer := ip.flow.Checkpoint(), ip.memory.WriteCount(), ip.memory.Scope
	ip.stack.calls, ip.memory.Scope = append(ip.stack.calls, own), own.scope
	body()
	ip.stack.calls, ip.memory.Scope = ip.stack.calls[:len(ip.stack.calls)-1], outer
	if !ip.flow.Unreachable() {
		own.returns = append(own.returns, returnPoint{value.Undefined{}, ip.flow.TakeExits()})
	}
	if len(own.returns) > 1 {
		ip.memory.KeepOldValues(writes)
	}
	ip.flow.Jumps = m.Jumps
	var result value.Value
	// Which return was taken is kept as a flag, so that the caller's tests of the result lead on from the right one.
	var taken *flow.CellID
	if len(own.returns) > 1 && ip.flow.Agents > m.Agents {
		taken = &flow.CellID{}
	}
	var exits []flow.Exit
	for _, r := range own.returns {
		if own.dequeued > 0 && ip.flow.Agents > m.Agents {
			r.exits = slices.DeleteFunc(slices.Clone(r.exits), func(e flow.Exit) bool { return e.From.Index < own.dequeued })
		}
		ip.flow.Exits, result = r.exits, value.Union(result, r.value)
		if taken != nil {
			ip.flow.Append(&flow.Node{Role: flow.RoleSet, Flag: taken, Value: r.value})
		}
		exits = append(exits, ip.flow.Exits...)
	}
	ip.flow.Exits = exits
	if !ip.flow.Unreachable() {
		ip.flow.RollBackIfIdle(m)
	}
	if c, ok := result.(*value.Choice); ok && taken != nil {
		return &value.Choice{Name: c.Name, Options: c.Options, Origin: flow.FlagRef{Cell: taken}}
	}
	if result == nil {
		return value.Anything
	}
	return result
}

func (ip *interpreter) bindParameters(parameters *ast.ParameterList, args []value.Value) {
	for i, p := range parameters.List {
		ip.bind(p.Target, ip.orDefault(value.Argument(args, i), p.Initializer), ip.memory.Scope)
	}
	if parameters.Rest != nil {
		rest := ip.memory.NewList()
		for _, v := range args[min(len(args), len(parameters.List)):] {
			rest.Items = append(rest.Items, value.Item{Value: v})
		}
		ip.bind(parameters.Rest, rest, ip.memory.Scope)
	}
}

func (ip *interpreter) returnStatement(result ast.Expression, at file.Idx) {
	f := ip.stack.current()
	if f.endsRun {
		f.returnAt = at
		ip.finalReturn(result, at)
		return
	}
	v := ip.eval(result)
	if f.function == nil || f.function.Async {
		v = ip.jobs.await(v)
	}
	ip.runFinallyBlocks(0)
	if ip.flow.Unreachable() || ip.child != nil && f.function == nil && ip.flow.Agents == f.agents && ip.memory.Region.IsSide {
		// A child workflow's early returns on bad arguments are not drawn, just as those of the main script are not.
		ip.flow.Exits = nil
		return
	}
	f.returns = append(f.returns, returnPoint{v, ip.flow.TakeExits()})
	ip.flow.Jumps++
}

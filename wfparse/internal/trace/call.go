package trace

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (t *tracer) closure(expr ast.Node) *value.Function {
	f := &value.Function{Syntax: expr, Scope: t.memory.Scope, Script: t.memory.Script}
	switch s := expr.(type) {
	case *ast.FunctionLiteral:
		f.Parameters, f.Body, f.Async, f.Generator = s.ParameterList, s.Body, s.Async, s.Generator
		if s.Name != nil {
			f.Scope = &value.Scope{Outer: t.memory.Scope}
			f.Scope.Put(s.Name.Name.String(), f, t.memory.Region.Iteration)
		}
	case *ast.ArrowFunctionLiteral:
		f.Parameters, f.Body, f.Async, f.Arrow = s.ParameterList, s.Body, s.Async, true
	}
	t.escapes.closures = append(t.escapes.closures, f)
	return f
}

// calleePosition returns where a call stands: at the name of what it calls, as in a stack trace.
func calleePosition(site ast.Expression) file.Idx {
	call, ok := site.(*ast.CallExpression)
	if !ok {
		return site.Idx0()
	}
	switch callee := syntax.Bare(call.Callee).(type) {
	case *ast.Identifier:
		return callee.Idx
	case *ast.DotExpression:
		return callee.Identifier.Idx
	}
	return call.LeftParenthesis
}

func (t *tracer) arguments(list []ast.Expression) []value.Value {
	args := make([]value.Value, 0, len(list))
	for _, e := range list {
		spread, ok := e.(*ast.SpreadElement)
		if !ok {
			args = append(args, t.eval(e))
			continue
		}
		for _, it := range t.memory.ItemsOf(t.eval(spread.Expression)) {
			args = append(args, it.Value)
			if it.Many != nil && !value.HoldsCode(it.Value, 0) {
				// The list may fill any number of parameters, which must not be taken for undefined.
				args = append(args, slices.Repeat([]value.Value{it.Value}, 8)...)
			}
		}
	}
	return args
}

func (t *tracer) callExpression(e *ast.CallExpression) value.Value {
	switch callee := syntax.Bare(e.Callee).(type) {
	case *ast.DotExpression:
		name := callee.Identifier.Name.String()
		if name == "catch" {
			return t.catchCall(callee.Left, e)
		}
		receiver := t.eval(callee.Left)
		if _, inherited := callee.Left.(*ast.SuperExpression); inherited {
			return t.call(t.memory.Member(receiver, name), t.arguments(e.ArgumentList), t.memory.Variable("this"), e)
		}
		if l, ok := receiver.(*value.List); ok && (name == "push" || name == "unshift" || name == "add") {
			t.memory.Push(l, t.arrayLiteral(e.ArgumentList).Items...)
			return value.Anything
		}
		return t.method(receiver, name, t.arguments(e.ArgumentList), e)
	case *ast.PrivateDotExpression:
		return t.method(t.eval(callee.Left), syntax.PrivateName(&callee.Identifier), t.arguments(e.ArgumentList), e)
	case *ast.SuperExpression:
		t.initialise(t.memory.Variable("this"), t.memory.Variable("super"), t.arguments(e.ArgumentList), e)
		return value.Undefined{}
	case *ast.BracketExpression:
		receiver := t.eval(callee.Left)
		return t.call(t.memory.Index(receiver, t.eval(callee.Member)), t.arguments(e.ArgumentList), receiver, e)
	}
	return t.call(t.eval(e.Callee), t.arguments(e.ArgumentList), value.Undefined{}, e)
}

// call traces a call of any value.
func (t *tracer) call(callee value.Value, args []value.Value, this value.Value, site ast.Expression) value.Value {
	if t.flow.Unreachable() {
		return value.Anything
	}
	t.findings.LatestCall = calleePosition(site)
	switch f := callee.(type) {
	case *value.Function:
		return t.invoke(f, args, this, site)
	case value.Builtin:
		return t.callBuiltin(f, args, site)
	case *value.Choice:
		return t.callOneOf(f, args, this, site)
	case *value.Unknown, *value.Object:
		t.escapes.noteUnknownCall(finding.UnsupportedConditional, t.findings.LatestCall, "it is not known which function is called here")
	}
	return value.Anything
}

// callOneOf traces a call of one of several functions, as a branch with a side for each.
func (t *tracer) callOneOf(c *value.Choice, args []value.Value, this value.Value, site ast.Expression) (result value.Value) {
	callees := slices.DeleteFunc(slices.Clone(c.Options), func(v value.Value) bool { return value.TypeOf(v) != "function" && !value.IsBuiltin(v) })
	if len(callees) < len(c.Options) {
		result = value.Anything
	}
	switch len(callees) {
	case 0:
		return t.call(value.Anything, args, this, site)
	case 1:
		return value.Union(t.call(callees[0], args, this, site), result)
	}
	m, from := t.flow.Checkpoint(), t.flow.Append(&flow.Node{Role: flow.RoleBranch, Question: "which"})
	var ends []flow.Exit
	for _, callee := range callees {
		way := flow.Exit{From: from}
		if f, ok := callee.(*value.Function); ok && f.When != nil {
			way.When = f.When.Detached()
		}
		ends = append(ends, t.side([]flow.Exit{way}, func() { result = value.Union(result, t.call(callee, args, this, site)) })...)
	}
	t.flow.Exits = ends
	t.flow.RollBackIfIdle(m)
	return result
}

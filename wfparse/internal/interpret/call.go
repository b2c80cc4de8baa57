package interpret

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (ip *interpreter) closure(expr ast.Node) *value.Function {
	f := &value.Function{Syntax: expr, Scope: ip.memory.Scope, Script: ip.memory.Script}
	switch s := expr.(type) {
	case *ast.FunctionLiteral:
		f.Parameters, f.Body, f.Async, f.Generator = s.ParameterList, s.Body, s.Async, s.Generator
		if s.Name != nil {
			f.Scope = &value.Scope{Outer: ip.memory.Scope}
			f.Scope.Put(s.Name.Name.String(), f, ip.memory.Region.Iteration)
		}
	case *ast.ArrowFunctionLiteral:
		f.Parameters, f.Body, f.Async, f.Arrow = s.ParameterList, s.Body, s.Async, true
	}
	ip.escapes.closures = append(ip.escapes.closures, f)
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

func (ip *interpreter) arguments(list []ast.Expression) []value.Value {
	args := make([]value.Value, 0, len(list))
	for _, e := range list {
		spread, ok := e.(*ast.SpreadElement)
		if !ok {
			args = append(args, ip.eval(e))
			continue
		}
		for _, it := range ip.memory.ItemsOf(ip.eval(spread.Expression)) {
			args = append(args, it.Value)
			if it.Many != nil && !value.HoldsCode(it.Value, 0) {
				// The list may fill any number of parameters, which must not be taken for undefined.
				args = append(args, slices.Repeat([]value.Value{it.Value}, 8)...)
			}
		}
	}
	return args
}

func (ip *interpreter) callExpression(e *ast.CallExpression) value.Value {
	switch callee := syntax.Bare(e.Callee).(type) {
	case *ast.DotExpression:
		name := callee.Identifier.Name.String()
		if name == "catch" {
			return ip.catchCall(callee.Left, e)
		}
		receiver := ip.eval(callee.Left)
		if _, inherited := callee.Left.(*ast.SuperExpression); inherited {
			return ip.call(ip.memory.Member(receiver, name), ip.arguments(e.ArgumentList), ip.memory.Variable("this"), e)
		}
		if l, ok := receiver.(*value.List); ok && (name == "push" || name == "unshift" || name == "add") {
			ip.memory.Push(l, ip.arrayLiteral(e.ArgumentList).Items...)
			return value.Anything
		}
		return ip.method(receiver, name, ip.arguments(e.ArgumentList), e)
	case *ast.PrivateDotExpression:
		return ip.method(ip.eval(callee.Left), syntax.PrivateName(&callee.Identifier), ip.arguments(e.ArgumentList), e)
	case *ast.SuperExpression:
		ip.initialise(ip.memory.Variable("this"), ip.memory.Variable("super"), ip.arguments(e.ArgumentList), e)
		return value.Undefined{}
	case *ast.BracketExpression:
		receiver := ip.eval(callee.Left)
		return ip.call(ip.memory.Index(receiver, ip.eval(callee.Member)), ip.arguments(e.ArgumentList), receiver, e)
	}
	return ip.call(ip.eval(e.Callee), ip.arguments(e.ArgumentList), value.Undefined{}, e)
}

// call interprets a call of any value.
func (ip *interpreter) call(callee value.Value, args []value.Value, this value.Value, site ast.Expression) value.Value {
	if ip.flow.Unreachable() {
		return value.Anything
	}
	ip.findings.LatestCall = calleePosition(site)
	switch f := callee.(type) {
	case *value.Function:
		return ip.invoke(f, args, this, site)
	case value.Builtin:
		return ip.callBuiltin(f, args, site)
	case *value.Choice:
		return ip.callOneOf(f, args, this, site)
	case *value.Unknown, *value.Object:
		ip.escapes.noteUnknownCall(finding.UnsupportedConditional, ip.findings.LatestCall, "it is not known which function is called here")
	}
	return value.Anything
}

// callOneOf interprets a call of one of several functions, as a branch with a side for each.
func (ip *interpreter) callOneOf(c *value.Choice, args []value.Value, this value.Value, site ast.Expression) (result value.Value) {
	callees := slices.DeleteFunc(slices.Clone(c.Options), func(v value.Value) bool { return value.TypeOf(v) != "function" && !value.IsBuiltin(v) })
	if len(callees) < len(c.Options) {
		result = value.Anything
	}
	switch len(callees) {
	case 0:
		return ip.call(value.Anything, args, this, site)
	case 1:
		return value.Union(ip.call(callees[0], args, this, site), result)
	}
	m, from := ip.flow.Checkpoint(), ip.flow.Append(&flow.Node{Role: flow.RoleBranch, Question: "which"})
	var ends []flow.Exit
	for _, callee := range callees {
		way := flow.Exit{From: from}
		if f, ok := callee.(*value.Function); ok && f.When != nil {
			way.When = f.When.Detached()
		}
		ends = append(ends, ip.side([]flow.Exit{way}, func() { result = value.Union(result, ip.call(callee, args, this, site)) })...)
	}
	ip.flow.Exits = ends
	ip.flow.RollBackIfIdle(m)
	return result
}

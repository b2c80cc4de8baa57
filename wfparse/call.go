package wfparse

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

func (t *tracer) closure(expr ast.Node) *function {
	f := &function{syntax: expr, scope: t.scope, script: t.script}
	switch s := expr.(type) {
	case *ast.FunctionLiteral:
		f.parameters, f.body, f.async, f.generator = s.ParameterList, s.Body, s.Async, s.Generator
		if s.Name != nil {
			f.scope = &scope{outer: t.scope}
			f.scope.put(s.Name.Name.String(), f, t.region.turn)
		}
	case *ast.ArrowFunctionLiteral:
		f.parameters, f.body, f.async, f.arrow = s.ParameterList, s.Body, s.Async, true
	}
	t.closures = append(t.closures, f)
	return f
}

// place returns where a call stands: at the name of what it calls, as in a stack trace.
func place(site ast.Expression) file.Idx {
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

func (t *tracer) arguments(list []ast.Expression) []value {
	args := make([]value, 0, len(list))
	for _, e := range list {
		spread, ok := e.(*ast.SpreadElement)
		if !ok {
			args = append(args, t.eval(e))
			continue
		}
		for _, it := range t.itemsOf(t.eval(spread.Expression)) {
			if args = append(args, it.value); it.many != nil && !holdsWork(it.value, 0) {
				// The parameters that follow must not be taken for missing.
				args = append(args, slices.Repeat([]value{it.value}, 8)...)
			}
		}
	}
	return args
}

func argument(args []value, i int) value {
	if i < len(args) {
		return args[i]
	}
	return undefined{}
}

func (t *tracer) callExpression(e *ast.CallExpression) value {
	switch callee := syntax.Bare(e.Callee).(type) {
	case *ast.DotExpression:
		name := callee.Identifier.Name.String()
		if name == "catch" {
			return t.catchCall(callee.Left, e)
		}
		receiver := t.eval(callee.Left)
		if _, inherited := callee.Left.(*ast.SuperExpression); inherited {
			return t.call(t.member(receiver, name), t.arguments(e.ArgumentList), t.variable("this"), e)
		}
		if l, ok := receiver.(*list); ok && (name == "push" || name == "unshift" || name == "add") {
			t.push(l, t.arrayLiteral(e.ArgumentList).items...)
			return anything
		}
		return t.method(receiver, name, t.arguments(e.ArgumentList), e)
	case *ast.PrivateDotExpression:
		return t.method(t.eval(callee.Left), syntax.PrivateName(&callee.Identifier), t.arguments(e.ArgumentList), e)
	case *ast.SuperExpression:
		t.initialise(t.variable("this"), t.variable("super"), t.arguments(e.ArgumentList), e)
		return undefined{}
	case *ast.BracketExpression:
		receiver := t.eval(callee.Left)
		return t.call(t.index(receiver, t.eval(callee.Member)), t.arguments(e.ArgumentList), receiver, e)
	}
	return t.call(t.eval(e.Callee), t.arguments(e.ArgumentList), undefined{}, e)
}

// call traces a call of any value.
func (t *tracer) call(callee value, args []value, this value, site ast.Expression) value {
	if t.dead() {
		return anything
	}
	t.at = place(site)
	switch f := callee.(type) {
	case *function:
		return t.invoke(f, args, this, site)
	case builtin:
		return t.callBuiltin(f, args, site)
	case *choice:
		return t.callOneOf(f, args, this, site)
	case *unknown, *object:
		t.callBlind(CodeUnsupportedConditional, t.at, "it is not known which function is called here")
	}
	return anything
}

func (t *tracer) callOneOf(c *choice, args []value, this value, site ast.Expression) (result value) {
	callees := slices.DeleteFunc(slices.Clone(c.options), func(v value) bool { return typeOf(v) != "function" && !isBuiltin(v) })
	if len(callees) < len(c.options) {
		result = anything
	}
	switch len(callees) {
	case 0:
		return t.call(anything, args, this, site)
	case 1:
		return union(t.call(callees[0], args, this, site), result)
	}
	m, from := t.mark(), t.advance(&node{role: roleBranch, question: "which"})
	var ends []exit
	for _, callee := range callees {
		way := exit{from: from}
		if f, ok := callee.(*function); ok && f.when != nil {
			way.when = f.when.detached()
		}
		ends = append(ends, t.arm([]exit{way}, func() { result = union(result, t.call(callee, args, this, site)) })...)
	}
	t.exits = ends
	t.forgetIfIdle(m)
	return result
}

func isBuiltin(v value) bool {
	_, ok := v.(builtin)
	return ok
}

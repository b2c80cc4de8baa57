package engine

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// goja has no async generators. So one becomes an async function that waits at each yield until it is asked for more:
//
//	async function* pages() {      function pages() {
//	                                 const %pausing = %generator()
//	                                 return %pausing.iterate((async () => {
//	                                   await %pausing.start()
//	  yield await agent('Read')        await %pausing.give(await agent('Read'))
//	                                 })())
//	}                              }

//go:embed generator.js
var generatorSource string

var generatorProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("generator.js", generatorSource, true) })

// generator() gives the %pausing of one call of an async generator.
func (s *scope) generator(goja.FunctionCall) goja.Value {
	return must(s.run.vm.RunProgram(generatorProgram()))
}

func pausingCall(at file.Idx, method string, arguments ...ast.Expression) ast.Expression {
	callee := &ast.DotExpression{Left: identifier(at, "%pausing"), Identifier: ast.Identifier{Name: unistring.String(method), Idx: at}}
	return &ast.CallExpression{Callee: callee, LeftParenthesis: at, ArgumentList: arguments, RightParenthesis: at}
}

// lowerGenerator changes all of an async generator but its yields.
func lowerGenerator(n *ast.FunctionLiteral) {
	at, body := n.Body.LeftBrace, n.Body
	syntax.Walk(func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			return false
		case *ast.TryStatement:
			if node.Catch != nil {
				prepend(node.Catch.Body, pausingCall(at, "passOnClose"))
			}
		}
		return true
	}, body)
	prepend(body, &ast.AwaitExpression{Await: at, Argument: pausingCall(at, "start")})
	inner := &ast.ArrowFunctionLiteral{Start: at, Async: true, ParameterList: &ast.ParameterList{}, Body: body, DeclarationList: n.DeclarationList}
	running := &ast.CallExpression{Callee: inner, LeftParenthesis: at, RightParenthesis: at}
	n.Async, n.Generator, n.DeclarationList = false, false, nil
	n.Body = block(at, constant(at, "%pausing", hookCall(at, "generator")), &ast.ReturnStatement{Return: at, Argument: pausingCall(at, "iterate", running)})
}

func prepend(b *ast.BlockStatement, first ast.Expression) {
	b.List = slices.Insert(b.List, 0, ast.Statement(&ast.ExpressionStatement{Expression: first}))
}

func loweredYield(n *ast.YieldExpression) ast.Expression {
	method, arguments := "give", []ast.Expression{}
	if n.Delegate {
		method = "giveAll"
	}
	if n.Argument != nil {
		arguments = append(arguments, n.Argument)
	}
	return &ast.AwaitExpression{Await: n.Yield, Argument: pausingCall(n.Yield, method, arguments...)}
}

package engine

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// goja tells little of a running script, so its tree is rewritten to call hooks (hooks.go):
//
//	async function check(file) {         async function check(file) {
//	                                       const %self = %enter(true)
//	  while (more) {                       while ((%trip(%self, 0), more)) {
//	    await agent(file)                    await %wait(%self, %done(%self, agent(%at(%self, 1, file))))
//	  }                                    }
//	}                                    }
//
// The numbers index the script's points. Each hook gives its last argument back, so values and their order stay as
// they were. A script cannot spell a name that starts with %, and as only the tree changes, every position stays too.

// A point is a call, loop, return or throw that a hook names.
type point struct {
	line, column int
	// depth is the number of loops around the point in its function.
	depth int
	// kind is that of a loop's trips, or Callback for the call of an array method.
	kind TripKind
	// itemArgument is the position of the item among the arguments of such a callback. The index follows it.
	itemArgument int
	// sized tells that the number of items was noted before the call, as Array.from does not give its callback the list.
	sized bool
	// chains marks a call of then, catch or finally.
	chains bool
	// constructs marks a new, or a call of a function such as Error that needs none.
	constructs bool
	// promises marks a new Promise.
	promises bool
}

type rewriter struct {
	script *Script
	// ownMethods holds the names of the properties that the script defines, which may hide built-in methods.
	ownMethods map[string]bool
	function   functionState
}

type functionState struct {
	async, topLevel bool
	// outsideBody is set in parameters and class fields, where the function's %self does not exist.
	outsideBody bool
	usesSelf    bool
	loops       int
	// disposes tells that the current block has a using declaration.
	disposes bool
}

// instrument returns a program whose value is a function of the hooks and args, which returns the script's body as a function.
func instrument(script *Script) *ast.Program {
	w := &rewriter{script: script, ownMethods: map[string]bool{}}
	body := script.source.Function()
	w.survey(body)
	body.Name = nil
	w.function = functionState{async: true, topLevel: true}
	w.functionBody(body.Body)

	parameters := &ast.ParameterList{}
	for _, hook := range hooks {
		parameters.List = append(parameters.List, &ast.Binding{Target: identifier(1, "%"+hook.name)})
	}
	parameters.List = append(parameters.List, &ast.Binding{Target: identifier(1, "args")})
	outer := &ast.FunctionLiteral{Function: 1, ParameterList: parameters, Body: block(1, &ast.ReturnStatement{Return: 1, Argument: body})}
	return &ast.Program{Body: []ast.Statement{&ast.ExpressionStatement{Expression: outer}}, File: script.file}
}

// survey collects the script's own property names and its short strings.
func (w *rewriter) survey(body *ast.FunctionLiteral) {
	words := map[string]bool{}
	syntax.Walk(func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.PropertyKeyed:
			w.ownMethods[textOf(n.Key)] = true
		case *ast.PropertyShort:
			w.ownMethods[n.Name.Name.String()] = true
		case *ast.MethodDefinition:
			w.ownMethods[textOf(n.Key)] = true
		case *ast.FieldDefinition:
			w.ownMethods[textOf(n.Key)] = true
		case *ast.AssignExpression:
			w.ownMethods[methodName(n.Left)] = true
		case *ast.StringLiteral:
			if text := n.Value.String(); !words[text] && isWord(text) {
				words[text] = true
				w.script.words = append(w.script.words, text)
			}
		}
		return true
	}, body)
}

func identifier(at file.Idx, name string) *ast.Identifier {
	return &ast.Identifier{Name: unistring.String(name), Idx: at}
}

func block(at file.Idx, statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at, List: statements, RightBrace: at}
}

func constant(at file.Idx, name string, value ast.Expression) ast.Statement {
	return &ast.LexicalDeclaration{Idx: at, Token: token.CONST, List: []*ast.Binding{{Target: identifier(at, name), Initializer: value}}}
}

func boolean(at file.Idx, value bool) ast.Expression {
	return &ast.BooleanLiteral{Idx: at, Literal: strconv.FormatBool(value), Value: value}
}

func hookCall(at file.Idx, name string, arguments ...ast.Expression) ast.Expression {
	return &ast.CallExpression{Callee: identifier(at, "%"+name), LeftParenthesis: at, ArgumentList: arguments, RightParenthesis: at}
}

// selfCall calls a hook that takes the running function first.
func (w *rewriter) selfCall(at file.Idx, name string, arguments ...ast.Expression) ast.Expression {
	w.function.usesSelf = true
	return hookCall(at, name, slices.Insert(arguments, 0, ast.Expression(identifier(at, "%self")))...)
}

// addPoint records a point at a position, and returns its number.
func (w *rewriter) addPoint(at file.Idx, p point) ast.Expression {
	p.line, p.column, p.depth = w.script.source.Line(at), w.script.source.Column(at), w.function.loops
	w.script.points = append(w.script.points, p)
	number := len(w.script.points) - 1
	return &ast.NumberLiteral{Idx: at, Literal: strconv.Itoa(number), Value: int64(number)}
}

// inFunction rewrites a function, given its parameters and a step that rewrites its body.
func (w *rewriter) inFunction(async bool, parameters *ast.ParameterList, body func()) {
	outer := w.function
	w.function = functionState{outsideBody: true}
	for _, parameter := range parameters.List {
		w.binding(parameter)
	}
	w.function = functionState{async: async}
	body()
	w.function = outer
}

// functionBody rewrites the statements of a function. One that neither calls, loops nor waits only counts its step.
func (w *rewriter) functionBody(body *ast.BlockStatement) {
	w.block(body)
	if w.function.usesSelf || w.function.async {
		enter := hookCall(body.LeftBrace, "enter", boolean(body.LeftBrace, w.function.async))
		body.List = slices.Insert(body.List, 0, constant(body.LeftBrace, "%self", enter))
	} else {
		body.List = slices.Insert(body.List, 0, ast.Statement(&ast.ExpressionStatement{Expression: hookCall(body.LeftBrace, "step")}))
	}
}

func (w *rewriter) block(b *ast.BlockStatement) {
	outer := w.function.disposes
	w.function.disposes = false
	w.statements(b.List)
	if w.function.disposes {
		b.List = disposing(b.LeftBrace, b.List...)
	}
	w.function.disposes = outer
}

// disposing makes statements dispose of what their using declarations put in %resources, however they are left.
func disposing(at file.Idx, statements ...ast.Statement) []ast.Statement {
	dispose := &ast.ExpressionStatement{Expression: hookCall(at, "dispose", identifier(at, "%resources"))}
	return []ast.Statement{
		constant(at, "%resources", &ast.ArrayLiteral{LeftBracket: at, RightBracket: at}),
		&ast.TryStatement{Try: at, Body: block(at, statements...), Finally: block(at, dispose)},
	}
}

func (w *rewriter) statements(list []ast.Statement) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *rewriter) statement(statement ast.Statement) {
	switch n := statement.(type) {
	case *ast.BlockStatement:
		w.block(n)
	case *ast.ClassDeclaration:
		w.class(n.Class)
	case *ast.ExpressionStatement:
		w.rewrite(&n.Expression)
	case *ast.FunctionDeclaration:
		w.expression(n.Function)
	case *ast.IfStatement:
		w.rewrite(&n.Test)
		w.statement(n.Consequent)
		w.statement(n.Alternate)
	case *ast.LabelledStatement:
		w.statement(n.Statement)
	case *ast.LexicalDeclaration:
		w.declaration(n)
	case *ast.VariableStatement:
		w.bindings(n.List)
	case *ast.ReturnStatement:
		w.returnStatement(n)
	case *ast.ThrowStatement:
		n.Argument = w.selfCall(n.Throw, "throw", w.addPoint(n.Throw, point{}), w.expression(n.Argument))
	case *ast.SwitchStatement:
		n.Discriminant = w.inspected(w.expression(n.Discriminant))
		for _, branch := range n.Body {
			w.rewrite(&branch.Test)
			w.statements(branch.Consequent)
		}
	case *ast.TryStatement:
		w.block(n.Body)
		if n.Catch != nil {
			w.expression(n.Catch.Parameter)
			w.block(n.Catch.Body)
		}
		if n.Finally != nil {
			w.block(n.Finally)
		}
	default:
		w.loop(statement)
	}
}

func (w *rewriter) declaration(n *ast.LexicalDeclaration) {
	w.bindings(n.List)
	if using, _ := w.script.source.Using(n); using {
		w.function.disposes = true
		for _, binding := range n.List {
			binding.Initializer = hookCall(n.Idx, "use", identifier(n.Idx, "%resources"), binding.Initializer)
		}
	}
}

func (w *rewriter) returnStatement(n *ast.ReturnStatement) {
	w.rewrite(&n.Argument)
	if w.function.async && n.Argument != nil {
		// Claude Code wraps what an async function returns as it wraps what one awaits.
		n.Argument = w.selfCall(n.Return, "wait", n.Argument)
	}
	if w.function.topLevel {
		arguments := []ast.Expression{w.addPoint(n.Return, point{})}
		if n.Argument != nil {
			arguments = append(arguments, n.Argument)
		}
		n.Argument = w.selfCall(n.Return, "return", arguments...)
	}
}

func (w *rewriter) bindings(list []*ast.Binding) {
	for _, binding := range list {
		w.binding(binding)
	}
}

func (w *rewriter) binding(b *ast.Binding) {
	w.expression(b.Target)
	w.rewrite(&b.Initializer)
}

func (w *rewriter) loop(statement ast.Statement) {
	switch n := statement.(type) {
	case *ast.WhileStatement:
		w.testedLoop(n.While, kindOfLoop(n, n.Test), &n.Test, nil, n.Body)
	case *ast.ForStatement:
		switch start := n.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			w.rewrite(&start.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			w.bindings(start.List)
		case *ast.ForLoopInitializerLexicalDecl:
			w.declaration(&start.LexicalDeclaration)
		}
		w.testedLoop(n.For, kindOfLoop(n, n.Test), &n.Test, &n.Update, n.Body)
	case *ast.DoWhileStatement:
		w.bodyLoop(n.Do, w.addPoint(n.Do, point{kind: Loop}), &n.Body, &n.Test)
	case *ast.ForInStatement:
		w.rewrite(&n.Source)
		w.bodyLoop(n.For, w.addPoint(n.For, point{kind: ListLoop}), &n.Body, nil)
	case *ast.ForOfStatement:
		number := w.addPoint(n.For, point{kind: kindOfListLoop(n)})
		n.Source = w.selfCall(n.For, "items", w.expression(n.Source))
		w.bodyLoop(n.For, number, &n.Body, nil)
		if into, ok := n.Into.(*ast.ForDeclaration); ok {
			w.expression(into.Target)
			if using, _ := w.script.source.UsingAt(into.Idx); using {
				use := hookCall(n.For, "use", identifier(n.For, "%resources"), identifier(n.For, nameOf(into.Target)))
				n.Body = block(n.For, disposing(n.For, &ast.ExpressionStatement{Expression: use}, n.Body)...)
			}
		}
	}
}

// kindOfLoop tells whether a loop goes through a list: it runs an index up to the list's length, or tests that length
// and takes items off.
func kindOfLoop(loop ast.Statement, test ast.Expression) TripKind {
	kind, measured := Loop, map[string]bool{}
	syntax.Walk(func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpression:
			if n.Operator == token.LESS && nameOf(n.Left) != "" && methodName(n.Right) == "length" {
				kind = ListLoop
			}
		case *ast.DotExpression:
			if methodName(n) == "length" && nameOf(n.Left) != "" {
				measured[nameOf(n.Left)] = true
			}
		}
		return true
	}, test)
	syntax.Walk(func(node ast.Node) bool {
		if n, ok := node.(*ast.DotExpression); ok && measured[nameOf(n.Left)] && slices.Contains([]string{"shift", "pop", "splice"}, methodName(n)) {
			kind = ListLoop
		}
		return len(measured) > 0
	}, loop)
	return kind
}

// kindOfListLoop tells a list of items from one of the pauses between attempts.
func kindOfListLoop(loop *ast.ForOfStatement) TripKind {
	into, ok := loop.Into.(*ast.ForDeclaration)
	if !ok || nameOf(into.Target) == "" {
		return ListLoop
	}
	kind := ListLoop
	syntax.Walk(func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpression)
		if ok && slices.Contains([]string{"setTimeout", "sleep"}, nameOf(call.Callee)) && len(call.ArgumentList) > 0 &&
			nameOf(call.ArgumentList[len(call.ArgumentList)-1]) == nameOf(into.Target) {
			kind = Loop
		}
		return true
	}, loop.Body)
	return kind
}

// testedLoop rewrites a loop whose trips begin with their test.
func (w *rewriter) testedLoop(at file.Idx, kind TripKind, test, update *ast.Expression, body ast.Statement) {
	trip := w.selfCall(at, "trip", w.addPoint(at, point{kind: kind}))
	if *test == nil {
		*test = boolean(at, true)
	}
	w.function.loops++
	*test = &ast.SequenceExpression{Sequence: []ast.Expression{trip, w.expression(*test)}}
	w.rewrite(update)
	w.statement(body)
	w.function.loops--
}

// bodyLoop rewrites a loop whose trips begin with their body.
func (w *rewriter) bodyLoop(at file.Idx, number ast.Expression, body *ast.Statement, test *ast.Expression) {
	w.function.loops++
	w.statement(*body)
	w.rewrite(test)
	w.function.loops--
	*body = block(at, &ast.ExpressionStatement{Expression: w.selfCall(at, "trip", number)}, *body)
}

func (w *rewriter) class(n *ast.ClassLiteral) {
	w.rewrite(&n.SuperClass)
	for _, element := range n.Body {
		switch element := element.(type) {
		case *ast.MethodDefinition:
			w.expression(element.Body)
		case *ast.FieldDefinition:
			w.inFunction(false, &ast.ParameterList{}, func() {
				w.function.outsideBody = true
				w.rewrite(&element.Initializer)
			})
		case *ast.ClassStaticBlock:
			w.inFunction(false, &ast.ParameterList{}, func() { w.functionBody(element.Block) })
		}
	}
}

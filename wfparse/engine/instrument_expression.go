package engine

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
)

var (
	// plainMethods are the common built-in methods that call no function. Their calls need no hook, which saves time.
	plainMethods = strings.Fields(`push pop shift unshift join slice splice concat includes indexOf startsWith endsWith split trim
		toLowerCase toUpperCase padStart padEnd repeat test exec match has get set add values entries flat isArray
		min max floor ceil round abs toFixed charCodeAt stringify parse`)
	// listMethods call their first argument for each item.
	listMethods = strings.Fields("map flatMap forEach filter some every find findIndex findLast findLastIndex reduce reduceRight")
	// searchMethods look into the text that they are called on, and patternMethods into their first argument.
	searchMethods  = strings.Fields("includes indexOf lastIndexOf startsWith endsWith match matchAll search")
	patternMethods = strings.Fields("test exec parse")
	// tidyMethods give the text that they are called on in another form.
	tidyMethods = strings.Fields("trim trimStart trimEnd toLowerCase toUpperCase slice substring replace replaceAll normalize toString")
	comparisons = []token.Token{token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL}
)

// methodName returns b for a.b, a?.b and a.b?., and otherwise nothing.
func methodName(n ast.Expression) string {
	if member := memberOf(n); member != nil {
		return member.Identifier.Name.String()
	}
	return ""
}

func memberOf(n ast.Expression) *ast.DotExpression {
	if optional, ok := n.(*ast.Optional); ok {
		n = optional.Expression
	}
	member, _ := n.(*ast.DotExpression)
	return member
}

func (w *rewriter) rewrite(slot *ast.Expression) {
	if slot != nil {
		*slot = w.expression(*slot)
	}
}

func (w *rewriter) rewriteAll(list []ast.Expression) {
	for i := range list {
		w.rewrite(&list[i])
	}
}

// expression rewrites an expression, and returns what takes its place. Patterns, names and functions keep theirs.
func (w *rewriter) expression(expression ast.Expression) ast.Expression {
	switch n := expression.(type) {
	case *ast.CallExpression:
		return w.finished(n.LeftParenthesis, n, w.chain(n))
	case *ast.OptionalChain:
		call, endsInCall := n.Expression.(*ast.CallExpression)
		hooked := w.chain(n.Expression)
		if endsInCall {
			return w.finished(call.LeftParenthesis, n, hooked)
		}
	case *ast.NewExpression:
		w.rewrite(&n.Callee)
		w.rewriteAll(n.ArgumentList)
		at := max(n.LeftParenthesis, n.New)
		return w.finished(at, n, w.announce(at, point{constructs: true, promises: nameOf(n.Callee) == "Promise" && len(n.ArgumentList) == 1}, &n.Callee, n.ArgumentList))
	case *ast.AwaitExpression:
		n.Argument = w.selfCall(n.Await, "wait", w.expression(n.Argument))
	case *ast.FunctionLiteral:
		if n.Async && n.Generator {
			lowerGenerator(n)
		}
		w.inFunction(n.Async, n.ParameterList, func() { w.functionBody(n.Body) })
	case *ast.ArrowFunctionLiteral:
		if short, ok := n.Body.(*ast.ExpressionBody); ok {
			n.Body = block(n.Start, &ast.ReturnStatement{Return: n.Start, Argument: short.Expression})
		}
		w.inFunction(n.Async, n.ParameterList, func() { w.functionBody(n.Body.(*ast.BlockStatement)) })
	case *ast.YieldExpression:
		if w.function.async {
			return w.expression(loweredYield(n))
		}
		w.rewrite(&n.Argument)
	case *ast.ClassLiteral:
		w.class(n)
	case *ast.ObjectLiteral:
		return w.object(n)
	case *ast.BinaryExpression:
		w.rewrite(&n.Left)
		w.rewrite(&n.Right)
		if slices.Contains(comparisons, n.Operator) {
			if textOf(n.Right) != "" {
				n.Left = w.inspected(n.Left)
			} else if textOf(n.Left) != "" {
				n.Right = w.inspected(n.Right)
			}
		}
	default:
		w.operands(expression)
	}
	return expression
}

// operands rewrites the parts of an expression that needs no hook itself.
func (w *rewriter) operands(expression ast.Expression) {
	switch n := expression.(type) {
	case *ast.ArrayLiteral:
		w.rewriteAll(n.Value)
	case *ast.ArrayPattern:
		w.rewriteAll(n.Elements)
	case *ast.AssignExpression:
		w.rewrite(&n.Left)
		w.rewrite(&n.Right)
	case *ast.BracketExpression:
		w.rewrite(&n.Left)
		w.rewrite(&n.Member)
	case *ast.ConditionalExpression:
		w.rewrite(&n.Test)
		w.rewrite(&n.Consequent)
		w.rewrite(&n.Alternate)
	case *ast.DotExpression:
		w.rewrite(&n.Left)
	case *ast.PrivateDotExpression:
		w.rewrite(&n.Left)
	case *ast.ObjectPattern:
		for _, property := range n.Properties {
			w.operands(property)
		}
	case *ast.PropertyKeyed:
		w.rewrite(&n.Key)
		w.rewrite(&n.Value)
	case *ast.PropertyShort:
		w.rewrite(&n.Initializer)
	case *ast.SequenceExpression:
		w.rewriteAll(n.Sequence)
	case *ast.SpreadElement:
		w.rewrite(&n.Expression)
	case *ast.TemplateLiteral:
		w.rewrite(&n.Tag)
		w.rewriteAll(n.Expressions)
	case *ast.UnaryExpression:
		w.rewrite(&n.Operand)
	}
}

// object lets a literal that spreads other objects go on telling which fields of answers are read.
func (w *rewriter) object(n *ast.ObjectLiteral) ast.Expression {
	spreads := false
	for _, property := range n.Value {
		w.operands(property)
		spreads = spreads || isSpread(property)
	}
	if !spreads {
		return n
	}
	return hookCall(n.LeftBrace, "merged", hookCall(n.LeftBrace, "merging"), n)
}

// inspected notes that the script looks into the value of an expression, in case that is an answer of text.
func (w *rewriter) inspected(n ast.Expression) ast.Expression {
	return hookCall(n.Idx0(), "inspect", w.addPoint(n.Idx0(), point{}), n)
}

// mayStop tells whether an expression is the part of an optional chain that follows a ?. or ends in one.
// To wrap such a part in a hook would keep it from ending the chain.
func mayStop(expression ast.Expression) bool {
	switch n := expression.(type) {
	case *ast.Optional:
		return true
	case *ast.CallExpression:
		return mayStop(n.Callee)
	case *ast.DotExpression:
		return mayStop(n.Left)
	case *ast.PrivateDotExpression:
		return mayStop(n.Left)
	case *ast.BracketExpression:
		return mayStop(n.Left)
	}
	return false
}

// chain rewrites a call, or a part of an optional chain, where it stands. It tells whether it announced a call.
func (w *rewriter) chain(expression ast.Expression) bool {
	switch n := expression.(type) {
	case *ast.CallExpression:
		w.chainStart(&n.Callee)
		w.rewriteAll(n.ArgumentList)
		return w.call(n)
	case *ast.Optional:
		w.chainStart(&n.Expression)
	case *ast.DotExpression:
		w.chainStart(&n.Left)
	case *ast.PrivateDotExpression:
		w.chainStart(&n.Left)
	case *ast.BracketExpression:
		w.chainStart(&n.Left)
		w.rewrite(&n.Member)
	}
	return false
}

func (w *rewriter) chainStart(slot *ast.Expression) {
	if mayStop(*slot) {
		w.chain(*slot)
	} else {
		w.rewrite(slot)
	}
}

// call adds the hooks that go within a call, and tells whether it announced it.
func (w *rewriter) call(n *ast.CallExpression) bool {
	at, method := n.LeftParenthesis, methodName(n.Callee)
	switch {
	case slices.Contains(searchMethods, method):
		if receiver := receiverOf(n); receiver != nil {
			*receiver = w.inspected(*receiver)
		}
	case slices.Contains(patternMethods, method) && len(n.ArgumentList) > 0 && !isSpread(n.ArgumentList[0]):
		n.ArgumentList[0] = w.inspected(n.ArgumentList[0])
	}
	if slices.Contains(plainMethods, method) && !w.ownMethods[method] {
		return false
	}
	p, callback := point{chains: method == "then" || method == "catch" || method == "finally"}, -1
	p.constructs = strings.HasSuffix(nameOf(n.Callee), "Error")
	if slices.Contains(listMethods, method) {
		callback = 0
	} else if method == "from" && nameOf(memberOf(n.Callee).Left) == "Array" {
		callback = 1
		if len(n.ArgumentList) > 1 && !isSpread(n.ArgumentList[0]) && !w.function.outsideBody {
			n.ArgumentList[0] = w.selfCall(at, "items", n.ArgumentList[0])
			p.sized = true
		}
	}
	if callback >= 0 && callback < len(n.ArgumentList) && !slices.ContainsFunc(n.ArgumentList, isSpread) && !w.function.outsideBody {
		p.kind = Callback
		if strings.HasPrefix(method, "reduce") {
			p.itemArgument = 1
		}
		n.ArgumentList[callback] = w.selfCall(at, "each", w.addPoint(at, p), n.ArgumentList[callback])
		return false
	}
	return w.announce(at, p, &n.Callee, n.ArgumentList)
}

func isSpread(n ast.Expression) bool {
	_, ok := n.(*ast.SpreadElement)
	return ok
}

// receiverOf returns the text that a method is called on, before any tidying, or nil where no hook can go around it.
func receiverOf(call *ast.CallExpression) *ast.Expression {
	slot := &memberOf(call.Callee).Left
	if optional, ok := (*slot).(*ast.Optional); ok {
		slot = &optional.Expression
	}
	if inner, ok := (*slot).(*ast.CallExpression); ok && mayStop(inner) && slices.Contains(tidyMethods, methodName(inner.Callee)) {
		return receiverOf(inner)
	}
	if _, isSuper := (*slot).(*ast.SuperExpression); isSuper || mayStop(*slot) {
		return nil
	}
	return slot
}

// announce puts a hook that names a call around the last thing that is evaluated before it, and tells whether it could.
func (w *rewriter) announce(at file.Idx, p point, callee *ast.Expression, arguments []ast.Expression) bool {
	last := lastEvaluated(callee)
	if len(arguments) > 0 {
		last = &arguments[len(arguments)-1]
		if spread, ok := (*last).(*ast.SpreadElement); ok {
			last = &spread.Expression
		}
	}
	if _, isSuper := (*last).(*ast.SuperExpression); isSuper || w.function.outsideBody {
		return false
	}
	*last = w.selfCall(at, "at", w.addPoint(at, p), *last)
	return true
}

// lastEvaluated returns the last part of a callee that a hook can go around, without a change to the call's this
// or to where an optional chain ends.
func lastEvaluated(callee *ast.Expression) *ast.Expression {
	var object *ast.Expression
	switch n := (*callee).(type) {
	case *ast.BracketExpression:
		return &n.Member
	case *ast.Optional:
		return lastEvaluated(&n.Expression)
	case *ast.OptionalChain:
		return lastEvaluated(&n.Expression)
	case *ast.DotExpression:
		object = &n.Left
	case *ast.PrivateDotExpression:
		object = &n.Left
	case *ast.CallExpression:
		if mayStop(n) {
			return lastEvaluated(&n.Callee)
		}
	}
	if object == nil {
		return callee
	}
	if mayStop(*object) {
		return lastEvaluated(object)
	}
	return object
}

// finished adds the hook that goes around a call.
func (w *rewriter) finished(at file.Idx, call ast.Expression, announced bool) ast.Expression {
	switch {
	case w.function.outsideBody:
		// A call in a parameter runs between the announcement of the function's own call and its %enter.
		return hookCall(at, "restore", hookCall(at, "save"), call)
	case announced:
		return w.selfCall(at, "done", call)
	}
	return call
}

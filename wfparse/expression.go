package wfparse

import (
	"maps"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// eval traces an expression and returns what is known of its value.
func (t *tracer) eval(e ast.Expression) value {
	t.descend()
	v := t.evalNode(e)
	t.depth--
	if v == nil {
		return anything
	}
	return v
}

func (t *tracer) evalNode(expression ast.Expression) value {
	switch e := expression.(type) {
	case nil:
		return undefined{}
	case *ast.StringLiteral:
		return t.script.textOf(&e.Value)
	case *ast.NumberLiteral:
		return numberOf(e)
	case *ast.BooleanLiteral:
		return e.Value
	case *ast.NullLiteral:
		return null{}
	case *ast.TemplateLiteral:
		return t.templateLiteral(e)
	case *ast.Identifier:
		return t.variable(e.Name.String())
	case *ast.ThisExpression:
		return t.variable("this")
	case *ast.ArrayLiteral:
		return t.arrayLiteral(e.Value)
	case *ast.ObjectLiteral:
		return t.objectLiteral(e)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		f := t.closure(e)
		f.used = true
		return f
	case *ast.ClassLiteral:
		return t.class(e)
	case *ast.SuperExpression:
		return t.variable("super")
	case *ast.PrivateIdentifier:
		return syntax.PrivateName(e)
	case *ast.DotExpression:
		return t.member(t.eval(e.Left), e.Identifier.Name.String())
	case *ast.PrivateDotExpression:
		return t.member(t.eval(e.Left), syntax.PrivateName(&e.Identifier))
	case *ast.BracketExpression:
		return t.index(t.eval(e.Left), t.eval(e.Member))
	case *ast.Optional, *ast.OptionalChain:
		return t.eval(syntax.Bare(e))
	case *ast.CallExpression:
		return t.callExpression(e)
	case *ast.NewExpression:
		return t.construct(e)
	case *ast.AwaitExpression:
		return t.await(t.eval(e.Argument))
	case *ast.YieldExpression:
		t.eval(e.Argument)
	case *ast.SequenceExpression:
		var last value
		for _, part := range e.Sequence {
			last = t.eval(part)
		}
		return last
	case *ast.ConditionalExpression:
		return t.conditional(e)
	case *ast.AssignExpression:
		return t.assignment(e)
	case *ast.UnaryExpression:
		return t.unary(e)
	case *ast.BinaryExpression:
		if isLogical(e.Operator) {
			return t.logical(e.Operator, e.Left, func() value { return t.eval(e.Right) })
		}
		left, right := t.eval(e.Left), t.eval(e.Right)
		if isComparison(e.Operator) {
			return t.compare(e, left, right)
		}
		return arithmetic(e.Operator, left, right)
	}
	return anything
}

func numberOf(e *ast.NumberLiteral) value {
	switch n := e.Value.(type) {
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return anything
}

func (t *tracer) variable(name string) value {
	c := t.scope.lookUp(name)
	if c == nil {
		if name == "undefined" {
			return undefined{}
		}
		return builtin(name)
	}
	v := t.read(c)
	if f, ok := v.(*function); ok {
		f.used = true
	} else if nameOf(v) == "" {
		v = named(v, name)
	}
	return v
}

func (t *tracer) templateLiteral(e *ast.TemplateLiteral) value {
	var text value = t.script.textOf(&e.Elements[0].Parsed)
	for i, part := range e.Expressions {
		text = join(join(text, t.eval(part)), t.script.textOf(&e.Elements[i+1].Parsed))
	}
	if e.Tag != nil {
		// A tag such as dedent keeps the words and changes only what is around them.
		return join(anything, text)
	}
	return text
}

func (t *tracer) conditional(e *ast.ConditionalExpression) (result value) {
	m := t.mark()
	yes, no := t.branch(e.Test)
	if _, chained := e.Alternate.(*ast.ConditionalExpression); chained {
		no = hush(no)
	}
	var picks map[string]condition
	side := func(e ast.Expression, exits []exit) func() {
		return func() {
			v := t.guarded(t.eval(e), len(yes) > 0 && len(no) > 0)
			if word, ok := v.(string); ok && isStatus(word) {
				picks = withPicks(picks, map[string]condition{word: exits[len(exits)-1].when.detached()})
			} else if inner, ok := v.(*choice); ok {
				picks = withPicks(picks, inner.picks)
			}
			result = union(result, v)
		}
	}
	t.either(yes, no, side(e.Consequent, yes), side(e.Alternate, no))
	t.forgetIfIdle(m)
	if c, ok := result.(*choice); ok && picks != nil {
		return &choice{name: c.name, options: c.options, picks: picks}
	}
	return result
}

func withPicks(picks, more map[string]condition) map[string]condition {
	if picks == nil {
		return maps.Clone(more)
	}
	maps.Copy(picks, more)
	return picks
}

// guarded lets a function that is one side of a condition remember that condition for when it is called.
func (t *tracer) guarded(v value, conditional bool) value {
	if conditional && holdsWork(v, 1) {
		switch v := v.(type) {
		case *function:
			guarded := *v
			guarded.when = t.region.when
			return &guarded
		case *list:
			guarded := *v
			guarded.when = t.region.when
			return &guarded
		}
	}
	return v
}

func isLogical(op token.Token) bool {
	return op == token.LOGICAL_AND || op == token.LOGICAL_OR || op == token.COALESCE
}

// logical traces left && right, left || right or left ?? right.
func (t *tracer) logical(op token.Token, leftSyntax ast.Expression, right func() value) value {
	left := t.eval(leftSyntax)
	// kept holds the options of left that are the result; the others lead on to right.
	var kept value
	goesOn := false
	for _, option := range optionsOf(left) {
		stays, known := truthOf(option)
		switch op {
		case token.COALESCE:
			_, isText := option.(*concat)
			stays, known = !isNullish(option), known || isText
		case token.LOGICAL_AND:
			stays = !stays
		}
		if stays || !known {
			kept = union(kept, option)
		}
		goesOn = goesOn || !stays || !known
	}
	if !goesOn {
		return left
	} else if kept == nil {
		return right()
	}
	m := t.mark()
	on, past := t.diverge(t.testOf(leftSyntax, left))
	if op != token.LOGICAL_AND {
		on, past = past, on
	}
	var other value
	t.either(on, hush(past), func() { other = t.guarded(right(), true) }, func() {})
	t.forgetIfIdle(m)
	if op == token.LOGICAL_AND && len(resultsIn(kept, "")) > 0 {
		// In result && result.ok, only the right side says anything.
		return union(other, null{})
	}
	if op == token.LOGICAL_AND {
		kept = mapOptions(kept, func(v value) value {
			if isConstant(v) {
				return v
			}
			return anything
		})
	}
	return named(union(withoutTests(kept), withoutTests(other)), nameOf(left))
}

// withoutTests keeps a test that is only a part of a condition from passing for the whole of it.
func withoutTests(v value) value {
	return mapOptions(v, func(option value) value {
		if _, ok := option.(*test); ok {
			return anything
		}
		return option
	})
}

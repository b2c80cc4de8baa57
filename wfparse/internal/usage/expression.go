package usage

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A constant is a literal. What is compared with it, matched with it or looked up in it is described by it.
type constant struct {
	value    *value
	describe func(member *value)
}

func (r *reader) constant(describe func(member *value)) *value {
	v := &value{}
	r.constants = append(r.constants, constant{v, describe})
	return v
}

func (r *reader) wordConstant(words ...string) *value {
	const longest = 60
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" || len(word) > longest })
	if len(words) == 0 {
		return &value{}
	}
	return r.constant(func(member *value) { member.words = append(member.words, words...) })
}

func (r *reader) compare(a, b *value) {
	a.members, b.members = append(a.members, b), append(b.members, a)
}

func (r *reader) from(origin Origin) *value {
	v := &value{}
	r.sources[origin] = append(r.sources[origin], v)
	return v
}

// operandAt reads an expression, and notes it as the operand of what can throw at the positions.
func (r *reader) operandAt(n ast.Expression, positions ...file.Idx) *value {
	v := r.expression(n)
	for _, at := range positions {
		if _, taken := r.operands[r.position(at)]; !taken {
			r.operands[r.position(at)] = r.operand(syntax.Bare(n), v)
		}
	}
	return v
}

// receiver reads what stands before a dot, in an expression that ends as a fieldRead does.
func (r *reader) receiver(n *ast.DotExpression, end file.Idx) *value {
	v := r.expression(n.Left)
	operand := r.operand(syntax.Bare(n.Left), v)
	operand.Field = n.Identifier.Name.String()
	r.operands[r.position(end)] = operand
	r.reads[operand.Field] = append(r.reads[operand.Field], fieldRead{operand, r.position(end)})
	return v
}

func (r *reader) read(v *value, name string) *value {
	if name == "length" {
		v.kinds |= Sequence
		return &value{}
	}
	result := v.field(name)
	r.byName[name], r.fieldValues = append(r.byName[name], result), append(r.fieldValues, result)
	return result
}

func (r *reader) test(n ast.Expression) { r.expression(n).kinds |= Tested }

func (r *reader) expression(expression ast.Expression) *value {
	switch n := syntax.Bare(expression).(type) {
	case nil:
	case *ast.Identifier:
		return r.variable(n.Name.String())
	case *ast.AwaitExpression:
		return r.expression(n.Argument)
	case *ast.DotExpression:
		return r.read(r.receiver(n, n.Identifier.Idx), n.Identifier.Name.String())
	case *ast.BracketExpression:
		return r.index(n)
	case *ast.CallExpression:
		return r.call(n)
	case *ast.NewExpression:
		return r.construct(n)
	case *ast.AssignExpression:
		return r.assignment(n)
	case *ast.BinaryExpression:
		return r.binary(n)
	case *ast.UnaryExpression:
		if n.Operator != token.NOT {
			r.expression(n.Operand)
			break
		}
		r.test(n.Operand)
	case *ast.ConditionalExpression:
		r.test(n.Test)
		return r.withDefault(r.expression(n.Consequent), n.Alternate)
	case *ast.FunctionLiteral:
		return r.function(n.ParameterList, n.Body)
	case *ast.ArrowFunctionLiteral:
		return r.function(n.ParameterList, n.Body)
	default:
		return r.literal(n)
	}
	return &value{}
}

func (r *reader) literal(expression ast.Expression) *value {
	switch n := expression.(type) {
	case *ast.BooleanLiteral:
		return r.constant(func(member *value) { member.kinds |= Boolean })
	case *ast.NumberLiteral:
		if number, ok := syntax.Number(n); ok {
			return r.constant(func(member *value) { member.numbers = append(member.numbers, number) })
		}
	case *ast.RegExpLiteral:
		return r.constant(func(member *value) {
			member.patterns = append(member.patterns, Pattern{Source: n.Pattern, Extracts: len(member.stored) > 0})
		})
	case *ast.StringLiteral:
		r.literals = append(r.literals, n.Value.String())
		return r.wordConstant(n.Value.String())
	case *ast.TemplateLiteral:
		for i, element := range n.Elements {
			r.literals = append(r.literals, element.Parsed.String())
			if i < len(n.Expressions) {
				r.gap(n.Expressions[i], element.Parsed.String(), n.Elements[i+1].Parsed.String())
			}
		}
		return r.wordConstant(syntax.LiteralText(n))
	case *ast.ArrayLiteral:
		return r.array(n)
	case *ast.ObjectLiteral:
		return r.object(n)
	}
	r.children(expression)
	return &value{}
}

func (r *reader) gap(n ast.Expression, before, after string) *value {
	v := r.expression(n)
	v.kinds |= Shown
	r.noteGap(n, v, before, after)
	return v
}

func (r *reader) noteGap(n ast.Expression, v *value, before, after string) {
	r.gaps = append(r.gaps, Gap{r.operand(n, v), r.position(n.Idx0()), before, after})
}

func (r *reader) array(n *ast.ArrayLiteral) *value {
	var words []string
	for _, element := range n.Value {
		words = append(words, syntax.LiteralText(element))
	}
	list := r.wordConstant(words...)
	for _, element := range n.Value {
		r.addItem(list, element)
	}
	return list
}

func (r *reader) addItem(list *value, n ast.Expression) {
	if spread, ok := n.(*ast.SpreadElement); ok {
		r.operandAt(spread.Expression, spread.Expression.Idx0()).item().storeIn(list, item)
	} else {
		r.expression(n).storeIn(list, item)
	}
}

func (r *reader) object(n *ast.ObjectLiteral) *value {
	var keys []string
	for _, property := range n.Value {
		if keyed, ok := property.(*ast.PropertyKeyed); ok {
			keys = append(keys, syntax.LiteralText(keyed.Key))
		}
	}
	object := r.wordConstant(keys...)
	for _, property := range n.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			r.expression(&p.Name).storeIn(object, p.Name.Name.String())
		case *ast.PropertyKeyed:
			r.expression(p.Value).storeIn(object, syntax.LiteralText(p.Key))
			if spellsNull(p.Value) {
				r.nullable = append(r.nullable, syntax.LiteralText(p.Key))
			} else if copied, ok := syntax.Bare(p.Value).(*ast.DotExpression); ok {
				name := copied.Identifier.Name.String()
				r.renamed[name] = append(r.renamed[name], syntax.LiteralText(p.Key))
			}
		case *ast.SpreadElement:
			r.expression(p.Expression).flowTo(object)
		}
	}
	return object
}

func spellsNull(expression ast.Expression) bool {
	switch n := expression.(type) {
	case *ast.NullLiteral:
		return true
	case *ast.BinaryExpression:
		return spellsNull(n.Right)
	case *ast.ConditionalExpression:
		return spellsNull(n.Consequent) || spellsNull(n.Alternate)
	}
	return false
}

func (r *reader) index(n *ast.BracketExpression) *value {
	container := r.operandAt(n.Left, n.LeftBracket, n.Member.Idx0())
	if name := syntax.LiteralText(n.Member); name != "" {
		return r.read(container, name)
	}
	if _, fixed := n.Member.(*ast.NumberLiteral); fixed {
		container.kinds |= Sequence
		container.field(item).kinds |= Picked
		return container.field(item)
	}
	container.members = append(container.members, copyOf(r.expression(n.Member), Key))
	result := r.from(FromLookup)
	container.field(item).flowTo(result)
	return result
}

func (r *reader) assignment(n *ast.AssignExpression) *value {
	if n.Operator == token.PLUS {
		r.expression(n.Left)
		return r.gap(n.Right, "", "")
	}
	v := r.operandAt(n.Right, n.Left.Idx0())
	r.assign(n.Left, v)
	return v
}

func isOrdering(operator token.Token) bool {
	return slices.Contains([]token.Token{token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL}, operator)
}

func (r *reader) binary(n *ast.BinaryExpression) *value {
	switch n.Operator {
	case token.LOGICAL_OR, token.COALESCE:
		return r.withDefault(r.expression(n.Left), n.Right)
	case token.LOGICAL_AND:
		r.test(n.Left)
		return r.expression(n.Right)
	case token.PLUS:
		return r.sum(n)
	case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		if typeOf, ok := n.Left.(*ast.UnaryExpression); ok && typeOf.Operator == token.TYPEOF {
			r.expression(typeOf.Operand).kinds |= map[string]Kinds{"string": Text, "number": Number, "boolean": Boolean}[syntax.LiteralText(n.Right)]
			break
		}
		r.compare(r.expression(n.Left), r.expression(n.Right))
	case token.IN, token.INSTANCEOF:
		r.compare(r.expression(n.Left), r.expression(n.Right))
	default:
		left, right := r.expression(n.Left), r.expression(n.Right)
		left.kinds, right.kinds = left.kinds|Number, right.kinds|Number
		if isOrdering(n.Operator) {
			r.compare(left, right)
		}
	}
	return &value{}
}

// sum reads a chain of +. A term beside a string is known to be shown; any other may be a number.
func (r *reader) sum(n *ast.BinaryExpression) *value {
	var terms []ast.Expression
	var rest ast.Expression = n
	for plus, ok := n, true; ok && plus.Operator == token.PLUS; plus, ok = rest.(*ast.BinaryExpression) {
		terms, rest = append(terms, plus.Right), plus.Left
	}
	terms = slices.Concat([]ast.Expression{nil}, terms, []ast.Expression{rest, nil})
	slices.Reverse(terms)
	for i := 1; i < len(terms)-1; i++ {
		before, after := syntax.LiteralText(terms[i-1]), syntax.LiteralText(terms[i+1])
		switch {
		case literalKind(terms[i]) != 0:
			r.expression(terms[i])
		case before+after == "":
			r.noteGap(terms[i], r.expression(terms[i]), "", "")
		default:
			r.gap(terms[i], before, after)
		}
	}
	return &value{}
}

// withDefault returns a value that is either v or what stands in for it. A literal there tells the kind of v.
func (r *reader) withDefault(v *value, fallback ast.Expression) *value {
	if fallback == nil {
		return v
	}
	either := &value{kinds: literalKind(fallback), fallback: isDefault(fallback)}
	v.flowTo(either)
	r.expression(fallback).flowTo(either)
	return either
}

func literalKind(n ast.Expression) Kinds {
	switch n.(type) {
	case *ast.StringLiteral, *ast.TemplateLiteral:
		return Text
	case *ast.NumberLiteral:
		return Number
	case *ast.BooleanLiteral:
		return Boolean
	case *ast.ArrayLiteral:
		return List
	case *ast.ObjectLiteral:
		return Object
	}
	return 0
}

// isDefault tells a value that the script can work with from one that only marks that nothing was given.
func isDefault(fallback ast.Expression) bool {
	switch n := fallback.(type) {
	case *ast.StringLiteral:
		return n.Value != ""
	case *ast.ArrayLiteral:
		return len(n.Value) > 0
	case *ast.ObjectLiteral:
		return len(n.Value) > 0
	}
	return literalKind(fallback) != 0
}

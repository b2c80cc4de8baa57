package usage

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

func (r *reader) arguments(list []ast.Expression) []*value {
	// Two more than are given, so that a built-in can take its first arguments without counting them.
	values := make([]*value, 0, len(list)+2)
	for _, n := range list {
		if spread, ok := n.(*ast.SpreadElement); ok {
			values = append(values, r.operandAt(spread.Expression, spread.Expression.Idx0()).item())
		} else {
			values = append(values, r.expression(n))
		}
	}
	return append(values, &value{}, &value{})
}

// invoke notes a call of a value, and returns its result.
func invoke(callee *value, arguments ...*value) *value {
	result := &value{}
	callee.calls = append(callee.calls, call{arguments, result})
	return result
}

func listOf(items ...*value) *value {
	list := &value{}
	for _, v := range items {
		v.storeIn(list, item)
	}
	return list
}

// copyOf returns a value that v flows to, and notes that v is of a kind.
func copyOf(v *value, kind Kinds) *value {
	result := &value{}
	v.kinds |= kind
	v.flowTo(result)
	return result
}

func (r *reader) construct(n *ast.NewExpression) *value {
	arguments := r.arguments(n.ArgumentList)
	if syntax.LastName(n.Callee) == "Set" {
		return copyOf(arguments[0], List)
	}
	return &value{}
}

func (r *reader) call(n *ast.CallExpression) *value {
	readsBefore := len(r.fieldValues)
	arguments, name := r.arguments(n.ArgumentList), syntax.LastName(n.Callee)
	readsAfter := len(r.fieldValues)
	member, isMethod := syntax.Bare(n.Callee).(*ast.DotExpression)
	if isMethod {
		name = syntax.LastName(member.Left) + "." + name
	}
	if result := r.global(name, n, arguments); result != nil {
		if len(n.ArgumentList) > 0 {
			r.operands[r.position(n.LeftParenthesis)] = r.operand(n.ArgumentList[0], arguments[0])
		}
		return result
	}
	if !isMethod {
		return invoke(r.operandAt(n.Callee, n.LeftParenthesis), arguments...)
	}
	receiver, method := r.receiver(member, n.LeftParenthesis), member.Identifier.Name.String()
	switch method {
	case "join":
		r.noteGap(n, receiver.item(), "", "")
	case "find", "findLast":
		for _, read := range r.fieldValues[readsBefore:readsAfter] {
			read.kinds |= Sought
		}
	}
	if result := r.listMethod(receiver, method, arguments); result != nil {
		return result
	}
	if method == "split" && len(n.ArgumentList) > 0 {
		receiver.separator = syntax.LiteralText(n.ArgumentList[0])
	}
	if result := r.textMethod(receiver, method, arguments); result != nil {
		return result
	}
	return invoke(receiver.field(method), arguments...)
}

// global returns the result of a function of the language or of Claude Code, and nil for any other.
func (r *reader) global(name string, n *ast.CallExpression, arguments []*value) *value {
	first := arguments[0]
	switch name {
	case "agent", "globalThis.agent":
		at := r.position(n.LeftParenthesis)
		first.kinds |= Shown
		if len(n.ArgumentList) > 0 && isReference(n.ArgumentList[0]) {
			r.noteGap(n.ArgumentList[0], first, "", "")
		}
		r.answers[at], r.agents = &value{}, append(r.agents, at)
		return r.answers[at]
	case "workflow":
		return r.from(FromChild)
	case "parallel":
		return listOf(invoke(first.item()))
	case "pipeline":
		previous := first.item()
		for _, stage := range arguments[1:max(len(n.ArgumentList), 1)] {
			previous = invoke(stage, previous, first.item())
		}
		return listOf(previous)
	case "JSON.parse":
		if first.parsed == nil {
			first.parsed = r.from(FromText)
		}
		return first.parsed
	case "Promise.all", "Array.isArray":
		return copyOf(first, List)
	case "Array.from":
		return listOf(first.field(item), invoke(arguments[1], first.field(item)))
	case "Promise.resolve", "Object.freeze", "String":
		return copyOf(first, 0)
	case "Object.assign":
		for _, source := range arguments[1:] {
			source.flowTo(first)
		}
		return first
	case "Object.keys", "Object.values", "Object.entries":
		first.kinds |= Object
		return &value{}
	case "Number", "parseInt", "parseFloat", "Number.parseInt", "Number.parseFloat", "Number.isInteger", "Number.isFinite",
		"Math.min", "Math.max", "Math.floor", "Math.ceil", "Math.round":
		result := &value{}
		for _, argument := range arguments {
			copyOf(argument, Number).flowTo(result)
		}
		return result
	}
	return nil
}

// isReference tells whether an expression only passes on a value that was made elsewhere.
func isReference(n ast.Expression) bool {
	switch syntax.Bare(n).(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression, *ast.CallExpression:
		return true
	}
	return false
}

// listMethod returns the result of a method of lists, maps or promises, and nil for any other.
func (r *reader) listMethod(list *value, method string, arguments []*value) *value {
	first := arguments[0]
	switch method {
	case "map":
		return listOf(invoke(first, list.item()))
	case "flatMap":
		mapped := invoke(first, list.item())
		return listOf(mapped.field(item))
	case "filter", "forEach", "some", "every", "findIndex":
		invoke(first, list.item()).kinds |= Tested
		if method == "filter" {
			return copyOf(list, List)
		}
	case "sort", "toSorted", "reverse", "toReversed":
		invoke(first, list.item(), list.item())
		return copyOf(list, List)
	case "reduce":
		return invoke(first, arguments[1], list.item())
	case "find", "findLast", "get":
		found := r.from(FromLookup)
		if method == "get" {
			first.kinds |= Key
		} else {
			invoke(first, list.item())
		}
		list.field(item).flowTo(found)
		return found
	case "pop", "shift", "at":
		return list.item()
	case "flat":
		return listOf(list.item(), list.item().field(item))
	case "concat":
		return listOf(list.item(), first.field(item))
	case "push", "unshift", "add", "set":
		for _, argument := range arguments {
			argument.storeIn(list, item)
		}
	case "join":
		list.item().kinds |= Shown
	case "entries", "values", "keys":
		return listOf(listOf(list.item()))
	case "then":
		return invoke(first, list)
	case "catch", "finally":
		return copyOf(list, 0)
	default:
		return nil
	}
	return &value{}
}

var tidyMethods = strings.Fields(`trim trimStart trimEnd toLowerCase toUpperCase substring substr replace replaceAll normalize
	padStart padEnd charAt localeCompare`)

// textMethod returns the result of a method of texts or regular expressions, and nil for any other.
func (r *reader) textMethod(text *value, method string, arguments []*value) *value {
	first := arguments[0]
	switch method {
	case "slice":
		return copyOf(text, Sequence)
	case "toString":
		return copyOf(text, 0)
	case "toFixed":
		text.kinds |= Number
	case "includes", "indexOf", "lastIndexOf", "has":
		text.kinds |= Sequence
		r.compare(text, first)
	case "startsWith", "endsWith", "search":
		text.kinds |= Text
		first.members = append(first.members, text)
	case "test":
		text.members = append(text.members, copyOf(first, Text))
	case "exec":
		return r.pieces(first, text)
	case "match", "matchAll":
		return r.pieces(text, first)
	case "split":
		return r.pieces(text, &value{})
	default:
		if slices.Contains(tidyMethods, method) {
			return copyOf(text, Text)
		}
		return nil
	}
	return &value{}
}

// pieces returns the list that a pattern cuts out of a text. What is done to a piece counts as done to the text.
func (r *reader) pieces(text, pattern *value) *value {
	list, matched := r.from(FromText), copyOf(text, Text)
	matched.storeIn(list, item)
	pattern.members = append(pattern.members, matched)
	return list
}

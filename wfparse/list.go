package wfparse

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
)

// listMethod traces an array method on anything that may be an array. It returns nil for any other method.
func (t *tracer) listMethod(receiver value, name string, args []value, site ast.Expression) value {
	first := argument(args, 0)
	_, isList := receiver.(*list)
	switch name {
	case "map", "forEach":
		return t.mapList(receiver, first, site)
	case "flatMap":
		return t.flatten(t.mapList(receiver, first, site))
	case "flat":
		return t.flatten(receiver)
	case "filter":
		return t.filter(receiver, first, site)
	case "find", "findLast":
		t.mapList(receiver, first, site)
		return union(t.element(receiver), undefined{})
	case "some", "every", "findIndex", "findLastIndex":
		t.mapList(receiver, first, site)
		return anything
	case "sort", "toSorted", "reverse", "toReversed":
		t.callBack(first, site, anything, anything)
		if holdsWork(receiver, 2) {
			return &list{name: nameOf(receiver), items: t.itemsOf(receiver), loose: true, made: t.region}
		}
		return t.derive(receiver, []item{{value: t.element(receiver), many: fanOver(receiver)}})
	case "reduce", "reduceRight":
		return t.reduce(receiver, first, argument(args, 1), site)
	case "push", "unshift", "add":
		for _, option := range optionsOf(receiver) {
			if l, ok := option.(*list); ok {
				t.push(l, item{value: first, optional: true})
			}
		}
		return anything
	}
	if !isList && (mayBeText(receiver) || !holdsWork(receiver, 2)) {
		return nil
	}
	items := t.itemsOf(receiver)
	switch name {
	case "pop", "shift", "at", "splice":
		if l, ok := receiver.(*list); ok && name != "at" {
			t.push(l)
			if name != "splice" && t.isLimiterQueue(l) {
				// The queue of a limiter holds the job that was just put in, and is then empty again.
				job := l.items[0].value
				l.items, t.frame().dequeued = nil, len(t.nodes)
				return job
			}
		}
		if name != "splice" {
			return union(t.element(receiver), anything)
		}
		fallthrough
	case "slice":
		return t.derive(receiver, []item{{value: t.element(receiver), many: &fan{over: nameOf(receiver)}}})
	case "values":
		return receiver
	case "keys", "fill":
		return t.derive(receiver, []item{{value: union(first, anything), many: fanOver(receiver)}})
	case "entries":
		pair := t.newList(item{value: anything}, item{value: t.element(receiver)})
		return t.derive(receiver, []item{{value: pair, many: fanOver(receiver)}})
	case "concat":
		for _, v := range args {
			items = append(items, t.flatItems(item{value: v})...)
		}
		return t.derive(receiver, items)
	case "join":
		return joinItems(items, first, nameOf(receiver))
	}
	return nil
}

// isLimiterQueue tells whether l is a queue of jobs that began empty, and that a helper with no parameters takes from.
func (t *tracer) isLimiterQueue(l *list) bool {
	f := t.frame().function
	return len(l.items) == 1 && l.queue && holdsWork(l, 2) && f != nil && len(f.parameters.List) == 0
}

func fanOver(source value) *fan {
	f := &fan{over: nameOf(source)}
	if l, ok := source.(*list); ok {
		f.count = l.size()
		f.numbered = len(l.items) == 1 && l.items[0].many != nil && l.items[0].many.numbered
	}
	return f
}

// mapList traces a callback over a list: once for all elements, or once for each when they are jobs of their own.
func (t *tracer) mapList(source, callback value, site ast.Expression) *list {
	items := []item{{value: t.element(source), many: fanOver(source)}}
	if holdsWork(source, 2) {
		items = t.itemsOf(source)
	}
	for i := range items {
		it := &items[i]
		t.forItem(*it, func() { it.value = t.callBack(callback, site, it.value, &unknown{}, source) })
	}
	return t.derive(source, items)
}

// forItem traces the work for one item, which fans out when the item stands for many.
func (t *tracer) forItem(it item, trace func()) {
	if it.many == nil {
		trace()
		return
	}
	nodes, phases := len(t.nodes), len(t.phaseCalls)
	t.enter(&region{fan: it.many})
	trace()
	t.leave()
	t.markItemWork(nodes)
	t.blurPhases(nodes, phases, true)
}

func (t *tracer) filter(source, callback value, site ast.Expression) value {
	byTruth := callback == builtin("Boolean")
	if !byTruth {
		t.mapList(source, callback, site)
	}
	var kept []item
	for _, it := range t.itemsOf(source) {
		truth, known := truthOf(it.value)
		if byTruth && known && !truth {
			continue
		}
		it.optional = it.optional || !byTruth || !known
		if it.optional && it.many != nil {
			it.many = &fan{over: it.many.over}
		}
		kept = append(kept, it)
	}
	return t.derive(source, kept)
}

func (t *tracer) flatten(source value) *list {
	var items []item
	for _, it := range t.itemsOf(source) {
		items = append(items, t.flatItems(it)...)
	}
	return t.derive(source, items)
}

// flatItems returns the elements of an item that is a list, and any other item itself.
func (t *tracer) flatItems(outer item) []item {
	if !slices.ContainsFunc(optionsOf(outer.value), func(v value) bool { return typeOf(v) == anything || isList(v) }) {
		return []item{outer}
	}
	items := t.itemsOf(outer.value)
	if slices.ContainsFunc(optionsOf(outer.value), func(v value) bool { return holdsWork(v, 0) }) {
		items = append(items, outer)
	}
	for i := range items {
		inner := &items[i]
		inner.optional = inner.optional || outer.optional
		if outer.many != nil && inner.many != nil {
			inner.many = &fan{over: cmp.Or(inner.many.over, outer.many.over), count: min(outer.many.count*inner.many.count, maxNodes+1)}
		} else if outer.many != nil {
			inner.many = outer.many
		}
	}
	return items
}

func isList(v value) bool {
	_, ok := v.(*list)
	return ok
}

// reduce is a loop over the list. Scripts use it to chain promises, one after the other.
func (t *tracer) reduce(source, callback, initial value, site ast.Expression) value {
	var result value = anything
	_, chains := initial.(*promise)
	t.walkList(source, loopSyntax{at: parenthesis(site)}, func(element value, _ *target) {
		result = t.callBack(callback, site, union(initial, anything), element, anything, source)
		if chains {
			result = t.promiseOf(t.await(result))
		}
	})
	if holdsWork(result, 2) {
		return result
	}
	return anything
}

func joinItems(items []item, separator value, name string) value {
	if separator == (undefined{}) {
		separator = ","
	}
	text := value("")
	sure := false
	for _, it := range items {
		switch {
		case it.optional || it.many != nil:
			text, sure = join(text, &unknown{name: name}), false
		case sure:
			text = join(text, separator)
			fallthrough
		default:
			part := it.value
			if isNullish(part) {
				part = ""
			}
			text, sure = join(text, part), true
		}
	}
	return text
}

package trace

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// listMethod traces an array method on anything that may be an array. It returns nil for any other method.
func (t *tracer) listMethod(receiver value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	first := value.Argument(args, 0)
	_, isList := receiver.(*value.List)
	switch name {
	case "map", "forEach":
		return t.mapList(receiver, first, site)
	case "flatMap":
		return t.memory.Flatten(t.mapList(receiver, first, site))
	case "flat":
		return t.memory.Flatten(receiver)
	case "filter":
		return t.filter(receiver, first, site)
	case "find", "findLast":
		t.mapList(receiver, first, site)
		return value.Union(t.memory.Element(receiver), value.Undefined{})
	case "some", "every", "findIndex", "findLastIndex":
		t.mapList(receiver, first, site)
		return value.Anything
	case "sort", "toSorted", "reverse", "toReversed":
		t.callBack(first, site, value.Anything, value.Anything)
		if value.HoldsCode(receiver, 2) {
			return &value.List{Name: value.NameOf(receiver), Items: t.memory.ItemsOf(receiver), Mutated: true, MadeIn: t.memory.Region}
		}
		return t.memory.Derive(receiver, []value.Item{{Value: t.memory.Element(receiver), Many: value.FanOutOver(receiver)}})
	case "reduce", "reduceRight":
		return t.reduce(receiver, first, value.Argument(args, 1), site)
	case "push", "unshift", "add":
		for _, option := range value.OptionsOf(receiver) {
			if l, ok := option.(*value.List); ok {
				t.memory.Push(l, value.Item{Value: first, Optional: true})
			}
		}
		return value.Anything
	}
	if !isList && (value.MayBeText(receiver) || !value.HoldsCode(receiver, 2)) {
		return nil
	}
	items := t.memory.ItemsOf(receiver)
	switch name {
	case "pop", "shift", "at", "splice":
		if l, ok := receiver.(*value.List); ok && name != "at" {
			t.memory.Push(l)
			if name != "splice" && t.isLimiterQueue(l) {
				// The queue of a limiter holds the job that was just put in, and is then empty again.
				job := l.Items[0].Value
				l.Items, t.stack.current().dequeued = nil, len(t.flow.Nodes)
				return job
			}
		}
		if name != "splice" {
			return value.Union(t.memory.Element(receiver), value.Anything)
		}
		fallthrough
	case "slice":
		return t.memory.Derive(receiver, []value.Item{{Value: t.memory.Element(receiver), Many: &value.FanOut{Over: value.NameOf(receiver)}}})
	case "values":
		return receiver
	case "keys", "fill":
		return t.memory.Derive(receiver, []value.Item{{Value: value.Union(first, value.Anything), Many: value.FanOutOver(receiver)}})
	case "entries":
		pair := t.memory.NewList(value.Item{Value: value.Anything}, value.Item{Value: t.memory.Element(receiver)})
		return t.memory.Derive(receiver, []value.Item{{Value: pair, Many: value.FanOutOver(receiver)}})
	case "concat":
		for _, v := range args {
			items = append(items, t.memory.FlatItems(value.Item{Value: v})...)
		}
		return t.memory.Derive(receiver, items)
	case "join":
		return value.JoinItems(items, first, value.NameOf(receiver))
	}
	return nil
}

// isLimiterQueue recognises the queue of a concurrency limiter: a list that was empty until one job was pushed to it,
// and that a function with no parameters takes from.
func (t *tracer) isLimiterQueue(l *value.List) bool {
	f := t.stack.current().function
	return len(l.Items) == 1 && l.Queue && value.HoldsCode(l, 2) && f != nil && len(f.Parameters.List) == 0
}

// mapList traces a callback over a list: once for all elements, or once for each when they are jobs of their own.
func (t *tracer) mapList(source, callback value.Value, site ast.Expression) *value.List {
	items := []value.Item{{Value: t.memory.Element(source), Many: value.FanOutOver(source)}}
	if value.HoldsCode(source, 2) {
		items = t.memory.ItemsOf(source)
	}
	for i := range items {
		it := &items[i]
		t.forItem(*it, func() { it.Value = t.callBack(callback, site, it.Value, &value.Unknown{}, source) })
	}
	return t.memory.Derive(source, items)
}

// forItem traces the work for one item, which fans out when the item stands for many.
func (t *tracer) forItem(it value.Item, trace func()) {
	if it.Many == nil {
		trace()
		return
	}
	nodes, phases := len(t.flow.Nodes), t.phases.count()
	t.memory.Enter(&value.Region{FanOut: it.Many})
	trace()
	t.memory.Leave()
	t.flow.MarkPerItem(nodes)
	t.phases.widen(nodes, phases, true)
}

func (t *tracer) filter(source, callback value.Value, site ast.Expression) value.Value {
	byTruth := callback == value.Builtin("Boolean")
	if !byTruth {
		t.mapList(source, callback, site)
	}
	var kept []value.Item
	for _, it := range t.memory.ItemsOf(source) {
		truth, known := value.TruthOf(it.Value)
		if byTruth && known && !truth {
			continue
		}
		it.Optional = it.Optional || !byTruth || !known
		if it.Optional && it.Many != nil {
			it.Many = &value.FanOut{Over: it.Many.Over}
		}
		kept = append(kept, it)
	}
	return t.memory.Derive(source, kept)
}

// reduce is a loop over the list. Scripts use it to chain promises, one after the other.
func (t *tracer) reduce(source, callback, initial value.Value, site ast.Expression) value.Value {
	var result value.Value = value.Anything
	_, chains := initial.(*value.Promise)
	t.listLoop(source, loopSyntax{at: parenthesis(site)}, func(element value.Value, _ *jumpTarget) {
		result = t.callBack(callback, site, value.Union(initial, value.Anything), element, value.Anything, source)
		if chains {
			result = t.jobs.promiseOf(t.jobs.await(result))
		}
	})
	if value.HoldsCode(result, 2) {
		return result
	}
	return value.Anything
}

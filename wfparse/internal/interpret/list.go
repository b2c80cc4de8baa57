package interpret

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// listMethod interprets an array method on anything that may be an array. It returns nil for any other method.
func (ip *interpreter) listMethod(receiver value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	first := value.Argument(args, 0)
	_, isList := receiver.(*value.List)
	switch name {
	case "map", "forEach":
		return ip.mapList(receiver, first, site)
	case "flatMap":
		return ip.memory.Flatten(ip.mapList(receiver, first, site))
	case "flat":
		return ip.memory.Flatten(receiver)
	case "filter":
		return ip.filter(receiver, first, site)
	case "find", "findLast":
		ip.mapList(receiver, first, site)
		return value.Union(ip.memory.Element(receiver), value.Undefined{})
	case "some", "every", "findIndex", "findLastIndex":
		ip.mapList(receiver, first, site)
		return value.Anything
	case "sort", "toSorted", "reverse", "toReversed":
		ip.callBack(first, site, value.Anything, value.Anything)
		if value.HoldsCode(receiver, 2) {
			return &value.List{Name: value.NameOf(receiver), Items: ip.memory.ItemsOf(receiver), Mutated: true, MadeIn: ip.memory.Region}
		}
		return ip.memory.Derive(receiver, []value.Item{{Value: ip.memory.Element(receiver), Many: value.FanOutOver(receiver)}})
	case "reduce", "reduceRight":
		return ip.reduce(receiver, first, value.Argument(args, 1), site)
	case "push", "unshift", "add":
		for _, option := range value.OptionsOf(receiver) {
			if l, ok := option.(*value.List); ok {
				ip.memory.Push(l, value.Item{Value: first, Optional: true})
			}
		}
		return value.Anything
	}
	if !isList && (value.MayBeText(receiver) || !value.HoldsCode(receiver, 2)) {
		return nil
	}
	items := ip.memory.ItemsOf(receiver)
	switch name {
	case "pop", "shift", "at", "splice":
		if l, ok := receiver.(*value.List); ok && name != "at" {
			ip.memory.Push(l)
			if name != "splice" && ip.isLimiterQueue(l) {
				// The queue of a limiter holds the job that was just put in, and is then empty again.
				job := l.Items[0].Value
				l.Items, ip.stack.current().dequeued = nil, len(ip.flow.Nodes)
				return job
			}
		}
		if name != "splice" {
			return value.Union(ip.memory.Element(receiver), value.Anything)
		}
		fallthrough
	case "slice":
		return ip.memory.Derive(receiver, []value.Item{{Value: ip.memory.Element(receiver), Many: &value.FanOut{Over: value.NameOf(receiver)}}})
	case "values":
		return receiver
	case "keys", "fill":
		return ip.memory.Derive(receiver, []value.Item{{Value: value.Union(first, value.Anything), Many: value.FanOutOver(receiver)}})
	case "entries":
		pair := ip.memory.NewList(value.Item{Value: value.Anything}, value.Item{Value: ip.memory.Element(receiver)})
		return ip.memory.Derive(receiver, []value.Item{{Value: pair, Many: value.FanOutOver(receiver)}})
	case "concat":
		for _, v := range args {
			items = append(items, ip.memory.FlatItems(value.Item{Value: v})...)
		}
		return ip.memory.Derive(receiver, items)
	case "join":
		return value.JoinItems(items, first, value.NameOf(receiver))
	}
	return nil
}

// isLimiterQueue recognises the queue of a concurrency limiter: a list that was empty until one job was pushed to it,
// and that a function with no parameters takes from.
func (ip *interpreter) isLimiterQueue(l *value.List) bool {
	f := ip.stack.current().function
	return len(l.Items) == 1 && l.Queue && value.HoldsCode(l, 2) && f != nil && len(f.Parameters.List) == 0
}

// mapList interprets a callback over a list: once for all elements, or once for each when they are jobs of their own.
func (ip *interpreter) mapList(source, callback value.Value, site ast.Expression) *value.List {
	items := []value.Item{{Value: ip.memory.Element(source), Many: value.FanOutOver(source)}}
	if value.HoldsCode(source, 2) {
		items = ip.memory.ItemsOf(source)
	}
	for i := range items {
		it := &items[i]
		ip.forItem(*it, func() { it.Value = ip.callBack(callback, site, it.Value, &value.Unknown{}, source) })
	}
	return ip.memory.Derive(source, items)
}

// forItem interprets the work for one item, which fans out when the item stands for many.
func (ip *interpreter) forItem(it value.Item, interpret func()) {
	if it.Many == nil {
		interpret()
		return
	}
	nodes, phases := len(ip.flow.Nodes), ip.phases.count()
	ip.memory.Enter(&value.Region{FanOut: it.Many})
	interpret()
	ip.memory.Leave()
	ip.flow.MarkPerItem(nodes)
	ip.phases.widen(nodes, phases, true)
}

func (ip *interpreter) filter(source, callback value.Value, site ast.Expression) value.Value {
	byTruth := callback == value.Builtin("Boolean")
	if !byTruth {
		ip.mapList(source, callback, site)
	}
	var kept []value.Item
	for _, it := range ip.memory.ItemsOf(source) {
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
	return ip.memory.Derive(source, kept)
}

// reduce is a loop over the list. Scripts use it to chain promises, one after the other.
func (ip *interpreter) reduce(source, callback, initial value.Value, site ast.Expression) value.Value {
	var result value.Value = value.Anything
	_, chains := initial.(*value.Promise)
	ip.listLoop(source, loopSyntax{at: parenthesis(site)}, func(element value.Value, _ *jumpTarget) {
		result = ip.callBack(callback, site, value.Union(initial, value.Anything), element, value.Anything, source)
		if chains {
			result = ip.jobs.promiseOf(ip.jobs.await(result))
		}
	})
	if value.HoldsCode(result, 2) {
		return result
	}
	return value.Anything
}

package memory

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// NewList returns a list that is made at the current point.
func (m *Memory) NewList(items ...value.Item) *value.List {
	return &value.List{Items: items, MadeIn: m.Region}
}

// Derive returns a new list that has the name of source.
func (m *Memory) Derive(source value.Value, items []value.Item) *value.List {
	return &value.List{Name: value.NameOf(source), Items: items, MadeIn: m.Region, Derived: true}
}

// ListOfLength returns a list of that many unknown elements.
func (m *Memory) ListOfLength(length value.Value) *value.List {
	n, _ := length.(float64)
	l := m.NewList(value.Item{Value: value.Anything, Many: &value.FanOut{Over: value.NameOf(length), Count: int(min(max(n, 0), 1e6)), Numbered: true}})
	l.Name = value.NameOf(length)
	return l
}

// ItemsOf returns the elements of anything that can be iterated.
func (m *Memory) ItemsOf(v value.Value) (items []value.Item) {
	options := value.OptionsOf(v)
	for _, option := range options {
		source, ok := option.(*value.List)
		if !ok {
			if !value.IsNullish(option) && option != false {
				items = append(items, value.Item{Value: value.Anything, Many: &value.FanOut{Over: value.NameOf(v)}})
			}
			continue
		}
		m.flow.Spend(len(source.Items))
		for _, it := range source.Items {
			if len(options) > 1 || source.Mutated {
				it.Optional, it.When = true, cmp.Or(it.When, source.When)
			}
			items = append(items, it)
		}
		if source.Mutated && !value.HoldsCode(source, 2) {
			items = append(items, value.Item{Value: value.Anything, Many: &value.FanOut{Over: source.Name}})
		}
	}
	return items
}

// Element returns a value that stands for any one element.
func (m *Memory) Element(v value.Value) (element value.Value) {
	for _, it := range m.ItemsOf(v) {
		element = value.Union(element, it.Value)
	}
	if element == nil {
		return value.Anything
	}
	if _, isList := element.(*value.List); isList {
		return element
	}
	// The variable that takes the element names it better than its source does.
	return value.Named(element, "")
}

// Push adds items to a list. Within a condition they are marked as optional, and within a loop or fan-out as many.
func (m *Memory) Push(l *value.List, items ...value.Item) {
	m.mutations++
	l.Mutated = true
	if len(items) > 0 {
		l.Queue = len(l.Items) == 0 && m.stack.InFunction()
	}
	for _, it := range items {
		for r := m.Region; r != nil && !r.Contains(l.MadeIn); r = r.Outer {
			switch {
			case r.IsSide:
				it.Optional, it.When = true, cmp.Or(it.When, r.When)
			case r.Loop != nil:
				it.Many = &value.FanOut{Over: r.Loop.Over}
			case r.FanOut != nil:
				it.Many = &value.FanOut{Over: r.FanOut.Over}
			}
		}
		l.Items = append(l.Items, it)
	}
}

// Flatten interprets list.flat().
func (m *Memory) Flatten(source value.Value) *value.List {
	var items []value.Item
	for _, it := range m.ItemsOf(source) {
		items = append(items, m.FlatItems(it)...)
	}
	return m.Derive(source, items)
}

// FlatItems returns the elements of an item that is a list, and any other item itself.
func (m *Memory) FlatItems(outer value.Item) []value.Item {
	if !slices.ContainsFunc(value.OptionsOf(outer.Value), func(v value.Value) bool { return value.TypeOf(v) == value.Anything || value.IsList(v) }) {
		return []value.Item{outer}
	}
	items := m.ItemsOf(outer.Value)
	if slices.ContainsFunc(value.OptionsOf(outer.Value), func(v value.Value) bool { return value.HoldsCode(v, 0) }) {
		items = append(items, outer)
	}
	for i := range items {
		inner := &items[i]
		inner.Optional = inner.Optional || outer.Optional
		if outer.Many != nil && inner.Many != nil {
			inner.Many = &value.FanOut{Over: cmp.Or(inner.Many.Over, outer.Many.Over), Count: min(outer.Many.Count*inner.Many.Count, flow.MaxNodes+1)}
		} else if outer.Many != nil {
			inner.Many = outer.Many
		}
	}
	return items
}

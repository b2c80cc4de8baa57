package memory

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// Member returns the property key of v.
func (m *Memory) Member(v value.Value, key string) value.Value {
	switch v := v.(type) {
	case *value.Object:
		if c := v.Find(key); c != nil {
			return m.read(c)
		} else if v.Rest != nil {
			return value.Named(value.Union(v.Rest, value.Anything), key)
		} else if m.Script.Assigned[key] && m.Region.Iteration.Outer != nil {
			return value.Union(value.Undefined{}, value.Overwritten)
		}
		return value.Undefined{}
	case *value.List:
		m.flow.Spend(len(v.Items) / 8)
		if i, ok := indexOf(key); ok && v.IsExact() && i < len(v.Items) {
			return v.Items[i].Value
		} else if ok {
			return value.Union(m.Element(v), value.Anything)
		} else if size := v.Size(); key == "length" && size > 0 {
			return float64(size)
		}
	case *value.Choice:
		m.flow.Spend(len(v.Options))
		members := value.MapOptions(v, func(option value.Value) value.Value { return m.Member(option, key) })
		if c, ok := members.(*value.Choice); ok && v.Origin.Cell != nil && v.Origin.Field == "" && !m.Script.Assigned[key] {
			return &value.Choice{Name: memberName(v.Name, key), Options: c.Options, Origin: flow.FlagRef{Cell: v.Origin.Cell, Field: key}}
		}
		return value.Named(members, memberName(v.Name, key))
	case *value.Unknown:
		if v == value.Overwritten {
			return v
		} else if v != value.Anything && len(v.Field) < value.ShortText {
			return &value.Unknown{Name: memberName(v.Name, key), Root: cmp.Or(v.Root, v), Field: strings.TrimPrefix(v.Field+"."+key, "."), Agent: v.Agent}
		}
	case value.Builtin:
		if v == "globalThis" {
			return value.Builtin(key)
		} else if !strings.Contains(string(v), ".") {
			return v + "." + value.Builtin(key)
		}
	case value.Null, value.Undefined:
		return value.Undefined{}
	}
	return &value.Unknown{Name: memberName(value.NameOf(v), key)}
}

// Index returns v[key].
func (m *Memory) Index(v, key value.Value) value.Value {
	if name, ok := value.ConstantText(key); ok {
		return m.Member(v, name)
	}
	return value.MapOptions(v, func(option value.Value) value.Value {
		switch option := option.(type) {
		case *value.Object:
			return value.Named(value.Union(m.anyProperty(option), value.Undefined{}), value.NameOf(key))
		case *value.List:
			return value.Union(m.Element(option), value.Undefined{})
		}
		return value.Anything
	})
}

// anyProperty returns the value of any one property. A function remembers its key, to caption the way to it.
func (m *Memory) anyProperty(o *value.Object) value.Value {
	m.flow.Spend(len(o.All))
	all := o.Rest
	for _, c := range o.All {
		v := m.read(c)
		if f, ok := v.(*value.Function); ok {
			keyed := *f
			keyed.When, v = &flow.Condition{Text: textutil.Collapse(c.Name)}, &keyed
		}
		all = value.Union(all, v)
	}
	return all
}

// Entries returns Object.keys, Object.values or Object.entries of v.
func (m *Memory) Entries(v value.Value, which string) value.Value {
	o, ok := v.(*value.Object)
	if !ok {
		return &value.Unknown{Name: value.NameOf(v)}
	}
	entry := func(key, v value.Value) value.Value {
		switch which {
		case "keys":
			return key
		case "values":
			return v
		}
		return m.NewList(value.Item{Value: key}, value.Item{Value: v})
	}
	m.flow.Spend(len(o.All))
	l := m.NewList()
	l.Name = o.Name
	for _, c := range o.All {
		l.Items = append(l.Items, value.Item{Value: entry(c.Name, m.read(c)), Optional: c.Version > 0})
	}
	if o.Rest != nil {
		l.Items = append(l.Items, value.Item{Value: entry(value.Anything, o.Rest), Many: &value.FanOut{Over: o.Name}})
	}
	return l
}

// Define adds a property to an object that is being made.
func (m *Memory) Define(o *value.Object, key, v value.Value) {
	name, known := value.ConstantText(key)
	if !known {
		m.flow.Spend(len(o.All))
		o.AddUnknownKey(v)
		return
	}
	if _, ok := v.(*value.Function); ok {
		m.Methods[name] = value.Union(m.Methods[name], v)
	}
	o.Put(name, m.ForgetShapeIfMutated(name, v), m.Region.Iteration)
}

// Spread copies the properties of source, as {...source} and Object.assign do.
func (m *Memory) Spread(into *value.Object, source value.Value) {
	options := value.OptionsOf(source)
	for _, option := range options {
		m.flow.Spend(len(into.All))
		from, ok := option.(*value.Object)
		if !ok || from.Rest != nil {
			if !value.IsConstant(option) {
				into.AddUnknownKey(value.Anything)
			}
			if !ok {
				continue
			}
			into.Rest = value.Union(into.Rest, from.Rest)
		}
		m.flow.Spend(len(from.All))
		for _, c := range from.All {
			v := m.read(c)
			if len(options) > 1 {
				v = value.Union(m.Member(into, c.Name), v)
			}
			into.Put(c.Name, v, m.Region.Iteration)
		}
	}
}

// Store interprets owner[key] = v.
func (m *Memory) Store(owner, key, v value.Value) {
	m.mutations++
	if name, ok := key.(string); ok && value.HoldsCode(v, 0) {
		m.Methods[name] = value.Union(m.Methods[name], v)
	}
	options := value.OptionsOf(owner)
	for _, option := range options {
		switch o := option.(type) {
		case *value.List:
			m.Push(o, value.Item{Value: v, Many: &value.FanOut{Over: o.Name}})
		case *value.Object:
			name, known := value.ConstantText(key)
			if !known {
				m.flow.Spend(len(o.All))
				o.AddUnknownKey(v)
				continue
			}
			c := o.Find(name)
			if c == nil {
				c = o.Put(name, m.Member(o, name), m.Region.Iteration)
			}
			if len(options) > 1 {
				m.Write(c, value.Union(c.Value, v))
			} else {
				m.Write(c, m.ForgetShapeIfMutated(name, v))
			}
		}
	}
}

// Assign interprets Object.assign.
func (m *Memory) Assign(target value.Value, sources []value.Value) value.Value {
	into, ok := target.(*value.Object)
	if !ok {
		return value.Anything
	}
	m.mutations++
	for _, source := range sources {
		copied := &value.Object{}
		m.Spread(copied, source)
		if copied.Rest != nil {
			into.AddUnknownKey(copied.Rest)
		}
		for _, c := range copied.All {
			if _, sure := source.(*value.Object); !sure {
				c.Value = value.Union(m.Member(into, c.Name), c.Value)
			}
			m.Store(into, c.Name, c.Value)
		}
	}
	return into
}

// indexOf reads a key as an index. Most keys are words, for which Atoi would allocate an error.
func indexOf(key string) (int, bool) {
	if key == "" || key[0] < '0' || key[0] > '9' {
		return 0, false
	}
	i, err := strconv.Atoi(key)
	return i, err == nil
}

// memberName picks the word of owner.key that makes the better caption: file for file.name, but path for file.path.
func memberName(owner, key string) string {
	switch key {
	case "id", "key", "name", "label", "title", "slug", "length", "0", "1":
		if len(owner) > 2 && owner != "args" {
			return owner
		}
	}
	if _, ok := indexOf(key); ok {
		return owner
	}
	return key
}

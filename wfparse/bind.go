package wfparse

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// bind gives v to a name, a property or a pattern. It declares in the scope into, or assigns when that is nil.
func (t *tracer) bind(target ast.Expression, v value, into *scope) {
	switch e := syntax.Bare(target).(type) {
	case *ast.Identifier:
		t.bindName(e.Name.String(), v, into)
	case *ast.AssignExpression:
		t.bind(e.Left, t.orDefault(v, e.Right), into)
	case *ast.DotExpression:
		t.store(t.eval(e.Left), e.Identifier.Name.String(), v)
	case *ast.PrivateDotExpression:
		t.store(t.eval(e.Left), syntax.PrivateName(&e.Identifier), v)
	case *ast.BracketExpression:
		t.store(t.eval(e.Left), t.eval(e.Member), v)
	case *ast.ArrayPattern:
		for i, element := range e.Elements {
			t.bind(element, t.member(v, strconv.Itoa(i)), into)
		}
		t.bind(e.Rest, t.newList(item{value: t.element(v), many: &fan{}}), into)
	case *ast.ObjectPattern:
		t.bindObject(e, v, into)
	}
}

func (t *tracer) bindName(name string, v value, into *scope) {
	// A parameter of a general helper says less than the name that the value came with.
	if isParameter := into != nil && into.parameters; !isParameter || nameOf(v) == "" {
		v = named(v, name)
	}
	if into != nil {
		t.declare(into, name, v)
	} else if c := t.scope.lookUp(name); c != nil {
		t.write(c, t.loosen(name, v))
	} else {
		t.declare(t.frames[0].scope, name, union(v, overwritten))
	}
}

func (t *tracer) bindObject(pattern *ast.ObjectPattern, v value, into *scope) {
	var taken []string
	for _, property := range pattern.Properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			taken = append(taken, p.Name.Name.String())
			t.bind(&p.Name, t.orDefault(t.member(v, p.Name.Name.String()), p.Initializer), into)
		case *ast.PropertyKeyed:
			taken = append(taken, syntax.LiteralText(p.Key))
			t.bind(p.Value, t.index(v, t.eval(p.Key)), into)
		}
	}
	if pattern.Rest != nil {
		all := &object{}
		t.spread(all, v)
		rest := &object{rest: all.rest}
		for _, c := range all.order {
			if t.spend(len(taken)); !slices.Contains(taken, c.name) {
				rest.put(c.name, c.value, c.turn)
			}
		}
		t.bind(pattern.Rest, rest, into)
	}
}

// orDefault applies the default of a parameter or a pattern.
func (t *tracer) orDefault(v value, fallback ast.Expression) value {
	if fallback == nil {
		return v
	}
	var result value
	missing := false
	for _, option := range optionsOf(v) {
		_, isUnknown := option.(*unknown)
		if missing = missing || isUnknown || option == (undefined{}); option != (undefined{}) {
			result = union(result, option)
		}
	}
	if !missing {
		return v
	}
	return union(result, t.eval(fallback))
}

// store traces owner[key] = v.
func (t *tracer) store(owner, key, v value) {
	t.mutations++
	if name, ok := key.(string); ok && holdsWork(v, 0) {
		t.methods[name] = union(t.methods[name], v)
	}
	options := optionsOf(owner)
	for _, option := range options {
		switch o := option.(type) {
		case *list:
			t.push(o, item{value: v, many: &fan{over: o.name}})
		case *object:
			name, known := constantText(key)
			if !known {
				t.spend(len(o.order))
				o.spill(v)
				continue
			}
			c := o.find(name)
			if c == nil {
				c = o.put(name, t.member(o, name), t.region.turn)
			}
			if len(options) > 1 {
				t.write(c, union(c.value, v))
			} else {
				t.write(c, t.loosen(name, v))
			}
		}
	}
}

// push adds items to a list, as often and as surely as the current code runs.
func (t *tracer) push(l *list, items ...item) {
	t.mutations++
	if l.loose = true; len(items) > 0 {
		l.queue = len(l.items) == 0 && t.frame().function != nil
	}
	for _, it := range items {
		for r := t.region; r != nil && !r.holds(l.made); r = r.outer {
			switch {
			case r.arm:
				it.optional, it.when = true, cmp.Or(it.when, r.when)
			case r.loop != nil:
				it.many = &fan{over: r.loop.over}
			case r.fan != nil:
				it.many = &fan{over: r.fan.over}
			}
		}
		l.items = append(l.items, it)
	}
}

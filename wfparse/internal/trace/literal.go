package trace

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (t *tracer) arrayLiteral(elements []ast.Expression) *value.List {
	l := t.memory.NewList()
	for _, e := range elements {
		if spread, ok := e.(*ast.SpreadElement); ok {
			source := t.eval(spread.Expression)
			l.Items = append(l.Items, t.memory.ItemsOf(source)...)
			if len(elements) == 1 {
				l.Name = value.NameOf(source)
			}
		} else {
			l.Items = append(l.Items, value.Item{Value: t.eval(e)})
		}
	}
	return l
}

func (t *tracer) objectLiteral(e *ast.ObjectLiteral) *value.Object {
	o := &value.Object{Cells: value.Cells{All: make([]*value.Cell, 0, len(e.Value))}}
	for _, property := range e.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			t.memory.Define(o, p.Name.Name.String(), t.eval(&p.Name))
		case *ast.PropertyKeyed:
			t.defineProperty(o, p.Kind, p.Key, p.Value)
		case *ast.SpreadElement:
			t.memory.Spread(o, t.eval(p.Expression))
		}
	}
	return o
}

func (t *tracer) defineProperty(o *value.Object, kind ast.PropertyKind, keySyntax, valueSyntax ast.Expression) {
	key, v := t.eval(keySyntax), t.eval(valueSyntax)
	if kind == ast.PropertyKindGet || kind == ast.PropertyKindSet {
		t.escapes.noteUnknownCall(finding.UnsupportedControlFlow, keySyntax.Idx0(), "an accessor runs wherever its property is used")
		v = value.Anything
	}
	t.memory.Define(o, key, v)
}

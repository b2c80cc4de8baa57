package interpret

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (ip *interpreter) arrayLiteral(elements []ast.Expression) *value.List {
	l := ip.memory.NewList()
	for _, e := range elements {
		if spread, ok := e.(*ast.SpreadElement); ok {
			source := ip.eval(spread.Expression)
			l.Items = append(l.Items, ip.memory.ItemsOf(source)...)
			if len(elements) == 1 {
				l.Name = value.NameOf(source)
			}
		} else {
			l.Items = append(l.Items, value.Item{Value: ip.eval(e)})
		}
	}
	return l
}

func (ip *interpreter) objectLiteral(e *ast.ObjectLiteral) *value.Object {
	o := &value.Object{Cells: value.Cells{All: make([]*value.Cell, 0, len(e.Value))}}
	for _, property := range e.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			ip.memory.Define(o, p.Name.Name.String(), ip.eval(&p.Name))
		case *ast.PropertyKeyed:
			ip.defineProperty(o, p.Kind, p.Key, p.Value)
		case *ast.SpreadElement:
			ip.memory.Spread(o, ip.eval(p.Expression))
		}
	}
	return o
}

func (ip *interpreter) defineProperty(o *value.Object, kind ast.PropertyKind, keySyntax, valueSyntax ast.Expression) {
	key, v := ip.eval(keySyntax), ip.eval(valueSyntax)
	if kind == ast.PropertyKindGet || kind == ast.PropertyKindSet {
		ip.escapes.noteUnknownCall(finding.UnsupportedControlFlow, keySyntax.Idx0(), "an accessor runs wherever its property is used")
		v = value.Anything
	}
	ip.memory.Define(o, key, v)
}

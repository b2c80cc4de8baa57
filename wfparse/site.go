package wfparse

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
)

// parenthesis returns the position by which a running script names a call.
func parenthesis(site ast.Expression) file.Idx {
	switch call := site.(type) {
	case *ast.CallExpression:
		return call.LeftParenthesis
	case *ast.NewExpression:
		return call.LeftParenthesis
	}
	return 0
}

// positionIn returns the line and column of a place in a script. Zero, which is no place, gives the zero position.
func (t *tracer) positionIn(s *script, at file.Idx) position {
	if at == 0 {
		return position{}
	}
	p := position{s != t.root, s.Line(at), s.Column(at)}
	// Counting the characters of a very long line takes time.
	t.spend(p.column / 256)
	return p
}

// siteOf returns the site of the last of the given calls, each of which is made by the one before.
func (t *tracer) siteOf(frames []*frame) *callSite {
	site := t.locator.top
	for _, f := range frames[1:] {
		site = site.enter(t.positionIn(f.caller, parenthesis(f.site)))
		if f.dequeued > 0 {
			site = t.locator.queued
		}
	}
	return site
}

// enter returns the site of a call that is made at a position, and adds it if it is new.
func (s *callSite) enter(at position) *callSite {
	if len(s.inner[at]) == 0 {
		s.link(at, &callSite{})
	}
	return s.inner[at][0]
}

func (s *callSite) link(at position, to *callSite) {
	if s.inner == nil {
		s.inner = map[position][]*callSite{}
	}
	s.inner[at] = appendNew(s.inner[at], to)
}

// fillLocator records what each call, ending and loop of the flow was drawn as.
func (d *drawing) fillLocator(l *Locator) {
	idOf := func(n *node) string {
		if drawn := d.nodes[d.standIn(n)]; drawn != nil {
			return drawn.ID
		}
		return ""
	}
	calls := map[*callSite]int{}
	for _, call := range d.callsSince(0) {
		calls[call.context]++
	}
	for _, n := range d.flow.nodes {
		if n.role == roleEnd {
			l.endings = append(l.endings, locatedEnding{idOf(n), n.end.context, n.end.at, n.end.topAt, n.end.returns})
		}
		if !n.hasSteps() {
			continue
		}
		u := use{node: idOf(n), wholeChild: n.role == roleWorkflow}
		if calls[n.call.context] > 1 && !u.wholeChild {
			u.labels, u.prompts = shapesOf(n.call.label, maxMessage), shapesOf(n.call.prompt, vizgraph.PromptBytes)
			if n.call.inherited < 0 && n.call.child == nil {
				u.phases = shapesOf(n.call.phase, maxMessage)
			}
		}
		n.call.context.uses = append(n.call.context.uses, u)
	}
	l.loops = map[loopOfNode][]string{}
	for traced, drawn := range d.loops {
		for _, n := range d.flow.nodes[traced.first:traced.last] {
			if !n.hasSteps() {
				continue
			}
			for _, at := range traced.positions {
				key := loopOfNode{idOf(n), at}
				l.loops[key] = appendNew(l.loops[key], drawn.ID)
			}
		}
	}
}

// shapesOf returns the shapes that a text can have, or nil if it may be left out.
func shapesOf(text value, room int) (shapes []textShape) {
	if slices.ContainsFunc(optionsOf(text), func(option value) bool { truth, known := truthOf(option); return known && !truth }) {
		return nil
	}
	for _, variant := range variants(text, room, maxVariants) {
		var shape textShape
		for _, literal := range variant.literals {
			shape = append(shape, withoutSpace(literal))
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

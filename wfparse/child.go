package wfparse

import (
	"cmp"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/vizgraph"
)

// workflow writes out a child workflow if its script can be found and drawn, and otherwise adds one node for it.
func (t *tracer) workflow(target, args value, site ast.Expression) value {
	var ref Ref
	if path := t.member(target, "scriptPath"); typeOf(target) == "object" && !isNullish(path) {
		ref.ScriptPath, target = wholeText(path), path
	} else {
		if typeOf(target) == "object" {
			target = t.member(target, "name")
		}
		ref.Name = wholeText(target)
	}
	s, why := t.resolve(ref)
	if s == nil {
		t.note(CodeUnresolvedWorkflow, place(site), "the child workflow is drawn as one node: "+why)
		call := &agentCall{label: target, child: cmp.Or(t.child, &child{name: ref.Name, at: place(site)}), inherited: -1}
		return t.start(roleWorkflow, call, site)
	}
	return t.spawn(nil, func() value {
		parent, phase := t.script, t.phase
		t.script, t.phase = s, &cell{value: undefined{}}
		t.child = &child{name: s.meta.Name, at: place(site), meta: s.meta, agents: t.agents}
		globals := &scope{}
		globals.put("args", named(args, "args"), t.region.turn)
		result := t.inFrame(&frame{site: site, caller: parent, scope: &scope{outer: globals}, agents: t.agents}, func() { t.statements(s.Body) })
		t.script, t.phase, t.child = parent, phase, nil
		return result
	})
}

// wholeText returns the text of v when all of it is known, and otherwise "".
func wholeText(v value) string {
	if text := outline(v, vizgraph.PromptBytes); len(text.holes) == 0 && typeOf(v) == "string" {
		return text.literals[0]
	}
	return ""
}

// resolve returns the script of a child, or why there is none.
func (t *tracer) resolve(ref Ref) (_ *script, why string) {
	switch {
	case t.child != nil:
		return nil, "a child cannot start another"
	case ref == Ref{}:
		return nil, "its name is not known before the run"
	}
	s, asked := t.children[ref]
	if !asked && t.options.Resolve != nil {
		if source, ok := t.options.Resolve(ref); ok {
			t.spend(len(source) / 8)
			// A child that cannot be drawn alone must not cost the parent its graph.
			if own, fatal := readScript(source); fatal == nil && draw(own, Options{}).Graph != nil {
				s = own
			}
		}
		t.children[ref] = s
	}
	return s, "its script was not found, or cannot be drawn"
}

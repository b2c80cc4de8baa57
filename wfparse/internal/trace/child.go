package trace

import (
	"cmp"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// workflow writes out a child workflow if its script can be found and drawn, and otherwise adds one node for it.
func (t *tracer) workflow(target, args value.Value, site ast.Expression) value.Value {
	var ref Ref
	if path := t.memory.Member(target, "scriptPath"); value.TypeOf(target) == "object" && !value.IsNullish(path) {
		ref.ScriptPath, target = value.WholeText(path), path
	} else {
		if value.TypeOf(target) == "object" {
			target = t.memory.Member(target, "name")
		}
		ref.Name = value.WholeText(target)
	}
	s, why := t.childScript(ref)
	if s == nil {
		t.findings.Note(finding.UnresolvedWorkflow, calleePosition(site), "the child workflow is drawn as one node: "+why)
		call := &flow.Call{Label: target, Child: cmp.Or(t.child, &flow.Child{Name: ref.Name, At: calleePosition(site)}), PhaseCallsBefore: -1}
		return t.addCall(flow.RoleWorkflow, call, site)
	}
	return t.jobs.spawn(nil, func() value.Value {
		parent, phase := t.memory.Script, t.phases.current
		t.memory.Script, t.phases.current = s, &value.Cell{Value: value.Undefined{}}
		t.setChild(&flow.Child{Name: s.Meta.Name, At: calleePosition(site), Meta: s.Meta, Agents: t.flow.Agents})
		globals := &value.Scope{}
		globals.Put("args", value.Named(args, "args"), t.memory.Region.Iteration)
		result := t.traceBody(&activeCall{site: site, caller: parent, scope: &value.Scope{Outer: globals}, agents: t.flow.Agents}, func() { t.statements(s.Body) })
		t.memory.Script, t.phases.current = parent, phase
		t.setChild(nil)
		return result
	})
}

// setChild records which child workflow the current code is in. Nil is the main script.
func (t *tracer) setChild(c *flow.Child) {
	t.child = c
	t.findings.child = c
	t.escapes.ignoring = c != nil
}

// childScript returns the script of a child, or why there is none.
func (t *tracer) childScript(ref Ref) (_ *script.Script, why string) {
	switch {
	case t.child != nil:
		return nil, "a child cannot start another"
	case ref == Ref{}:
		return nil, "its name is not known before the run"
	}
	if _, asked := t.children[ref]; !asked {
		s, bytesRead := t.resolve(ref)
		t.children[ref] = s
		t.flow.Spend(bytesRead / 8)
	}
	return t.children[ref], "its script was not found, or cannot be drawn"
}

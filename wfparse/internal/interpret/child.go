package interpret

import (
	"cmp"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// workflow writes out a child workflow if its script can be found and drawn, and otherwise adds one node for it.
func (ip *interpreter) workflow(target, args value.Value, site ast.Expression) value.Value {
	var ref Ref
	if path := ip.memory.Member(target, "scriptPath"); value.TypeOf(target) == "object" && !value.IsNullish(path) {
		ref.ScriptPath, target = value.WholeText(path), path
	} else {
		if value.TypeOf(target) == "object" {
			target = ip.memory.Member(target, "name")
		}
		ref.Name = value.WholeText(target)
	}
	s, why := ip.childScript(ref)
	if s == nil {
		ip.findings.Note(finding.UnresolvedWorkflow, calleePosition(site), "the child workflow is drawn as one node: "+why)
		child := &flow.Child{Name: ref.Name, At: calleePosition(site), Phase: ip.phases.current.Value}
		call := &flow.Call{Label: target, Child: cmp.Or(ip.child, child), PhaseCallsBefore: -1}
		return ip.addCall(flow.RoleWorkflow, call, site)
	}
	return ip.jobs.spawn(nil, func() value.Value {
		parent, phase := ip.memory.Script, ip.phases.current
		ip.memory.Script, ip.phases.current = s, &value.Cell{Value: value.Undefined{}}
		ip.setChild(&flow.Child{Name: s.Meta.Name, At: calleePosition(site), Meta: s.Meta, Phase: phase.Value, Agents: ip.flow.Agents})
		globals := &value.Scope{}
		globals.Put("args", value.Named(args, "args"), ip.memory.Region.Iteration)
		result := ip.functionBody(&activeCall{site: site, caller: parent, scope: &value.Scope{Outer: globals}, agents: ip.flow.Agents}, func() { ip.statements(s.Body) })
		ip.memory.Script, ip.phases.current = parent, phase
		ip.setChild(nil)
		return result
	})
}

// setChild records which child workflow the current code is in. Nil is the main script.
func (ip *interpreter) setChild(c *flow.Child) {
	ip.child = c
	ip.findings.child = c
	ip.escapes.ignoring = c != nil
}

// childScript returns the script of a child, or why there is none.
func (ip *interpreter) childScript(ref Ref) (_ *script.Script, why string) {
	switch {
	case ip.child != nil:
		return nil, "a child cannot start another"
	case ref == Ref{}:
		return nil, "its name is not known before the run"
	}
	if _, asked := ip.children[ref]; !asked {
		s, bytesRead := ip.resolve(ref)
		ip.children[ref] = s
		ip.flow.Spend(bytesRead / 8)
	}
	return ip.children[ref], "its script was not found, or cannot be drawn"
}

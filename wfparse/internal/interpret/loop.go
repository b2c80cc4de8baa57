package interpret

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

type loopSyntax struct {
	at           file.Idx
	test, update ast.Expression
	body         ast.Statement
	labels       []string
	testsLast    bool
}

func (ip *interpreter) newLoop(at file.Idx) *flow.Loop {
	return &flow.Loop{At: at, Positions: []flow.Position{ip.positionIn(ip.memory.Script, at)}, First: len(ip.flow.Nodes), Agents: ip.flow.Agents, InChild: ip.child != nil}
}

func (ip *interpreter) forStatement(s *ast.ForStatement, labels []string) {
	outer := ip.memory.Scope
	ip.memory.Scope = &value.Scope{Outer: outer}
	switch init := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		ip.eval(init.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		ip.bindings(init.List, ip.stack.current().scope)
	case *ast.ForLoopInitializerLexicalDecl:
		ip.bindings(init.LexicalDeclaration.List, ip.memory.Scope)
	}
	ip.conditionLoop(loopSyntax{at: s.For, test: s.Test, update: s.Update, body: s.Body, labels: labels})
	ip.memory.Scope = outer
}

// conditionLoop interprets a for, while or do loop. Its test is interpreted before the first round and again after
// a round, where the values tell which agent's verdict it reads.
func (ip *interpreter) conditionLoop(s loopSyntax) {
	m, l := ip.flow.Checkpoint(), ip.newLoop(s.at)
	var counters []*value.Cell
	l.Over, l.Pooled = ip.sharedList(s)
	if !l.Pooled {
		counters = ip.startCounters(l, s)
		l.Over = ip.listWalkedBy(s, len(counters) > 0)
	}
	top := ip.flow.Append(&flow.Node{})
	var skipped []flow.Exit
	if s.test != nil && !s.testsLast {
		l.InFirstTest = true
		ip.flow.Exits, skipped = ip.branch(s.test)
		l.InFirstTest = false
	}
	testStartsAgents := ip.flow.Agents > m.Agents
	if !testStartsAgents {
		top = ip.flow.Append(&flow.Node{})
	}
	if l.Over != "" {
		ip.flow.Exits = flow.AsDefault(ip.flow.Exits)
	}
	ip.loopBody(l, top, m, s.labels, func(to *jumpTarget) (again, done []flow.Exit) {
		ip.statement(s.body, nil)
		if len(to.continues) > 0 {
			ip.keepOldValuesExcept(counters)
			ip.flow.AddExits(to.continues)
		}
		if s.update != nil && !ip.flow.Unreachable() {
			ip.eval(s.update)
		}
		if s.test == nil || testStartsAgents || ip.flow.Unreachable() {
			return ip.flow.TakeExits(), nil
		}
		again, done = ip.branch(s.test)
		if l.Over != "" {
			again = flow.AsDefault(again)
		}
		return again, flow.AsDefault(done)
	})
	// A list is drawn as if it had items.
	if l.Over == "" || ip.flow.Agents == m.Agents || ip.flow.Unreachable() {
		ip.flow.AddExits(flow.AsDefault(skipped))
	}
	for _, c := range counters {
		c.Value = &value.Unknown{Name: c.Name}
	}
	ip.flow.RollBackIfIdle(m)
}

// forEach interprets a for…of or for…in loop.
func (ip *interpreter) forEach(into ast.ForInto, source value.Value, awaits bool, s loopSyntax) {
	round := func(element value.Value, to *jumpTarget) {
		outer := ip.memory.Scope
		ip.memory.Scope = &value.Scope{Outer: outer}
		if awaits {
			element = ip.jobs.await(element)
		}
		switch into := into.(type) {
		case *ast.ForDeclaration:
			ip.bind(into.Target, element, ip.memory.Scope)
		case *ast.ForIntoVar:
			ip.bind(into.Binding.Target, element, ip.stack.current().scope)
		case *ast.ForIntoExpression:
			ip.bind(into.Expression, element, nil)
		}
		ip.statement(s.body, nil)
		ip.flow.AddExits(to.continues)
		ip.memory.Scope, to.continues = outer, nil
	}
	// A table of functions is a sequence of different steps, so each entry is written out.
	if table, ok := source.(*value.List); ok && table.IsExact() && value.HoldsCode(table, 2) {
		to := &jumpTarget{labels: s.labels, loops: true}
		ip.breakable(to, func() {
			for _, entry := range table.Items {
				if writes := ip.memory.WriteCount(); !ip.flow.Unreachable() {
					round(entry.Value, to)
					ip.memory.KeepOldValues(writes)
				}
			}
		})
		return
	}
	ip.listLoop(source, s, round)
}

// listLoop interprets one round of a loop over the elements of source.
func (ip *interpreter) listLoop(source value.Value, s loopSyntax, round func(element value.Value, to *jumpTarget)) {
	m, l := ip.flow.Checkpoint(), ip.newLoop(s.at)
	l.Over = cmp.Or(value.NameOf(source), "items")
	top := ip.flow.Append(&flow.Node{})
	ip.loopBody(l, top, m, s.labels, func(to *jumpTarget) (again, done []flow.Exit) {
		round(ip.memory.Element(source), to)
		if ip.flow.Unreachable() {
			return nil, nil
		}
		more := ip.flow.Append(&flow.Node{Role: flow.RoleBranch, Question: "more " + l.Over})
		return []flow.Exit{{From: more}}, []flow.Exit{{From: more}}
	})
	if ip.flow.Agents == m.Agents && !value.HoldsCode(source, 1) || ip.flow.Unreachable() {
		ip.flow.AddExits(m.Exits)
	}
	ip.flow.RollBackIfIdle(m)
}

// loopBody interprets one round of a loop. body returns the exits to the next round, and those out of the loop.
func (ip *interpreter) loopBody(l *flow.Loop, top *flow.Node, m flow.Checkpoint, labels []string, body func(*jumpTarget) (again, done []flow.Exit)) {
	if ip.flow.Unreachable() {
		return
	}
	to, phases, jobs := &jumpTarget{labels: labels, loops: true}, ip.phases.count(), ip.jobs.count()
	ip.memory.Enter(&value.Region{Loop: l})
	ip.breakable(to, func() {
		again, done := body(to)
		ip.flow.Exits, l.Top, l.Last = done, top, len(ip.flow.Nodes)
		switch calls := ip.flow.CallsSince(m.Nodes); {
		case len(calls) == 0:
			ip.resetFlagsAt(top)
		case l.Pooled || ip.jobs.unawaited(jobs) == len(calls):
			// Agents that a pool runs, or that a loop starts and does not wait for, run side by side.
			for _, call := range calls {
				call.FanOut = &vizgraph.FanOut{Over: l.Over}
			}
			ip.flow.MarkPerItem(m.Nodes)
			if l.Pooled {
				ip.dropIdleExits(top, to)
			}
			ip.flow.Exits = slices.Concat(flow.AsDefault(again), done)
		default:
			for _, e := range again {
				e.Back = l
				ip.flow.Connect([]flow.Exit{e}, top)
			}
			ip.flow.Loops = append(ip.flow.Loops, l)
		}
	})
	ip.memory.Leave()
	ip.phases.widen(m.Nodes, phases, false)
}

// resetFlagsAt makes the flags that are set from top on unknown at top. It is for repeated code whose way back is not
// in the flow, such as a loop with no agents.
func (ip *interpreter) resetFlagsAt(top *flow.Node) {
	for _, n := range ip.flow.Nodes[top.Index:] {
		if n.Role == flow.RoleSet && !slices.Contains(top.ResetFlags, n.Flag) {
			top.ResetFlags = append(top.ResetFlags, n.Flag)
		}
	}
}

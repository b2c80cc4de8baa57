package trace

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

func (t *tracer) newLoop(at file.Idx) *flow.Loop {
	return &flow.Loop{At: at, Positions: []flow.Position{t.positionIn(t.memory.Script, at)}, First: len(t.flow.Nodes), Agents: t.flow.Agents, InChild: t.child != nil}
}

func (t *tracer) forStatement(s *ast.ForStatement, labels []string) {
	outer := t.memory.Scope
	t.memory.Scope = &value.Scope{Outer: outer}
	switch init := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		t.eval(init.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		t.bindings(init.List, t.stack.current().scope)
	case *ast.ForLoopInitializerLexicalDecl:
		t.bindings(init.LexicalDeclaration.List, t.memory.Scope)
	}
	t.conditionLoop(loopSyntax{at: s.For, test: s.Test, update: s.Update, body: s.Body, labels: labels})
	t.memory.Scope = outer
}

// conditionLoop traces a for, while or do loop. Its test is traced before the first round and again after
// a round, where the values tell which agent's verdict it reads.
func (t *tracer) conditionLoop(s loopSyntax) {
	m, l := t.flow.Checkpoint(), t.newLoop(s.at)
	var counters []*value.Cell
	l.Over, l.Pooled = t.sharedList(s)
	if !l.Pooled {
		counters = t.startCounters(l, s)
		l.Over = t.listWalkedBy(s, len(counters) > 0)
	}
	top := t.flow.Append(&flow.Node{})
	var skipped []flow.Exit
	if s.test != nil && !s.testsLast {
		l.InFirstTest = true
		t.flow.Exits, skipped = t.branch(s.test)
		l.InFirstTest = false
	}
	testStartsAgents := t.flow.Agents > m.Agents
	if !testStartsAgents {
		top = t.flow.Append(&flow.Node{})
	}
	if l.Over != "" {
		t.flow.Exits = flow.AsDefault(t.flow.Exits)
	}
	t.loopBody(l, top, m, s.labels, func(to *jumpTarget) (again, done []flow.Exit) {
		t.statement(s.body, nil)
		if len(to.continues) > 0 {
			t.keepOldValuesExcept(counters)
			t.flow.AddExits(to.continues)
		}
		if s.update != nil && !t.flow.Unreachable() {
			t.eval(s.update)
		}
		if s.test == nil || testStartsAgents || t.flow.Unreachable() {
			return t.flow.TakeExits(), nil
		}
		again, done = t.branch(s.test)
		if l.Over != "" {
			again = flow.AsDefault(again)
		}
		return again, flow.AsDefault(done)
	})
	// A list is drawn as if it had items.
	if l.Over == "" || t.flow.Agents == m.Agents || t.flow.Unreachable() {
		t.flow.AddExits(flow.AsDefault(skipped))
	}
	for _, c := range counters {
		c.Value = &value.Unknown{Name: c.Name}
	}
	t.flow.RollBackIfIdle(m)
}

// forEach traces a for…of or for…in loop.
func (t *tracer) forEach(into ast.ForInto, source value.Value, awaits bool, s loopSyntax) {
	round := func(element value.Value, to *jumpTarget) {
		outer := t.memory.Scope
		t.memory.Scope = &value.Scope{Outer: outer}
		if awaits {
			element = t.jobs.await(element)
		}
		switch into := into.(type) {
		case *ast.ForDeclaration:
			t.bind(into.Target, element, t.memory.Scope)
		case *ast.ForIntoVar:
			t.bind(into.Binding.Target, element, t.stack.current().scope)
		case *ast.ForIntoExpression:
			t.bind(into.Expression, element, nil)
		}
		t.statement(s.body, nil)
		t.flow.AddExits(to.continues)
		t.memory.Scope, to.continues = outer, nil
	}
	// A table of functions is a sequence of different steps, so each entry is written out.
	if table, ok := source.(*value.List); ok && table.IsExact() && value.HoldsCode(table, 2) {
		to := &jumpTarget{labels: s.labels, loops: true}
		t.breakable(to, func() {
			for _, entry := range table.Items {
				if writes := t.memory.WriteCount(); !t.flow.Unreachable() {
					round(entry.Value, to)
					t.memory.KeepOldValues(writes)
				}
			}
		})
		return
	}
	t.listLoop(source, s, round)
}

// listLoop traces one round of a loop over the elements of source.
func (t *tracer) listLoop(source value.Value, s loopSyntax, round func(element value.Value, to *jumpTarget)) {
	m, l := t.flow.Checkpoint(), t.newLoop(s.at)
	l.Over = cmp.Or(value.NameOf(source), "items")
	top := t.flow.Append(&flow.Node{})
	t.loopBody(l, top, m, s.labels, func(to *jumpTarget) (again, done []flow.Exit) {
		round(t.memory.Element(source), to)
		if t.flow.Unreachable() {
			return nil, nil
		}
		more := t.flow.Append(&flow.Node{Role: flow.RoleBranch, Question: "more " + l.Over})
		return []flow.Exit{{From: more}}, []flow.Exit{{From: more}}
	})
	if t.flow.Agents == m.Agents && !value.HoldsCode(source, 1) || t.flow.Unreachable() {
		t.flow.AddExits(m.Exits)
	}
	t.flow.RollBackIfIdle(m)
}

// loopBody traces one round of a loop. body returns the exits to the next round, and those out of the loop.
func (t *tracer) loopBody(l *flow.Loop, top *flow.Node, m flow.Checkpoint, labels []string, body func(*jumpTarget) (again, done []flow.Exit)) {
	if t.flow.Unreachable() {
		return
	}
	to, phases, jobs := &jumpTarget{labels: labels, loops: true}, t.phases.count(), t.jobs.count()
	t.memory.Enter(&value.Region{Loop: l})
	t.breakable(to, func() {
		again, done := body(to)
		t.flow.Exits, l.Top, l.Last = done, top, len(t.flow.Nodes)
		switch calls := t.flow.CallsSince(m.Nodes); {
		case len(calls) == 0:
			t.resetFlagsAt(top)
		case l.Pooled || t.jobs.unawaited(jobs) == len(calls):
			// Agents that a pool runs, or that a loop starts and does not wait for, run side by side.
			for _, call := range calls {
				call.FanOut = &vizgraph.FanOut{Over: l.Over}
			}
			t.flow.MarkPerItem(m.Nodes)
			if l.Pooled {
				t.dropIdleExits(top, to)
			}
			t.flow.Exits = slices.Concat(flow.AsDefault(again), done)
		default:
			for _, e := range again {
				e.Back = l
				t.flow.Connect([]flow.Exit{e}, top)
			}
			t.flow.Loops = append(t.flow.Loops, l)
		}
	})
	t.memory.Leave()
	t.phases.widen(m.Nodes, phases, false)
}

// resetFlagsAt makes the flags that are set from top on unknown at top. It is for repeated code whose way back is not
// in the flow, such as a loop with no agents.
func (t *tracer) resetFlagsAt(top *flow.Node) {
	for _, n := range t.flow.Nodes[top.Index:] {
		if n.Role == flow.RoleSet && !slices.Contains(top.ResetFlags, n.Flag) {
			top.ResetFlags = append(top.ResetFlags, n.Flag)
		}
	}
}

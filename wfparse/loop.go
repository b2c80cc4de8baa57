package wfparse

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
)

// A loop is a loop of the script that starts agents.
type loop struct {
	at file.Idx
	// positions are those by which a running script names the loop.
	positions []position
	// fansOut marks recursion whose calls run side by side.
	fansOut bool
	// over names the list that the loop walks, or is empty when it tries again.
	over string
	// first and last bound the indexes of its nodes.
	first, last int
	// top is where each round begins.
	top *node
	// agents is the flow's count of agents when the loop began.
	agents int
	// entering is set while the test before the first round is traced.
	entering bool
	inChild  bool
	// pooled marks the loop of one of several workers, which take items from a list that they share.
	pooled bool
	// perItem marks a loop inside a fan-out.
	perItem bool
}

type loopSyntax struct {
	at           file.Idx
	test, update ast.Expression
	body         ast.Statement
	labels       []string
	testsLast    bool
}

func (t *tracer) newLoop(at file.Idx) *loop {
	return &loop{at: at, positions: []position{t.positionIn(t.script, at)}, first: len(t.nodes), agents: t.agents, inChild: t.child != nil}
}

func (t *tracer) forStatement(s *ast.ForStatement, labels []string) {
	outer := t.scope
	t.scope = &scope{outer: outer}
	switch init := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		t.eval(init.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		t.bindings(init.List, t.frame().scope)
	case *ast.ForLoopInitializerLexicalDecl:
		t.bindings(init.LexicalDeclaration.List, t.scope)
	}
	t.repeat(loopSyntax{at: s.For, test: s.Test, update: s.Update, body: s.Body, labels: labels})
	t.scope = outer
}

// repeat traces a for, while or do loop. Its test is traced before the first round and again after
// a round, where the values tell which agent's verdict it reads.
func (t *tracer) repeat(s loopSyntax) {
	m, l := t.mark(), t.newLoop(s.at)
	var counters []*cell
	if l.over, l.pooled = t.sharedList(s); !l.pooled {
		counters = t.startCounters(l, s)
		l.over = t.listWalkedBy(s, len(counters) > 0)
	}
	top := t.advance(&node{})
	var skipped []exit
	if s.test != nil && !s.testsLast {
		l.entering = true
		t.exits, skipped = t.branch(s.test)
		l.entering = false
	}
	testStartsAgents := t.agents > m.agents
	if !testStartsAgents {
		top = t.advance(&node{})
	}
	if l.over != "" {
		t.exits = hush(t.exits)
	}
	t.rounds(l, top, m, s.labels, func(to *target) (again, done []exit) {
		t.statement(s.body, nil)
		if len(to.continues) > 0 {
			t.widenExcept(counters)
			t.admit(to.continues)
		}
		if s.update != nil && !t.dead() {
			t.eval(s.update)
		}
		if s.test == nil || testStartsAgents || t.dead() {
			return t.take(), nil
		}
		again, done = t.branch(s.test)
		if l.over != "" {
			again = hush(again)
		}
		return again, hush(done)
	})
	// A list is drawn as if it had items.
	if l.over == "" || t.agents == m.agents || t.dead() {
		t.admit(hush(skipped))
	}
	for _, c := range counters {
		c.value = &unknown{name: c.name}
	}
	t.forgetIfIdle(m)
}

// forEach traces a for…of or for…in loop.
func (t *tracer) forEach(into ast.ForInto, source value, awaits bool, s loopSyntax) {
	round := func(element value, to *target) {
		outer := t.scope
		t.scope = &scope{outer: outer}
		if awaits {
			element = t.await(element)
		}
		switch into := into.(type) {
		case *ast.ForDeclaration:
			t.bind(into.Target, element, t.scope)
		case *ast.ForIntoVar:
			t.bind(into.Binding.Target, element, t.frame().scope)
		case *ast.ForIntoExpression:
			t.bind(into.Expression, element, nil)
		}
		t.statement(s.body, nil)
		t.admit(to.continues)
		t.scope, to.continues = outer, nil
	}
	// A table of functions is a sequence of different steps, so each entry is written out.
	if table, ok := source.(*list); ok && table.exact() && holdsWork(table, 2) {
		to := &target{labels: s.labels, loops: true}
		t.breakable(to, func() {
			for _, entry := range table.items {
				if writes := len(t.writes); !t.dead() {
					round(entry.value, to)
					t.widen(writes)
				}
			}
		})
		return
	}
	t.walkList(source, s, round)
}

// walkList traces one round of a loop over the elements of source.
func (t *tracer) walkList(source value, s loopSyntax, round func(element value, to *target)) {
	m, l := t.mark(), t.newLoop(s.at)
	l.over = cmp.Or(nameOf(source), "items")
	top := t.advance(&node{})
	t.rounds(l, top, m, s.labels, func(to *target) (again, done []exit) {
		round(t.element(source), to)
		if t.dead() {
			return nil, nil
		}
		more := t.advance(&node{role: roleBranch, question: "more " + l.over})
		return []exit{{from: more}}, []exit{{from: more}}
	})
	if t.agents == m.agents && !holdsWork(source, 1) || t.dead() {
		t.admit(m.exits)
	}
	t.forgetIfIdle(m)
}

// rounds traces the body of a loop, which gives the exits to the next round and those out of the loop.
func (t *tracer) rounds(l *loop, top *node, m mark, labels []string, body func(*target) (again, done []exit)) {
	if t.dead() {
		return
	}
	to, phases, jobs := &target{labels: labels, loops: true}, len(t.phaseCalls), len(t.jobs)
	t.enter(&region{loop: l})
	t.breakable(to, func() {
		again, done := body(to)
		t.exits, l.top, l.last = done, top, len(t.nodes)
		switch calls := t.callsSince(m.nodes); {
		case len(calls) == 0:
			t.forgetFlags(top)
		case l.pooled || t.unawaited(jobs) == len(calls):
			// Agents that a pool runs, or that a loop starts and does not wait for, run side by side.
			for _, call := range calls {
				call.fanOut = &vizgraph.FanOut{Over: l.over}
			}
			t.markItemWork(m.nodes)
			if l.pooled {
				t.dropIdleExits(top, to)
			}
			t.exits = slices.Concat(hush(again), done)
		default:
			for _, e := range again {
				e.back = l
				t.connect([]exit{e}, top)
			}
			t.loops = append(t.loops, l)
		}
	})
	t.leave()
	t.blurPhases(m.nodes, phases, false)
}

// forgetFlags makes the flags that a loop sets unknown at its top, since a loop with no agents gets no way back there.
func (t *tracer) forgetFlags(top *node) {
	for _, n := range t.nodes[top.index:] {
		if n.role == roleSet && !slices.Contains(top.forgets, n.flag) {
			top.forgets = append(top.forgets, n.flag)
		}
	}
}

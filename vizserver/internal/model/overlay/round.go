package overlay

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// A work is what the walk has seen of the visits that share a workName's number.
type work struct {
	// last is the latest visit, and busyUntil when the last of them ended.
	last, busyUntil int
	// waiting heads a list of visits of earlier rounds that nothing has done again yet.
	waiting int
	// owed is how many more visits it takes to have done them all again. Equal labels do not tell which is which.
	owed int
	// scope is the first visit that a later one can be said to do again.
	scope int
}

// countRound gives visit i its round, and retires the visits that it replaces.
func (w *walker) countRound(i int) {
	v := &w.visits[i]
	n, l := &w.plan.nodes[v.node], &w.lanes[v.lane]
	byItem := w.plan.roundsByItem(n)
	v.round = 1
	if len(n.loops) > 0 {
		if v.given > 0 && n.retry != none && !byItem {
			w.adoptRound(l, n, v.given)
		}
		v.round = l.loops[n.loops[0]].round
	}
	if v.earlier != none {
		v.round = max(v.round, w.visits[v.earlier].round+1)
		w.visits[v.earlier].replacedBy = i
	}
	v.round = max(v.round, v.last.Trip+1)
	if v.given > 0 {
		v.round = v.given
	}

	w.retireEarlierPasses(i)
	switch {
	case byItem:
		w.countItemRound(i)
	case n.retry == none && v.given > 0:
		w.retireLowerRounds(i)
	}
	v.again = v.again || v.round > 1
	w.redo(i)

	for _, loop := range n.loops {
		bound := w.plan.loops[loop].MaxRounds
		v.spent = v.spent || max(l.loops[loop].tries, v.round) >= bound
	}
	v.carried = n.retry != none && !byItem && v.given == 0 && l.loops[n.retry].round > l.loops[n.retry].tries
	for _, name := range [...]int{v.name.exact, v.name.kind} {
		w.works[name].last, w.works[name].busyUntil = i, max(w.works[name].busyUntil, v.ended())
	}
}

// adoptRound lets the steps that name no round take the one that a step of their loop was given.
func (w *walker) adoptRound(l *lane, n *node, given int) {
	state := &l.loops[n.retry]
	if given <= state.given {
		return
	}
	state.given = given
	for _, loop := range n.loops {
		if loop <= n.retry {
			l.loops[loop].round = given
		}
	}
}

// retireEarlierPasses takes off the node what it did in the earlier passes of its retry loops.
// What it did for the earlier items of a list stays.
func (w *walker) retireEarlierPasses(i int) {
	v := &w.visits[i]
	c := w.cell(v.lane, v.node)
	for _, loop := range w.plan.nodes[v.node].loops {
		if w.plan.loops[loop].walksList() {
			continue
		}
		state := &w.lanes[v.lane].loops[loop]
		for c.top >= state.entered && c.top < state.passBegan {
			w.retire(c.top, i)
			c.top = w.visits[c.top].below
		}
	}
}

// retireLowerRounds is for a node in no retry loop, whose steps are given rounds all the same.
func (w *walker) retireLowerRounds(i int) {
	v := &w.visits[i]
	c := w.cell(v.lane, v.node)
	for scope := w.scope(v); c.top >= scope && w.visits[c.top].round < v.round; c.top = w.visits[c.top].below {
		w.retire(c.top, i)
	}
}

// scope returns the first visit that can have worked on the same item of a list as v.
func (w *walker) scope(v *visit) int {
	n := &w.plan.nodes[v.node]
	for _, loop := range n.loops {
		if loop > n.retry && w.plan.loops[loop].walksList() {
			return w.lanes[v.lane].loops[loop].passBegan
		}
	}
	return 0
}

// retire replaces an old visit on its node, and leaves it waiting for its work to be done again.
func (w *walker) retire(old, by int) {
	v := &w.visits[old]
	w.visits[by].again = true
	if v.replacedBy != none {
		return
	}
	v.replacedBy = by
	waits, scope := &w.works[w.identity(v)], w.scope(&w.visits[by])
	if waits.waiting == none || waits.scope != scope {
		waits.waiting, waits.owed, waits.scope = none, 0, scope
	}
	// What an earlier round still owed is settled together with this one.
	if waits.waiting != none && w.visits[waits.waiting].replacedBy != by {
		waits.owed = 0
	}
	v.sameWork, waits.waiting, waits.owed = waits.waiting, old, waits.owed+1
}

// identity returns the work by which a later round is known to repeat v.
func (w *walker) identity(v *visit) int {
	if w.plan.nodes[v.node].hasItems() || w.plan.onlyCounts(v.node) {
		return v.name.exact
	}
	return v.name.kind
}

// redo marks as superseded the retired visits whose work visit i does again.
func (w *walker) redo(i int) {
	v := &w.visits[i]
	waits := &w.works[w.identity(v)]
	if v.again && (v.name.marked || !w.plan.onlyCounts(v.node)) {
		for _, previous := range v.name.before(v.round) {
			if waits.waiting == none {
				waits = &w.works[previous]
			}
		}
	}
	if waits.waiting == none || waits.scope != w.scope(v) || v.status == run.Interrupted {
		return
	}
	if waits.owed--; waits.owed > 0 {
		return
	}
	for old := waits.waiting; old != none; old = w.visits[old].sameWork {
		w.visits[old].superseded = !w.visits[old].status.Open()
	}
	waits.waiting = none
}

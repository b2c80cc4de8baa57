package overlay

// countRound gives visit i the round that its event, its label or the walk so far says.
func (w *walker) countRound(i int) {
	v := &w.visits[i]
	n, l := &w.topology.nodes[v.node], &w.progress[v.slice]
	byItem := w.topology.roundsByItem(n)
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

	// A runner that posts its steps, and a graph that someone wrote, say for themselves what a retry is.
	v.again = v.given > 1 || v.round > 1 && (w.posted || !w.topology.scripted)
	if w.posted {
		w.retireEarlierPasses(i)
		if n.retry == none && !byItem && v.given > 0 {
			w.retireLowerRounds(i)
		}
	}
	for _, loop := range n.loops {
		bound := w.topology.loops[loop].MaxRounds
		v.lastRound = v.lastRound || max(l.loops[loop].tries, v.round) >= bound
	}
	v.carried = n.retry != none && !byItem && v.given == 0 && l.loops[n.retry].round > l.loops[n.retry].tries
}

// adoptRound lets the steps that name no round take the one that a step of their loop was given.
func (w *walker) adoptRound(l *progress, n *node, given int) {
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
	c := w.cell(v.slice, v.node)
	for _, loop := range w.topology.nodes[v.node].loops {
		if w.topology.loops[loop].walksList() {
			continue
		}
		state := &w.progress[v.slice].loops[loop]
		for c.top >= state.entered && c.top < state.passBegan {
			w.retire(c.top, i)
			c.top = w.visits[c.top].below
		}
	}
}

// retireLowerRounds is for a node in no retry loop, whose steps are given rounds all the same.
func (w *walker) retireLowerRounds(i int) {
	v := &w.visits[i]
	c := w.cell(v.slice, v.node)
	for scope := w.scope(v); c.top >= scope && w.visits[c.top].round < v.round; c.top = w.visits[c.top].below {
		w.retire(c.top, i)
	}
}

// scope returns the first visit that can have worked on the same item of a list as v.
func (w *walker) scope(v *visit) int {
	if v.node == none {
		return 0
	}
	n := &w.topology.nodes[v.node]
	for _, loop := range n.loops {
		if loop > n.retry && w.topology.loops[loop].walksList() {
			return w.progress[v.slice].loops[loop].passBegan
		}
	}
	return 0
}

// retire takes an old visit off its node from the start of another on.
func (w *walker) retire(old, by int) {
	if w.visits[old].replacedBy == none {
		w.visits[old].replacedBy = by
	}
}

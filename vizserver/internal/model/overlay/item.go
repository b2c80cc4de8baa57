package overlay

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// countItemRound is for a fan-out whose items each have rounds of their own.
// Visit i replaces an earlier one only if their labels say that they are about the same item.
func (w *walker) countItemRound(i int) {
	v := &w.visits[i]
	v.sameWork, v.repeats = none, none
	previous := w.previousOfItem(v)
	if previous == none {
		if peer := w.works[v.name.exact].last; peer >= w.scope(v) && w.visits[peer].replacedBy == none {
			// One more agent under the same label, in the same round.
			if v.given == 0 && v.earlier == none {
				v.round = w.visits[peer].round
			}
			if v.round == w.visits[peer].round {
				v.sameWork, v.peers, v.repeats = peer, w.visits[peer].peers+1, w.visits[peer].repeats
				w.repay(i)
			}
		}
		return
	}
	if v.given == 0 {
		v.round = w.visits[previous].round + 1
	}
	w.noteItemTrip(i)
	v.repeats = previous
	w.repay(i)
}

// repay counts visit i towards the round before it. Where several agents shared a label, no one of them can be
// said to repeat another, so that round is replaced only once as many have started again.
func (w *walker) repay(i int) {
	v := &w.visits[i]
	if v.repeats == none || v.peers != w.visits[v.repeats].peers {
		return
	}
	for old := v.repeats; old != none; old = w.visits[old].sameWork {
		w.visits[old].replacedBy, w.visits[old].superseded = i, v.status != run.Interrupted
	}
}

// previousOfItem returns the visit that was the same item's previous round on v's node, or none.
func (w *walker) previousOfItem(v *visit) int {
	n := &w.plan.nodes[v.node]
	if v.earlier != none || v.given == 0 && n.retry == none {
		return none
	}
	if w.works[v.name.exact].last >= w.scope(v) {
		previous := w.finished(v, v.name.exact)
		// Agents that share a label may still be in the queue.
		if previous != none && v.given == 0 && w.cell(v.lane, v.node).count < n.FanOut.Count {
			return none
		}
		return previous
	}
	// Of two numbers that could be the round, the one that goes further back is: the other counts items.
	best, bestPlace := none, 0
	for place, p := range v.name.previous {
		if p.number == 0 {
			continue
		}
		previous := w.finished(v, int(p.work))
		if previous == none || best != none && w.visits[previous].round >= w.visits[best].round {
			continue
		}
		if v.name.follows(max(v.given, w.visits[previous].round+1), func(work int) bool { return work == int(p.work) }) {
			best, bestPlace = previous, place
		}
	}
	if best != none && v.given == 0 && !v.name.marked && !w.countsRoundsAt(v, bestPlace) {
		return none
	}
	return best
}

// finished returns the latest visit of a work if that work had ended when v began and v can be a later round of it.
func (w *walker) finished(v *visit, work int) int {
	seen := &w.works[work]
	if seen.last < w.scope(v) || seen.busyUntil > v.began() {
		return none
	}
	if last := &w.visits[seen.last]; last.replacedBy != none || v.given > 0 && v.given <= last.round {
		return none
	}
	return seen.last
}

// countsRoundsAt tells whether the number at that place in v's label is a round, and not the next item.
// All items queue for a loop's first node at once, so none is new there once a later node has started.
func (w *walker) countsRoundsAt(v *visit, place int) bool {
	loop, order := w.plan.nodes[v.node].retry, w.plan.orderOf(v.node)
	l := &w.lanes[v.lane]
	w.front.setToBoth(l.passed, w.plan.loops[loop].members)
	w.front.remove(v.node)
	w.front.removeAll(order.alongside)
	state := &l.loops[loop]
	if state.numberedAt == 0 && (w.front.size() > 0 || w.cell(v.lane, v.node).drainedBy(v)) && !w.front.meets(order.before) {
		state.numberedAt = place + 1
	}
	return state.numberedAt == place+1
}

// noteItemTrip records the back edge that an item took to visit i, if it can be told which.
func (w *walker) noteItemTrip(i int) {
	v := &w.visits[i]
	loop := w.plan.nodes[v.node].retry
	if loop == none {
		return
	}
	w.front.setToBoth(w.lanes[v.lane].passed, w.plan.loops[loop].members)
	var sources, failed, source, failedSource int
	for node := range w.front.all() {
		if w.plan.path(pathQuery{from: node, to: v.node, loop: loop, spent: true}).detour != direct {
			continue
		}
		c := w.cell(v.lane, node)
		sources, source = sources+1, c.last
		if c.failed {
			failed, failedSource = failed+1, c.last
		}
	}
	switch {
	case sources == 1:
		w.moves = append(w.moves, move{from: source, to: i, loop: loop})
	case failed == 1:
		w.moves = append(w.moves, move{from: failedSource, to: i, loop: loop})
	}
}

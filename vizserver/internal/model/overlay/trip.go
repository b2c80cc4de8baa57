package overlay

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// This file is the fallback's way to see that a run has gone round a loop: a step starts on a node that the run has
// already left behind. That counts a round and lights a back edge. Whether work was redone is for work.go to say.

// findTrip returns the loop whose back edge the run must have taken to reach v, or none.
func (w *walker) findTrip(v *visit) int {
	n, l := &w.topology.nodes[v.node], &w.progress[v.slice]
	if len(n.loops) == 0 {
		return none
	}
	behind := w.isBehind(v)
	labelled := none
	if v.given > 0 && n.retry != none && !w.topology.loops[n.retry].perItem {
		labelled = n.retry
		state := &l.loops[labelled]
		if v.given > state.given && (behind || v.given > state.round) && l.passed.meets(w.topology.loops[labelled].members) {
			return labelled
		}
	}
	if !behind || w.repeatsItem(v) {
		return none
	}
	chosen := none
	for _, loop := range n.loops {
		switch candidate := &w.topology.loops[loop]; {
		case loop == labelled, candidate.perItem, !w.conflicts.within(candidate.members):
		case chosen == none, w.prefersOuter(v, chosen, loop):
			chosen = loop
		}
	}
	if chosen != none && w.isOtherTask(v, chosen) {
		return none
	}
	return chosen
}

// isOtherTask tells whether a runner takes new work through a hand-written loop after a pass, which is no retry.
func (w *walker) isOtherTask(v *visit, loop int) bool {
	if w.topology.scripted || w.topology.loops[loop].walksList() || v.name.order > 0 || w.works[v.name.work].last != none {
		return false
	}
	last := w.lastConflict(v)
	return last.status == run.Pass && w.topology.pathFrom(last, v.node, loop).detour != direct
}

// repeatsItem tells whether v is behind only because its item, the last one at work, has another try.
func (w *walker) repeatsItem(v *visit) bool {
	retry := w.topology.nodes[v.node].retry
	if retry == none || !w.topology.loops[retry].perItem || !w.conflicts.within(w.topology.loops[retry].members) {
		return false
	}
	return w.works[v.name.work].last >= w.scope(v) && w.lastConflict(v).status != run.Pass
}

// isBehind tells whether v cannot belong to the current pass, because its node or a later one has had its turn.
// It leaves those nodes in w.conflicts.
func (w *walker) isBehind(v *visit) bool {
	n, l, order := &w.topology.nodes[v.node], &w.progress[v.slice], w.topology.orderOf(v.node)
	clear(w.conflicts)
	for _, loop := range n.loops {
		w.conflicts.addAll(w.topology.loops[loop].members)
	}
	w.front.setToBoth(w.conflicts, l.passed)
	copy(w.conflicts, w.front)
	w.conflicts.removeAll(order.before)
	w.conflicts.removeAll(order.alongside)

	others, onlyFanOuts := false, n.many
	for node := range w.conflicts.all() {
		if w.cell(v.slice, node).busyUntil > v.began() {
			return false
		}
		others, onlyFanOuts = others || node != v.node, onlyFanOuts && w.topology.nodes[node].many
	}
	switch {
	case w.conflicts.size() == 0:
		return false
	case v.earlier != none && v.earlier >= l.loops[n.loops[0]].passBegan:
		return true
	case !n.many && !others:
		// A graph written by hand may give one node several tasks.
		return w.topology.scripted || w.ranInPass(v) || w.canComeBack(v)
	case !onlyFanOuts:
		return true
	}
	// Among fan-outs, a slow item of a pipeline reaches a stage that the others have long left.
	w.front.setToBoth(w.front, order.before)
	for node := range w.front.all() {
		if w.topology.nodes[node].many {
			return false
		}
	}
	return (others || w.isNextBatch(v)) && w.canComeBack(v)
}

// isNextBatch tells whether a fan-out whose agents have all ended starts over with v.
// The gap alone does not prove that, since agents wait in a queue.
func (w *walker) isNextBatch(v *visit) bool {
	n, c := &w.topology.nodes[v.node], w.cell(v.slice, v.node)
	if n.FanOut != nil && n.FanOut.Count > 0 {
		return c.count >= n.FanOut.Count
	}
	return w.ranInPass(v) && w.works[v.name.work].busyUntil < v.began()
}

// ranInPass tells whether a step with v's label has run in the current pass of its innermost loop.
func (w *walker) ranInPass(v *visit) bool {
	return w.works[v.name.work].last >= w.progress[v.slice].loops[w.topology.nodes[v.node].loops[0]].passBegan
}

// canComeBack tells whether some loop leads from where the slice stands to v with no agent on the way.
func (w *walker) canComeBack(v *visit) bool {
	for _, loop := range w.topology.nodes[v.node].loops {
		if !w.topology.loops[loop].perItem && w.leadsBack(v, loop) {
			return true
		}
	}
	return false
}

func (w *walker) leadsBack(v *visit, loop int) bool {
	from := w.lastConflict(v)
	return w.topology.path(pathQuery{from: from.node, to: v.node, loop: loop, lastRound: true}).detour <= pastFanOuts
}

func (w *walker) lastConflict(v *visit) *visit {
	last := none
	for node := range w.conflicts.all() {
		last = max(last, w.cell(v.slice, node).last)
	}
	return &w.visits[last]
}

// prefersOuter decides between two loops that could both have come round.
func (w *walker) prefersOuter(v *visit, inner, outer int) bool {
	if byInner, byOuter := w.leadsBack(v, inner), w.leadsBack(v, outer); !byInner || !byOuter {
		return byOuter
	}
	in, out, state := &w.topology.loops[inner], &w.topology.loops[outer], &w.progress[v.slice].loops[inner]
	last, previous := w.lastConflict(v), w.cell(v.slice, v.node).last
	repeats := previous != none && w.visits[previous].name.work == v.name.work
	switch {
	case in.MaxRounds > 0 && state.tries >= in.MaxRounds:
		return true
	case in.walksList():
		// The list starts over when an earlier item comes up again.
		return !repeats && w.works[v.name.work].last >= state.entered
	case last.status == run.Pass:
		return true
	case previous == none:
		return out.walksList() && !last.failed()
	default:
		// Another label is another item.
		return out.walksList() && !repeats
	}
}

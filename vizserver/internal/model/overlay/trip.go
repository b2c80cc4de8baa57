package overlay

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// findTrip returns the loop whose back edge the run must have taken to reach v, or none.
func (w *walker) findTrip(v *visit) int {
	n, l := &w.plan.nodes[v.node], &w.lanes[v.lane]
	if len(n.loops) == 0 {
		return none
	}
	behind := w.isBehind(v)
	labelled := none
	if v.given > 0 && n.retry != none && !w.plan.loops[n.retry].perItem {
		labelled = n.retry
		state := &l.loops[labelled]
		if v.given > state.given && (behind || v.given > state.round) && l.passed.meets(w.plan.loops[labelled].members) {
			return labelled
		}
	}
	if !behind || w.isItemRetry(v) {
		return none
	}
	chosen := none
	for _, loop := range n.loops {
		switch candidate := &w.plan.loops[loop]; {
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
	if w.plan.scripted || w.plan.loops[loop].walksList() || v.name.marked || w.works[v.name.exact].last != none {
		return false
	}
	last := w.lastConflict(v)
	return last.status == run.Pass && w.plan.pathFrom(last, v.node, loop).detour != direct
}

// isItemRetry tells whether v is behind only because its item, the last one at work, tries again.
func (w *walker) isItemRetry(v *visit) bool {
	retry := w.plan.nodes[v.node].retry
	if retry == none || !w.plan.loops[retry].perItem || !w.conflicts.within(w.plan.loops[retry].members) {
		return false
	}
	previous, bound := w.previousOfItem(v), w.plan.loops[retry].MaxRounds
	return previous != none && w.lastConflict(v).status != run.Pass && (bound == 0 || w.visits[previous].round < bound)
}

// isBehind tells whether v cannot belong to the current pass, because its node or a later one has had its turn.
// It leaves those nodes in w.conflicts.
func (w *walker) isBehind(v *visit) bool {
	n, l, order := &w.plan.nodes[v.node], &w.lanes[v.lane], w.plan.orderOf(v.node)
	clear(w.conflicts)
	for _, loop := range n.loops {
		w.conflicts.addAll(w.plan.loops[loop].members)
	}
	w.front.setToBoth(w.conflicts, l.passed)
	copy(w.conflicts, w.front)
	w.conflicts.removeAll(order.before)
	w.conflicts.removeAll(order.alongside)

	others, onlyFanOuts := false, n.many
	for node := range w.conflicts.all() {
		if w.cell(v.lane, node).busyUntil > v.began() {
			return false
		}
		others, onlyFanOuts = others || node != v.node, onlyFanOuts && w.plan.nodes[node].many
	}
	switch {
	case w.conflicts.size() == 0:
		return false
	case v.earlier != none && v.earlier >= l.loops[n.loops[0]].passBegan:
		return true
	case !n.many && !others:
		// A graph written by hand may give one node several tasks.
		return w.plan.scripted || w.ranInPass(v, v.name.kind) || w.canComeBack(v)
	case !onlyFanOuts:
		return true
	}
	// Among fan-outs, a slow item of a pipeline reaches a stage that the others have long left.
	w.front.setToBoth(w.front, order.before)
	for node := range w.front.all() {
		if w.plan.nodes[node].many {
			return false
		}
	}
	return (others || w.isNextBatch(v)) && w.canComeBack(v)
}

// isNextBatch tells whether a fan-out whose agents have all ended starts over with v.
// The gap alone does not prove that, since agents wait in a queue.
func (w *walker) isNextBatch(v *visit) bool {
	n, c := &w.plan.nodes[v.node], w.cell(v.lane, v.node)
	if n.FanOut != nil && n.FanOut.Count > 0 {
		return c.count >= n.FanOut.Count
	}
	ran := func(work int) bool { return w.ranInPass(v, work) }
	return ran(v.name.exact) || (v.name.marked || c.drainedBy(v)) && v.name.follows(w.visits[c.last].round+1, ran)
}

func (w *walker) ranInPass(v *visit, work int) bool {
	return w.works[work].last >= w.lanes[v.lane].loops[w.plan.nodes[v.node].loops[0]].passBegan
}

// canComeBack tells whether some loop leads from where the lane stands to v with no agent on the way.
func (w *walker) canComeBack(v *visit) bool {
	for _, loop := range w.plan.nodes[v.node].loops {
		if !w.plan.loops[loop].perItem && w.leadsBack(v, loop) {
			return true
		}
	}
	return false
}

func (w *walker) leadsBack(v *visit, loop int) bool {
	from := w.lastConflict(v)
	return w.plan.path(pathQuery{from: from.node, to: v.node, loop: loop, spent: true}).detour <= pastFanOuts
}

func (w *walker) lastConflict(v *visit) *visit {
	last := none
	for node := range w.conflicts.all() {
		last = max(last, w.cell(v.lane, node).last)
	}
	return &w.visits[last]
}

// prefersOuter decides between two loops that could both have come round. Taking the next item of a list
// for a retry would hide a failure, so that needs the stronger evidence.
func (w *walker) prefersOuter(v *visit, inner, outer int) bool {
	if byInner, byOuter := w.leadsBack(v, inner), w.leadsBack(v, outer); !byInner || !byOuter {
		return byOuter
	}
	in, out, state := &w.plan.loops[inner], &w.plan.loops[outer], &w.lanes[v.lane].loops[inner]
	last, previous := w.lastConflict(v), w.cell(v.lane, v.node).last
	repeats := previous != none && w.visits[previous].name.exact == v.name.exact
	switch {
	case in.MaxRounds > 0 && state.tries >= in.MaxRounds:
		return true
	case in.walksList():
		// The list starts over when an earlier item comes up again.
		seen := func(work int) bool { return w.works[work].last >= state.entered }
		return !repeats && (seen(v.name.exact) || v.name.marked && v.name.follows(0, seen))
	case last.status == run.Pass:
		return true
	case !out.walksList(), repeats:
		return false
	case previous == none:
		return !last.failed()
	}
	// A number that fits both the next try and the next item is a try only after a failure.
	isPrevious := func(work int) bool { return work == w.visits[previous].name.exact }
	fitsItem := v.name.follows(w.lanes[v.lane].loops[outer].tries+1, isPrevious)
	return !v.name.follows(state.tries+1, isPrevious) || fitsItem && !v.name.marked && !last.failed()
}

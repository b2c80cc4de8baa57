package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// A walker follows a run through the graph. It starts afresh at each walk, and keeps only its memory.
type walker struct {
	plan     *plan
	visits   []visit
	unmapped bool
	moves    []move

	lanes []lane
	// unmerged are the slices that have moved since the shared lane last did.
	unmerged []int
	// cells starts with one for each node in the shared lane. cellAt finds those of slices.
	cells  []cell
	cellAt map[int]int
	works  []work
	// verdicts counts, for each node, its visits in all lanes and rounds.
	verdicts []verdictCount
	// latest is the visit before the one being taken, in any lane.
	latest int

	front, conflicts nodeSet
}

type verdictCount struct{ visits, passes, fails int }

// A move is the run's way from one visit to the next.
type move struct {
	// from is none for the start of the run.
	from, to int
	// loop is the loop whose back edge the move takes, or none.
	loop int
	// doubtful marks a move that only counts if verdicts and routes agree that it was made.
	doubtful bool
}

// A lane is how far one slice has come.
type lane struct {
	// passed are the nodes visited, less those of the loops' earlier passes.
	passed nodeSet
	// version rises whenever passed changes.
	version  int
	loops    []loopState
	unmerged bool
}

type loopState struct {
	// round is the current round. tries counts the passes since the loop was entered.
	round, tries int
	// given is the highest round that a step was given since then.
	given int
	// entered and passBegan are the first visits that can belong to this entry and to this pass.
	entered, passBegan int
	// numberedAt is which number from the end of its labels has been seen to count its rounds, or zero.
	numberedAt int
}

// A cell is one lane's work on one node.
type cell struct {
	// last is the latest visit, and top the latest that the node shows.
	last, top int
	// busyUntil is when the last of this pass's visits ended, and count their number.
	busyUntil, count int
	// version is the lane's as of last.
	version int
	// overlapped tells that some of this pass's visits ran at once, and failed that any visit failed.
	overlapped, failed bool
}

// drainedBy tells whether a batch of agents ran side by side and had all ended when v began,
// which a queue that still held v would hardly have allowed.
func (c *cell) drainedBy(v *visit) bool {
	return c.overlapped && c.count > 2 && c.busyUntil < v.began()
}

func (w *walker) walk(r *run.Run, placer *placer, rules *verdict.Rules) {
	w.reset(placer)
	w.gatherVisits(r, placer.steps, rules)
	for i := range w.visits {
		v := &w.visits[i]
		if v.node == none {
			v.round = max(v.given, v.last.Trip+1)
			continue
		}
		c := &w.verdicts[v.node]
		c.visits, c.passes, c.fails = c.visits+1, c.passes+oneIf(v.status == run.Pass), c.fails+oneIf(v.status == run.Fail)
		w.take(i)
		w.latest = i
	}
}

func (w *walker) reset(placer *placer) {
	if w.cellAt == nil {
		w.cellAt, w.front, w.conflicts = map[int]int{}, w.plan.newSet(), w.plan.newSet()
		w.verdicts = make([]verdictCount, len(w.plan.nodes))
	}
	clear(w.verdicts)
	clear(w.cellAt)
	w.cells, w.moves, w.unmerged, w.latest = w.cells[:0], w.moves[:0], w.unmerged[:0], none
	for range w.plan.nodes {
		w.cells = append(w.cells, cell{last: none, top: none})
	}
	w.works = slices.Grow(w.works[:0], len(placer.works))[:len(placer.works)]
	for i := range w.works {
		w.works[i] = work{last: none, waiting: none}
	}
	for len(w.lanes) < len(placer.slices) {
		w.lanes = append(w.lanes, lane{passed: w.plan.newSet(), loops: make([]loopState, len(w.plan.loops))})
	}
	w.lanes = w.lanes[:len(placer.slices)]
	for i := range w.lanes {
		l := &w.lanes[i]
		clear(l.passed)
		l.version, l.unmerged = 1, false
		for j := range l.loops {
			l.loops[j] = loopState{round: 1, tries: 1}
		}
	}
}

// cell returns a cell that is good until the next call.
func (w *walker) cell(lane, node int) *cell {
	if lane == sharedLane {
		return &w.cells[node]
	}
	key := lane*len(w.plan.nodes) + node
	i, ok := w.cellAt[key]
	if !ok {
		i = len(w.cells)
		w.cellAt[key], w.cells = i, append(w.cells, cell{last: none, top: none})
	}
	return &w.cells[i]
}

// take moves the run on by one visit.
func (w *walker) take(i int) {
	v := &w.visits[i]
	l := &w.lanes[v.lane]
	if v.lane == sharedLane {
		w.mergeSlices(i)
	} else if !l.unmerged {
		l.unmerged, w.unmerged = true, append(w.unmerged, v.lane)
	}
	if loop := w.findTrip(v); loop != none {
		w.front.setToBoth(l.passed, w.plan.loops[loop].members)
		w.moveFromFront(v.lane, move{to: i, loop: loop})
		w.beginPass(l, loop, i)
	} else if w.cell(v.lane, v.node).version != l.version {
		w.arrive(i)
	}
	w.countRound(i)

	c := w.cell(v.lane, v.node)
	if !l.passed.has(v.node) {
		l.passed.add(v.node)
		l.version++
		c.busyUntil, c.count, c.overlapped = 0, 0, false
	}
	v.below, c.top, c.last, c.version = c.top, i, i, l.version
	c.count, c.overlapped, c.failed = c.count+1, c.overlapped || c.busyUntil > v.began(), c.failed || v.failed()
	// An agent that an earlier launch left open holds nothing up. Those of one fan-out did overlap, though.
	if v.last.Ended != 0 || v.status.Open() || w.plan.nodes[v.node].many {
		c.busyUntil = max(c.busyUntil, v.ended())
	}
}

// arrive records where a visit that starts no new pass came from.
func (w *walker) arrive(i int) {
	v := &w.visits[i]
	before := w.plan.orderOf(v.node).before
	if w.lanes[v.lane].version == 1 && v.lane != sharedLane {
		w.noteNextSlice(i)
	}
	for _, lane := range [...]int{v.lane, sharedLane} {
		if passed := w.lanes[lane].passed; passed.meets(before) {
			w.front.setToBoth(passed, before)
			w.moveFromFront(lane, move{to: i, loop: none})
			return
		}
	}
	w.moves = append(w.moves, move{from: none, to: i, loop: none})
}

// noteNextSlice records the trip of a list whose items are slices, when a new one follows another.
func (w *walker) noteNextSlice(i int) {
	v := &w.visits[i]
	list := w.plan.nodes[v.node].list
	if list == none || w.latest == none {
		return
	}
	if previous := &w.visits[w.latest]; w.plan.loops[list].members.has(previous.node) && previous.ended() < v.began() {
		w.moves = append(w.moves, move{from: w.latest, to: i, loop: list, doubtful: true})
	}
}

// mergeSlices brings the shared lane to where the slices are, before its visit i.
func (w *walker) mergeSlices(i int) {
	shared := &w.lanes[sharedLane]
	for _, lane := range w.unmerged {
		l := &w.lanes[lane]
		l.unmerged = false
		w.front.setToBoth(l.passed, w.plan.orderOf(w.visits[i].node).before)
		w.moveFromFront(lane, move{to: i, loop: none, doubtful: true})
		for node := range l.passed.all() {
			last := w.cell(lane, node).last
			c := w.cell(sharedLane, node)
			c.last = max(c.last, last)
		}
		shared.passed.addAll(l.passed)
		shared.version++
	}
	w.unmerged = w.unmerged[:0]
}

// moveFromFront records a move from each of the latest nodes in w.front.
func (w *walker) moveFromFront(lane int, m move) {
	w.plan.keepLatest(w.front)
	for node := range w.front.all() {
		m.from = w.cell(lane, node).last
		w.moves = append(w.moves, m)
	}
}

// beginPass takes a loop's back edge, so that visit i is the first of a new pass.
func (w *walker) beginPass(l *lane, loop, i int) {
	tripped, state := &w.plan.loops[loop], &l.loops[loop]
	l.passed.removeAll(tripped.members)
	l.version++
	state.tries, state.passBegan = state.tries+1, i
	if !tripped.walksList() {
		state.round++
	}
	for _, inner := range tripped.inner {
		round := state.round
		if !tripped.walksList() && !w.plan.loops[inner].walksList() {
			round = max(round, l.loops[inner].round+1)
		}
		l.loops[inner] = loopState{round: round, tries: 1, entered: i, passBegan: i}
	}
}

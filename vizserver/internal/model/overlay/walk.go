package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// A walker follows a run through the graph. It starts afresh at each walk, and keeps only its memory.
type walker struct {
	topology *topology
	visits   []visit
	unmapped bool
	moves    []move
	// posted marks a run whose runner reports its own steps, and awaitsTrace is as in Options.
	posted, awaitsTrace bool
	trace               *trace.Trace
	// visitOf has the visit of each call of the trace, or none.
	visitOf []int

	// progress has an entry for each slice.
	progress []progress
	// unmerged are the slices that have moved since a step with no slice last did.
	unmerged []int
	// cells starts with one for each node, for the steps with no slice. cellAt finds those of slices.
	cells  []cell
	cellAt map[int]int
	works  []work
	// verdicts counts, for each node, its visits in all slices and rounds.
	verdicts []verdictCount
	// latest is the visit before the one being taken, in any slice.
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

// A progress is how far one slice has come.
type progress struct {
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
}

// A cell is one slice's work on one node.
type cell struct {
	// last is the latest visit, and top the latest that the node shows.
	last, top int
	// busyUntil is when the last of this pass's visits ended, and count their number.
	busyUntil, count int
	// version is the slice's as of last.
	version int
}

func (w *walker) walk(r *run.Run, placer *placer, opts *Options) {
	w.reset(placer)
	w.posted, w.awaitsTrace, w.trace = r.Unattended, opts.awaitsTrace(), opts.Trace
	w.gatherVisits(r, placer.steps, opts)
	w.findTracedVisits(placer.steps)
	for i := range w.visits {
		v := &w.visits[i]
		if v.node == none {
			v.round = max(v.given, v.last.Trip+1)
		} else {
			w.take(i)
		}
		w.supersedeByLabel(i)
	}
	w.supersedeByTrace()
}

func (w *walker) reset(placer *placer) {
	if w.cellAt == nil {
		w.cellAt, w.front, w.conflicts = map[int]int{}, w.topology.newSet(), w.topology.newSet()
		w.verdicts = make([]verdictCount, len(w.topology.nodes))
	}
	clear(w.verdicts)
	clear(w.cellAt)
	w.cells, w.moves, w.unmerged, w.latest = w.cells[:0], w.moves[:0], w.unmerged[:0], none
	for range w.topology.nodes {
		w.cells = append(w.cells, cell{last: none, top: none})
	}
	w.works = slices.Grow(w.works[:0], len(placer.works))[:len(placer.works)]
	for i := range w.works {
		w.works[i] = work{last: none, current: w.works[i].current[:0], earlier: w.works[i].earlier[:0]}
	}
	for len(w.progress) < len(placer.slices) {
		w.progress = append(w.progress, progress{passed: w.topology.newSet(), loops: make([]loopState, len(w.topology.loops))})
	}
	w.progress = w.progress[:len(placer.slices)]
	for i := range w.progress {
		l := &w.progress[i]
		clear(l.passed)
		l.version, l.unmerged = 1, false
		for j := range l.loops {
			l.loops[j] = loopState{round: 1, tries: 1}
		}
	}
}

// cell returns a cell that is good until the next call.
func (w *walker) cell(slice, node int) *cell {
	if slice == noSlice {
		return &w.cells[node]
	}
	key := slice*len(w.topology.nodes) + node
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
	l := &w.progress[v.slice]
	movesBefore := len(w.moves)
	if v.slice == noSlice {
		w.mergeSlices(i)
	} else if !l.unmerged {
		l.unmerged, w.unmerged = true, append(w.unmerged, v.slice)
	}
	// A retraced visit is walked like any other, so that the fallback can take over wherever the trace ends.
	if loop := w.findTrip(v); loop != none {
		w.front.setToBoth(l.passed, w.topology.loops[loop].members)
		w.moveFromFront(v.slice, move{to: i, loop: loop})
		w.beginPass(l, loop, i)
	} else if w.cell(v.slice, v.node).version != l.version {
		w.arrive(i)
	}
	w.countRound(i)
	if w.topology.ofRunScript && (v.call != nil || w.awaitsTrace) {
		w.moves = w.moves[:movesBefore]
		w.followTrace(i)
	}

	counts := &w.verdicts[v.node]
	counts.visits++
	counts.passes += oneIf(v.status == run.Pass)
	counts.fails += oneIf(v.status == run.Fail)
	w.latest = i

	c := w.cell(v.slice, v.node)
	if !l.passed.has(v.node) {
		l.passed.add(v.node)
		l.version++
		c.busyUntil, c.count = 0, 0
	}
	v.below, c.top, c.last, c.version = c.top, i, i, l.version
	c.count++
	// An agent that an earlier launch left open holds nothing up. Those of one fan-out did overlap, though.
	if v.last.Ended != 0 || v.status.Open() || w.topology.nodes[v.node].many {
		c.busyUntil = max(c.busyUntil, v.ended())
	}
}

// arrive records where a visit that starts no new pass came from.
func (w *walker) arrive(i int) {
	v := &w.visits[i]
	before := w.topology.orderOf(v.node).before
	if w.progress[v.slice].version == 1 && v.slice != noSlice {
		w.noteNextSlice(i)
	}
	for _, slice := range [...]int{v.slice, noSlice} {
		if passed := w.progress[slice].passed; passed.meets(before) {
			w.front.setToBoth(passed, before)
			w.moveFromFront(slice, move{to: i, loop: none})
			return
		}
	}
	w.moves = append(w.moves, move{from: none, to: i, loop: none})
}

// noteNextSlice records the trip of a list whose items are slices, when a new one follows another.
func (w *walker) noteNextSlice(i int) {
	v := &w.visits[i]
	list := w.topology.nodes[v.node].list
	if list == none || w.latest == none {
		return
	}
	if previous := &w.visits[w.latest]; w.topology.loops[list].members.has(previous.node) && previous.ended() < v.began() {
		w.moves = append(w.moves, move{from: w.latest, to: i, loop: list, doubtful: true})
	}
}

// mergeSlices brings the steps with no slice to where the slices are, before their visit i.
func (w *walker) mergeSlices(i int) {
	shared := &w.progress[noSlice]
	for _, slice := range w.unmerged {
		l := &w.progress[slice]
		l.unmerged = false
		w.front.setToBoth(l.passed, w.topology.orderOf(w.visits[i].node).before)
		w.moveFromFront(slice, move{to: i, loop: none, doubtful: true})
		for node := range l.passed.all() {
			last := w.cell(slice, node).last
			c := w.cell(noSlice, node)
			c.last = max(c.last, last)
		}
		shared.passed.addAll(l.passed)
		shared.version++
	}
	w.unmerged = w.unmerged[:0]
}

// moveFromFront records a move from each of the latest nodes in w.front.
func (w *walker) moveFromFront(slice int, m move) {
	w.topology.keepLatest(w.front)
	for node := range w.front.all() {
		m.from = w.cell(slice, node).last
		w.moves = append(w.moves, m)
	}
}

// beginPass takes a loop's back edge, so that visit i is the first of a new pass.
func (w *walker) beginPass(l *progress, loop, i int) {
	tripped, state := &w.topology.loops[loop], &l.loops[loop]
	l.passed.removeAll(tripped.members)
	l.version++
	state.tries, state.passBegan = state.tries+1, i
	if !tripped.walksList() {
		state.round++
	}
	for _, inner := range tripped.inner {
		round := state.round
		if !tripped.walksList() && !w.topology.loops[inner].walksList() {
			round = max(round, l.loops[inner].round+1)
		}
		l.loops[inner] = loopState{round: round, tries: 1, entered: i, passBegan: i}
	}
}

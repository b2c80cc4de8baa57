package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// findTracedVisits fills in visitOf.
func (w *walker) findTracedVisits(placed []placedStep) {
	w.visitOf = w.visitOf[:0]
	if w.trace == nil {
		return
	}
	for range w.trace.Calls {
		w.visitOf = append(w.visitOf, none)
	}
	for i := range w.visits {
		if call := placed[w.visits[i].step].call; call != trace.None {
			w.visitOf[call] = i
		}
	}
}

// followTrace gives visit i the moves and the round that the trace proves, which are none while it is awaited.
func (w *walker) followTrace(i int) {
	v := &w.visits[i]
	if v.call == nil {
		return
	}
	v.round, v.lastRound, v.carried = 1, false, false
	for _, trip := range v.call.Trips {
		index := w.topology.findLoop(trip.Loop)
		if index == none {
			continue
		}
		loop := &w.topology.loops[index]
		v.lastRound = v.lastRound || trip.Index+1 >= loop.MaxRounds
		if !loop.walksList() {
			v.round = trip.Index + 1
		}
	}
	if v.given > 0 {
		v.round = v.given
	}
	// A call of an earlier launch has no known way to it.
	if v.call.WaitedFor == nil || w.cameTheSameWay(v) {
		return
	}
	if len(v.call.WaitedFor) == 0 {
		w.moves = append(w.moves, move{from: none, to: i, loop: none})
	}
	for _, waited := range v.call.WaitedFor {
		if from := w.visitOf[waited]; from != none && w.visits[from].node != none {
			loop := w.topology.findLoop(trace.LoopBetween(&w.trace.Calls[waited], v.call))
			w.moves = append(w.moves, move{from: from, to: i, loop: loop})
		}
	}
}

// cameTheSameWay reports whether v's moves would repeat those of the visit before it. Each item of a large fan-out can
// wait for all the items of another.
func (w *walker) cameTheSameWay(v *visit) bool {
	if w.latest == none {
		return false
	}
	previous := &w.visits[w.latest]
	return previous.node == v.node && previous.slice == v.slice && previous.call != nil && previous.call.WaitedFor != nil &&
		slices.Equal(previous.call.WaitedFor, v.call.WaitedFor)
}

// supersedeByTrace marks the visits that the trace proves to have been redone, whatever graph they are on.
func (w *walker) supersedeByTrace() {
	for i := range w.visits {
		v := &w.visits[i]
		if v.call == nil {
			continue
		}
		v.again = v.again || v.call.Repeats
		if v.call.RedoneBy == trace.None {
			continue
		}
		// An agent that was cut off has redone nothing.
		if redo := w.visitOf[v.call.RedoneBy]; redo != none && w.visits[redo].status != run.Interrupted {
			w.supersede(i, redo)
		}
	}
}

// tracedEnding returns the return or throw that ran, if the trace knows its terminal.
func (s *walkedRun) tracedEnding(result result) (ending, bool) {
	w := s.walker
	if !s.topology.ofRunScript || w.trace == nil || w.trace.Ending == nil {
		return ending{}, false
	}
	traced := w.trace.Ending
	terminal := s.topology.find(traced.Terminal)
	if terminal == none || traced.Threw != (s.run.Status() == run.Failed) {
		return ending{}, false
	}
	// The journal bears out the calls and not the result, which arguments that were not found could have changed.
	n := &s.topology.nodes[terminal]
	if !traced.Threw && s.fit(n, result) == contradicted {
		return ending{}, false
	}
	found := ending{terminal: terminal, status: s.terminalStatus(n)}
	if len(traced.WaitedFor) == 0 {
		found.paths = append(found.paths, s.topology.takenPath(nil, terminal, none))
	}
	for _, waited := range traced.WaitedFor {
		if from := w.visitOf[waited]; from != none && w.visits[from].node != none && s.showsSlice(w.visits[from].slice) {
			found.paths = append(found.paths, s.topology.takenPath(&w.visits[from], terminal, none))
		}
	}
	return found, true
}

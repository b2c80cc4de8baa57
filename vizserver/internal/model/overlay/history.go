package overlay

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// A moment is the start or the end of a visit.
type moment struct {
	sequence, visit int
	at              run.Millis
	start           bool
}

// A historyBuilder goes through the starts and ends of a run's visits in order, and records each change on the graph.
type historyBuilder struct {
	*totals
	graph *api.Graph
	// counted holds the status with which each visit is counted at its node. It is empty for a visit that is not counted.
	counted []run.Status
	// replaces lists, for each visit, the earlier visits that stop counting when it starts.
	replaces map[int][]int
	moves    []move
}

// addHistory adds to g each node's changes and the time of each edge that was taken.
func (s *walkedRun) addHistory(g *api.Graph) {
	p := historyBuilder{
		totals: newTotals(s), graph: g, moves: s.walker.moves,
		counted: make([]run.Status, len(s.walker.visits)), replaces: map[int][]int{},
	}
	p.now = s.run.StartedAt
	moments := make([]moment, 0, 2*len(s.walker.visits))
	for i, v := range s.visits() {
		step := s.run.Steps[v.step]
		started, _ := step.Span(v.first)
		moments = append(moments, moment{v.began(), i, started, true})
		if _, last := step.Span(v.last); !v.status.Open() {
			moments = append(moments, moment{v.ended(), i, last, false})
		}
		if !v.shown() {
			p.replaces[v.replacedBy] = append(p.replaces[v.replacedBy], i)
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Or(cmp.Compare(a.sequence, b.sequence), cmp.Compare(a.at, b.at)) })
	for _, m := range moments {
		p.apply(m)
	}
	p.finish()
	for i := range g.Edges {
		g.Edges[i].TakenAt = p.takenAt[i]
	}
}

func (p *historyBuilder) apply(m moment) {
	// Time never goes backwards here, although the clocks of different files disagree and an unknown time is zero.
	p.now = max(p.now, m.at)
	v := &p.walker.visits[m.visit]
	switch {
	case m.start:
		p.reach(v)
		p.set(m.visit, run.Running)
		for _, old := range p.replaces[m.visit] {
			p.set(old, "")
		}
		for ; len(p.moves) > 0 && p.moves[0].to <= m.visit; p.moves = p.moves[1:] {
			p.light(p.pathOf(p.moves[0]))
		}
	case v.status == run.Interrupted:
		p.now = max(p.now, p.run.EndedAt())
		fallthrough
	default:
		if p.counted[m.visit] != "" {
			p.set(m.visit, v.status)
		}
	}
	p.recordChanges()
}

// finish applies what has no moment of its own: waits that have begun, and the end of the run.
func (p *historyBuilder) finish() {
	for i, v := range p.visits() {
		if v.status == run.Waiting {
			_, last := p.run.Steps[v.step].Span(v.last)
			p.now = max(p.now, last)
			p.set(i, run.Waiting)
		}
	}
	p.now = max(p.now, p.run.EndedAt())
	p.end()
	p.recordChanges()
}

func (p *historyBuilder) set(i int, status run.Status) {
	v := &p.walker.visits[i]
	if p.counted[i] != "" {
		p.count(v, p.counted[i], -1)
	}
	p.counted[i] = status
	if status != "" {
		p.count(v, status, 1)
	}
}

// recordChanges records the nodes that have changed. Of the changes at one time only the last is kept.
func (p *historyBuilder) recordChanges() {
	p.settle()
	for i := range p.graph.Nodes {
		history := p.graph.Nodes[i].History
		if n := len(history); n > 0 && history[n-1].At == p.now {
			history = history[:n-1]
		}
		previous := api.Change{Status: run.Pending}
		if len(history) > 0 {
			previous = history[len(history)-1]
		}
		if status, round := p.state(i); status != previous.Status || round != previous.Round {
			history = append(history, api.Change{At: p.now, Status: status, Round: round})
		}
		p.graph.Nodes[i].History = history
	}
}

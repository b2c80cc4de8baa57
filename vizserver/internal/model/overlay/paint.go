package overlay

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// mostTallied is how many of its commonest words a node lists.
const mostTallied = 4

// A walkedRun is a run that has been placed and walked, as one call of Apply looks at it.
type walkedRun struct {
	topology *topology
	run      *run.Run
	rules    *verdict.Rules
	placer   *placer
	walker   *walker
	slice    string
	ending   ending
}

func (s *walkedRun) showsSlice(slice int) bool {
	return s.slice == "" || slice == noSlice || s.placer.slices[slice] == s.slice
}

// visits yields the visits that are on a node and in the chosen slice.
func (s *walkedRun) visits() iter.Seq2[int, *visit] {
	return func(yield func(int, *visit) bool) {
		for i := range s.walker.visits {
			if v := &s.walker.visits[i]; v.node != none && s.showsSlice(v.slice) && !yield(i, v) {
				return
			}
		}
	}
}

// shown tells whether a visit counts for its node now. Open work is never hidden.
func (v *visit) shown() bool { return v.replacedBy == none || v.status.Open() }

// pathOf returns the path of a move, or nil if the move is in another slice or was not made.
func (s *walkedRun) pathOf(m move) *path {
	var from *visit
	if m.from != none {
		from = &s.walker.visits[m.from]
	}
	to := &s.walker.visits[m.to]
	if !s.showsSlice(to.slice) || from != nil && (!s.showsSlice(from.slice) || s.lostRace(from)) {
		return nil
	}
	if !m.doubtful {
		return s.topology.takenPath(from, to.node, m.loop)
	}
	if found := s.topology.pathFrom(from, to.node, m.loop); found.detour <= pastFanOuts {
		return found
	}
	return nil
}

// lostRace tells whether a visit has yet to come to its join, which the winner of a race has gone through.
func (s *walkedRun) lostRace(v *visit) bool {
	n := &s.topology.nodes[v.node]
	return !n.many && (v.status.Open() || v.status == run.Interrupted) &&
		len(n.out) == 1 && s.topology.nodes[s.topology.edges[n.out[0]].to].Kind == vizgraph.KindJoin
}

// rulesOut tells whether the steps of an edge's nodes speak against it, though a move's path has it.
func (s *walkedRun) rulesOut(e *edge) bool {
	c := &s.walker.verdicts[e.from]
	switch {
	case s.neverRan(e.from) && (e.On != "" || !s.topology.nodes[e.from].mayBeEmpty()), s.neverRan(e.to) && !s.topology.nodes[e.to].mayBeEmpty():
		return true
	case e.OrExhausted, !s.topology.nodes[e.from].many, c.visits == 0:
		return false
	}
	// Which item went on is not known, so a move from a fan-out has no verdict of its own.
	return e.On == vizgraph.Pass && c.fails == c.visits || e.On == vizgraph.Fail && c.passes == c.visits
}

// neverRan tells whether a script's agent is known not to have run. A graph written by hand may be passed by.
func (s *walkedRun) neverRan(node int) bool {
	return s.topology.scripted && !s.walker.unmapped && s.topology.nodes[node].HasSteps() && s.walker.verdicts[node].visits == 0
}

// paint gives the nodes and edges of g their present state.
func (s *walkedRun) paint(g *api.Graph) {
	b := newTotals(s)
	for _, v := range s.visits() {
		b.reach(v)
		if v.shown() {
			b.count(v, v.status, 1)
			if v.carried {
				// The bound is for one entry of the loop, while this round also counts those of earlier entries.
				g.Nodes[v.node].MaxRounds = 0
			}
		}
	}
	for _, m := range s.walker.moves {
		b.light(s.pathOf(m))
	}
	b.end()
	b.settle()
	for i := range g.Nodes {
		g.Nodes[i].Status, g.Nodes[i].Round = b.state(i)
		g.Nodes[i].MayHaveRun = b.fitted.has(i) && g.Nodes[i].Status == run.Pending && !s.walker.awaitsTrace
		g.Nodes[i].Counts = b.nodes[i].counts()
	}
	for i := range g.Edges {
		g.Edges[i].Taken = b.taken[i]
	}
	s.tallyVerdicts(g)
	s.tallyResults(g)
}

// tallyResults gives each node the headline of its results. It counts the steps that the node's table of results counts.
func (s *walkedRun) tallyResults(g *api.Graph) {
	sums := make([]tally.Sum, len(g.Nodes))
	for _, v := range s.visits() {
		hasAnswered := v.status == run.Done || v.status == run.Pass || v.status == run.Fail
		if hasAnswered && v.shown() && !v.superseded && v.last.Result != nil {
			sums[v.node].Add(v.last.Result.Counts)
		}
	}
	for i := range g.Nodes {
		g.Nodes[i].Found = sums[i].Headline(len(g.Nodes[i].Tally) > 0)
	}
}

func (s *walkedRun) tallyVerdicts(g *api.Graph) {
	type key struct {
		node int
		word string
	}
	places := map[key]int{}
	add := func(node int, word string) {
		words := &g.Nodes[node].Tally
		// Most nodes have a few words, which are quicker to go through than to hash.
		place := slices.IndexFunc((*words)[:min(len(*words), mostTallied)], func(t api.Tally) bool { return t.Word == word })
		if place < 0 {
			var known bool
			place, known = places[key{node, word}]
			if !known {
				place = len(*words)
				places[key{node, word}], *words = place, append(*words, api.Tally{Word: word})
			}
		}
		(*words)[place].Count++
	}
	for _, v := range s.visits() {
		if !v.shown() {
			continue
		}
		if v.verdict != "" {
			add(v.node, v.verdict)
		}
		for _, word := range s.placer.steps[v.step].findings.of(v.last.Result, s.rules) {
			add(v.node, word)
		}
	}
	for i := range g.Nodes {
		words := g.Nodes[i].Tally
		slices.SortFunc(words, func(a, b api.Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Word, b.Word)) })
		g.Nodes[i].Tally = words[:min(len(words), mostTallied)]
	}
}

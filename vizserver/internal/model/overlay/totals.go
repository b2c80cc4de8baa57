package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// byUrgency lists the step statuses so that a node takes the first that one of its steps has.
var byUrgency = [...]run.Status{run.Waiting, run.Running, run.Error, run.Fail, run.Interrupted, run.Done, run.Pass}

// totals add up visits and paths to the state of each node. The present and the history use the same sums.
type totals struct {
	*walkedRun
	nodes []nodeSum
	taken []bool
	// takenAt holds what now was when each edge was first taken.
	takenAt []run.Millis
	now     run.Millis
	// crossed are the branches, forks and joins that the run went through.
	crossed nodeSet
	// stillReachable holds, for each slice that has started, the nodes that can still run in it.
	stillReachable []nodeSet
	// reachableIn counts the slices in which each node can still run, of the slicesStarted.
	reachableIn   []int
	slicesStarted int
	// possible are the nodes that can still run, as of findPossible.
	possible nodeSet
	// fitted are the nodes that an unmapped step may be on.
	fitted nodeSet
	ended  bool
}

type nodeSum struct {
	statuses [len(byUrgency)]int
	// rounds and openRounds count the visits of each round, and are in its order.
	rounds, openRounds []roundCount
	retrying           int
}

type roundCount struct{ round, count int }

func newTotals(s *walkedRun) *totals {
	return &totals{
		walkedRun: s, nodes: make([]nodeSum, len(s.topology.nodes)), taken: make([]bool, len(s.topology.edges)), takenAt: make([]run.Millis, len(s.topology.edges)),
		crossed: s.topology.newSet(), stillReachable: make([]nodeSet, len(s.placer.slices)), reachableIn: make([]int, len(s.topology.nodes)), possible: s.topology.newSet(),
		fitted: s.fittedByUnmapped(),
	}
}

func (s *walkedRun) fittedByUnmapped() nodeSet {
	fitted := s.topology.newSet()
	var last []string
	for i := range s.placer.steps {
		step := &s.placer.steps[i]
		if step.node != none || step.obsolete || !s.showsSlice(step.slice) || slices.Equal(step.fits, last) {
			continue
		}
		last = step.fits
		for _, id := range step.fits {
			fitted.add(s.topology.find(id))
		}
	}
	return fitted
}

// count adds a visit in some status to its node, or takes it off again.
func (b *totals) count(v *visit, status run.Status, change int) {
	sum := &b.nodes[v.node]
	urgency := slices.Index(byUrgency[:], status)
	if urgency < 0 {
		urgency = slices.Index(byUrgency[:], run.Done)
	}
	sum.statuses[urgency] += change
	sum.rounds = countIn(sum.rounds, v.round, change)
	if status.Open() {
		sum.openRounds = countIn(sum.openRounds, v.round, change)
		if v.again {
			sum.retrying += change
		}
	}
}

func countIn(rounds []roundCount, round, change int) []roundCount {
	i, found := slices.BinarySearchFunc(rounds, round, func(c roundCount, round int) int { return c.round - round })
	if !found {
		return slices.Insert(rounds, i, roundCount{round, change})
	}
	rounds[i].count += change
	if rounds[i].count == 0 {
		return slices.Delete(rounds, i, i+1)
	}
	return rounds
}

// reach rules out, in a visit's slice, the nodes that it has left behind.
func (b *totals) reach(v *visit) {
	stillReachable, slice := b.topology.orderOf(v.node).stillReachable, b.stillReachable[v.slice]
	if slice != nil && slice.within(stillReachable) {
		return
	}
	b.countReachable(v.slice, -1)
	if slice == nil {
		b.stillReachable[v.slice] = slices.Clone(stillReachable)
	} else {
		slice.setToBoth(slice, stillReachable)
	}
	b.countReachable(v.slice, 1)
}

func (b *totals) countReachable(slice, change int) {
	if slice == noSlice || b.stillReachable[slice] == nil {
		return
	}
	b.slicesStarted += change
	for node := range b.stillReachable[slice].all() {
		b.reachableIn[node] += change
	}
}

func (b *totals) light(p *path) {
	if p == nil {
		return
	}
	for _, e := range p.edges {
		if !b.rulesOut(&b.topology.edges[e]) {
			b.take(e)
		}
	}
	for _, node := range p.nodes {
		if !b.topology.nodes[node].HasSteps() {
			b.crossed.add(node)
		}
	}
}

func (b *totals) take(edge int) {
	if !b.taken[edge] {
		b.taken[edge], b.takenAt[edge] = true, b.now
	}
}

// lightForks lights the routes of a crossed fork that lead to a node that ran, whatever other ways lead there.
func (b *totals) lightForks() {
	for _, fork := range b.topology.forks {
		for _, e := range b.topology.nodes[fork].out {
			if b.crossed.has(fork) && b.hasReached(b.topology.edges[e].to) {
				b.take(e)
			}
		}
	}
}

// lightVerdicts lights the edges that some of a fan-out's items took past nodes which others of them went through.
func (b *totals) lightVerdicts() {
	for _, i := range b.topology.itemRoutes {
		e := &b.topology.edges[i]
		c := &b.walker.verdicts[e.from]
		had := e.On == vizgraph.Pass && c.passes > 0 || e.On == vizgraph.Fail && c.fails > 0
		if had && b.slice == "" && (b.hasReached(e.to) || b.ended && e.to == b.ending.terminal) {
			b.take(i)
		}
	}
}

func (b *totals) hasReached(node int) bool {
	return len(b.nodes[node].rounds) > 0 || b.crossed.has(node)
}

// settle works out what follows from the visits and paths so far.
func (b *totals) settle() {
	b.lightForks()
	b.lightVerdicts()
	b.findPossible()
}

// end lights the way to the terminal, if the run is over.
func (b *totals) end() {
	b.ended = b.run.End != nil || b.ending.terminal != none
	for _, p := range b.ending.paths {
		b.light(p)
	}
	if b.ending.terminal == none || !b.topology.scripted {
		return
	}
	// The script can have waited for an agent on its way to a later one, while the graph leads straight to the end.
	for _, e := range b.topology.nodes[b.ending.terminal].in {
		from := b.topology.edges[e].from
		status, _ := b.state(from)
		if len(b.topology.nodes[from].out) == 1 && b.hasReached(from) && status != run.Interrupted {
			b.take(e)
		}
	}
}

func (b *totals) findPossible() {
	clear(b.possible)
	if b.ended {
		return
	}
	shared := b.stillReachable[noSlice]
	for node := range b.nodes {
		if (shared == nil || shared.has(node)) && (b.slicesStarted == 0 || b.reachableIn[node] > 0) {
			b.possible.add(node)
		}
		// Open work can lead anywhere, also in a run that does not keep to the graph's order.
		if len(b.nodes[node].openRounds) > 0 {
			b.possible.addAll(b.topology.orderOf(node).ahead)
		}
	}
}

// state returns a node's status and round. Its round is that of its open work, if it has any.
func (b *totals) state(node int) (run.Status, int) {
	sum := &b.nodes[node]
	switch {
	case len(sum.rounds) > 0:
		status, rounds := byUrgency[slices.IndexFunc(sum.statuses[:], func(n int) bool { return n > 0 })], sum.rounds
		if status == run.Running && sum.retrying > 0 {
			status = run.Retry
		}
		if len(sum.openRounds) > 0 {
			rounds = sum.openRounds
		}
		return status, rounds[len(rounds)-1].round
	case b.ended && node == b.ending.terminal:
		return b.ending.status, 0
	case b.crossed.has(node):
		return run.Done, 0
	case b.possible.has(node), b.fitted.has(node):
		return run.Pending, 0
	default:
		return run.Skipped, 0
	}
}

func (sum *nodeSum) counts() api.Counts {
	if len(sum.rounds) == 0 {
		return nil
	}
	counts := api.Counts{}
	for i, n := range sum.statuses {
		if n > 0 {
			counts[byUrgency[i]] = n
		}
	}
	return counts
}

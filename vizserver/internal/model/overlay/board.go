package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// byUrgency lists the step statuses so that a node takes the first that one of its steps has.
var byUrgency = [...]run.Status{run.Waiting, run.Running, run.Error, run.Fail, run.Interrupted, run.Done, run.Pass}

// A board adds up visits and paths to the state of each node. The present and the history use the same sums.
type board struct {
	*scene
	nodes []nodeSum
	taken []bool
	// takenAt holds what now was when each edge was first taken.
	takenAt []run.Millis
	now     run.Millis
	// crossed are the branches, forks and joins that the run went through.
	crossed nodeSet
	// spared holds, for each lane that has started, the nodes that can still run in it.
	spared []nodeSet
	// sparedBy counts the slices in which each node can still run, of the slicesStarted.
	sparedBy      []int
	slicesStarted int
	// possible are the nodes that can still run, as of findPossible.
	possible nodeSet
	ended    bool
}

type nodeSum struct {
	statuses [len(byUrgency)]int
	// rounds and openRounds count the visits of each round, and are in its order.
	rounds, openRounds []roundCount
	retrying           int
}

type roundCount struct{ round, count int }

func newBoard(s *scene) *board {
	return &board{
		scene: s, nodes: make([]nodeSum, len(s.plan.nodes)), taken: make([]bool, len(s.plan.edges)), takenAt: make([]run.Millis, len(s.plan.edges)),
		crossed: s.plan.newSet(), spared: make([]nodeSet, len(s.placer.slices)), sparedBy: make([]int, len(s.plan.nodes)), possible: s.plan.newSet(),
	}
}

// count adds a visit in some status to its node, or takes it off again.
func (b *board) count(v *visit, status run.Status, change int) {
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
	if rounds[i].count += change; rounds[i].count == 0 {
		return slices.Delete(rounds, i, i+1)
	}
	return rounds
}

// reach rules out, in a visit's lane, the nodes that it has left behind.
func (b *board) reach(v *visit) {
	spared, lane := b.plan.orderOf(v.node).spared, b.spared[v.lane]
	if lane != nil && lane.within(spared) {
		return
	}
	b.countSpared(v.lane, -1)
	if lane == nil {
		b.spared[v.lane] = slices.Clone(spared)
	} else {
		lane.setToBoth(lane, spared)
	}
	b.countSpared(v.lane, 1)
}

func (b *board) countSpared(lane, change int) {
	if lane == sharedLane || b.spared[lane] == nil {
		return
	}
	b.slicesStarted += change
	for node := range b.spared[lane].all() {
		b.sparedBy[node] += change
	}
}

func (b *board) light(p *path) {
	if p == nil {
		return
	}
	for _, e := range p.edges {
		if !b.rulesOut(&b.plan.edges[e]) {
			b.take(e)
		}
	}
	for _, node := range p.nodes {
		if !b.plan.nodes[node].HasSteps() {
			b.crossed.add(node)
		}
	}
}

func (b *board) take(edge int) {
	if !b.taken[edge] {
		b.taken[edge], b.takenAt[edge] = true, b.now
	}
}

// lightForks lights the routes of a crossed fork that lead to a node that ran, whatever other ways lead there.
func (b *board) lightForks() {
	for _, fork := range b.plan.forks {
		for _, e := range b.plan.nodes[fork].out {
			if b.crossed.has(fork) && b.hasReached(b.plan.edges[e].to) {
				b.take(e)
			}
		}
	}
}

// lightVerdicts lights the edges that some of a fan-out's items took past nodes which others of them went through.
func (b *board) lightVerdicts() {
	for _, i := range b.plan.itemRoutes {
		e := &b.plan.edges[i]
		c := &b.walker.verdicts[e.from]
		had := e.On == vizgraph.Pass && c.passes > 0 || e.On == vizgraph.Fail && c.fails > 0
		if had && b.slice == "" && (b.hasReached(e.to) || b.ended && e.to == b.ending.terminal) {
			b.take(i)
		}
	}
}

func (b *board) hasReached(node int) bool {
	return len(b.nodes[node].rounds) > 0 || b.crossed.has(node)
}

// settle works out what follows from the visits and paths so far.
func (b *board) settle() {
	b.lightForks()
	b.lightVerdicts()
	b.findPossible()
}

// end lights the way to the terminal, if the run is over.
func (b *board) end() {
	b.ended = b.run.End != nil || b.ending.terminal != none
	for _, p := range b.ending.paths {
		b.light(p)
	}
}

func (b *board) findPossible() {
	clear(b.possible)
	if b.ended {
		return
	}
	shared := b.spared[sharedLane]
	for node := range b.nodes {
		if (shared == nil || shared.has(node)) && (b.slicesStarted == 0 || b.sparedBy[node] > 0) {
			b.possible.add(node)
		}
		// Open work can lead anywhere, also in a run that does not keep to the graph's order.
		if len(b.nodes[node].openRounds) > 0 {
			b.possible.addAll(b.plan.orderOf(node).ahead)
		}
	}
}

// state returns a node's status and round. Its round is that of its open work, if it has any.
func (b *board) state(node int) (run.Status, int) {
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
	case b.possible.has(node):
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

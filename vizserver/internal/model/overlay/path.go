package overlay

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// A detour tells what a path has to go past that did not run.
type detour int

const (
	// direct paths go through branches, forks and joins alone.
	direct detour = iota
	// pastFanOuts paths go through fan-outs, whose lists may have been empty.
	pastFanOuts
	// pastAgents paths go through agents that were bypassed, or whose steps are unmapped.
	pastAgents
	noPath
)

// A pathQuery asks how a run came from one node to another.
type pathQuery struct {
	// from is none for the start of the run.
	from, to int
	// loop is the loop whose back edge the path takes, or none.
	loop int
	// outcome is the verdict at from, when that is known.
	outcome string
	// lastRound allows the ways out of a loop that has used its last round.
	lastRound bool
}

// A path holds the edges and the nodes that every answer to a query has in common.
type path struct {
	query        pathQuery
	detour       detour
	edges, nodes []int
}

func (p *topology) path(q pathQuery) *path {
	known := &p.paths[q.from-none]
	for _, found := range *known {
		if found.query == q {
			return found
		}
	}
	found := p.findPath(q)
	found.query, *known = q, append(*known, found)
	return found
}

func (p *topology) findPath(q pathQuery) *path {
	start := place{q.from, q.loop == none}
	if q.from == none {
		start.node = p.entry
		if p.entry == q.to {
			return &path{detour: direct}
		}
	}
	for detour := direct; detour < noPath && start.node != none; detour++ {
		s := search{p, q, detour}
		if q.from == none && !s.passes(p.entry) {
			continue
		}
		if way := s.anyWay(start); way != nil {
			return s.certainParts(way)
		}
	}
	return &path{detour: noPath}
}

// A search looks for the answers to a query whose detour is at most that of the search.
type search struct {
	*topology
	pathQuery
	detour detour
}

// A place is a node that a search has reached, before or after the query's back edge.
type place struct {
	node    int
	tripped bool
}

// A hop is a place and the edge that led to it.
type hop struct {
	place
	edge int
}

// hops yields the ways on from a place.
func (s *search) hops(at place, first bool) iter.Seq[hop] {
	return func(yield func(hop) bool) {
		for _, e := range s.nodes[at.node].out {
			next := place{s.edges[e].to, at.tripped || s.edges[e].loop == s.loop}
			if s.follows(e, at, first) && (next == place{s.to, true} || s.passes(next.node)) && !yield(hop{next, e}) {
				return
			}
		}
	}
}

// anyWay returns one answer, from its start on, or nil.
func (s *search) anyWay(start place) []hop {
	queue, parents, seen := []hop{{start, none}}, []int{none}, map[place]bool{start: true}
	for i := 0; i < len(queue); i++ {
		for next := range s.hops(queue[i].place, i == 0) {
			if next.place == (place{s.to, true}) {
				way := []hop{next}
				for ; i != none; i = parents[i] {
					way = append(way, queue[i])
				}
				slices.Reverse(way)
				return way
			}
			if !seen[next.place] {
				seen[next.place], queue, parents = true, append(queue, next), append(parents, i)
			}
		}
	}
	return nil
}

// certainParts keeps the edges and nodes of one answer that no other answer goes around.
func (s *search) certainParts(way []hop) *path {
	found := &path{detour: s.detour}
	indexOf, seen := map[place]int{}, map[place]bool{}
	for i, h := range way {
		indexOf[h.place] = i
	}
	// furthest is the last place of the way that can be reached by leaving it at or before the current one.
	furthest := 0
	for i, at := range way[:len(way)-1] {
		if furthest <= i && (i > 0 || s.from == none) {
			found.nodes = append(found.nodes, at.node)
		}
		for stack := []place{at.place}; len(stack) > 0; {
			from := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for next := range s.hops(from, i == 0 && from == at.place) {
				if index, onWay := indexOf[next.place]; onWay && next != way[i+1] {
					furthest = max(furthest, index)
				} else if !onWay && !seen[next.place] {
					seen[next.place], stack = true, append(stack, next.place)
				}
			}
		}
		if furthest <= i {
			found.edges = append(found.edges, way[i+1].edge)
		}
	}
	return found
}

func (s *search) passes(at int) bool {
	n := &s.nodes[at]
	return !n.HasSteps() || at != s.from && at != s.to && (s.detour == pastAgents || s.detour == pastFanOuts && n.many)
}

func (s *search) follows(i int, at place, first bool) bool {
	e := &s.edges[i]
	switch {
	case e.Exhausted && !s.lastRound:
		return false
	case first && s.outcome != "" && e.On != "" && e.On != s.outcome && !s.givesUp(e):
		return false
	case first && s.outcome == vizgraph.Pass && e.Exhausted && e.On == "" && s.hasVerdictRoutes(at.node):
		return false
	case !first && s.needsResult(e):
		return false
	case e.loop == none:
		return true
	case e.loop == s.loop:
		return !at.tripped
	default:
		// A loop that tests its condition at the top is left by way of its back edge.
		return !s.loops[e.loop].members.has(s.to) || !at.tripped && e.loop < s.loop
	}
}

// needsResult tells whether only an item's result can pick an edge out of a fan-out. A path that goes through the
// fan-out with no item cannot take it.
func (p *topology) needsResult(e *edge) bool {
	from, to := &p.nodes[e.from], &p.nodes[e.to]
	isPlain := func(e int) bool { return p.edges[e].On == "" && p.edges[e].When == "" }
	return p.scripted && from.FanOut != nil && to.FanOut != nil && (e.On != "" || e.When != "") && slices.ContainsFunc(from.out, isPlain)
}

// givesUp tells whether a failure in a loop's last round takes the edge, whichever verdict it is for.
func (s *search) givesUp(e *edge) bool {
	return e.OrExhausted && s.lastRound && s.outcome == vizgraph.Fail
}

func (p *topology) hasVerdictRoutes(node int) bool {
	return slices.ContainsFunc(p.nodes[node].out, func(e int) bool { return p.edges[e].On != "" })
}

// pathFrom returns the way from a visit, or from the start when that is nil, that agrees with its verdict and round.
func (p *topology) pathFrom(v *visit, to, loop int) *path {
	if v == nil {
		return p.path(pathQuery{from: none, to: to, loop: loop, lastRound: true})
	}
	return p.path(pathQuery{from: v.node, to: to, loop: loop, outcome: p.outcomeOf(v), lastRound: v.lastRound || len(p.nodes[v.node].loops) == 0})
}

// takenPath is pathFrom for a move that is known to have been made, whatever the verdict seemed to say.
func (p *topology) takenPath(v *visit, to, loop int) *path {
	agreeing := p.pathFrom(v, to, loop)
	// A script cannot pass an agent without running it, so there it is likelier that the verdict was misread.
	if v == nil || agreeing.detour < pastAgents || agreeing.detour == pastAgents && !p.scripted {
		return agreeing
	}
	if free := p.path(pathQuery{from: v.node, to: to, loop: loop, lastRound: true}); free.detour < agreeing.detour {
		return free
	}
	if p.ofRunScript {
		return cmp.Or(p.onlyPath(v.node, to), agreeing)
	}
	return agreeing
}

// onlyPath returns the way between two nodes with no back edge, or else with that of just one loop, or nil. The levels
// of a recursion do not tell which it is: a call of the base case takes no back edge, and a return takes one.
func (p *topology) onlyPath(from, to int) (only *path) {
	for _, loop := range append([]int{none}, p.nodes[from].loops...) {
		found := p.path(pathQuery{from: from, to: to, loop: loop, lastRound: true})
		switch {
		case found.detour >= pastAgents:
		case loop == none:
			return found
		case only != nil:
			return nil
		default:
			only = found
		}
	}
	return only
}

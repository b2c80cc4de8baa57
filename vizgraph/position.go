package vizgraph

import "slices"

const (
	// nowhere is the position before the first step.
	nowhere     = -1
	unreachable = 1 << 30
)

// A position is how far a run has come. It decides between nodes whose steps look alike.
type position struct {
	graph *Graph
	// flow is worked out on first use; most graphs never need it.
	flow *flow
	// last is the node of the latest step that was placed. lastName is the latest step's name, or empty if that
	// step was not placed.
	last     int
	lastName string
	// lost tells that a step could not be placed, so that last is in doubt. A step that fits only one node ends that.
	lost bool
	// missed tells that some step was left with no node, so that a node with no steps may still have run.
	missed bool
	// steps counts the steps on each node.
	steps []int
	// byName holds the node of the latest step with each label, or each prompt where there is no label.
	// It follows one item of a fan-out while others move at their own pace.
	byName    map[string]int
	distances map[int][]int
	reach     [][]bool
}

func newPosition(g *Graph) position {
	return position{graph: g, last: nowhere, steps: make([]int, len(g.Nodes)), byName: map[string]int{}, distances: map[int][]int{}}
}

func (p *position) findFlow() {
	if p.flow == nil {
		p.flow, p.reach = newFlow(p.graph), make([][]bool, len(p.graph.Nodes))
	}
}

// choose picks the candidate that the flow comes to next, and moves there.
func (p *position) choose(candidates []candidate, name string, overlaps bool) (node int, ok bool) {
	sibling := overlaps && name != "" && name == p.lastName && p.takesSibling(candidates)
	p.lastName = ""
	switch {
	case len(candidates) == 0:
		return 0, false
	case len(candidates) == 1:
		node, p.lost = candidates[0].node, false
	case sibling:
		node = p.last
	default:
		node, ok = p.nearest(candidates, name)
		if !ok || p.lost {
			p.lost = true
			return 0, false
		}
	}
	p.last, p.lastName, p.byName[name] = node, name, node
	p.steps[node]++
	return node, true
}

// takesSibling reports whether a step that has the latest step's name, and runs at the same time, can be taken for
// another item of the same fan-out.
func (p *position) takesSibling(candidates []candidate) bool {
	return p.isFanOut(p.last) && p.graph.Nodes[p.last].FanOut.Count == 0 && len(candidates) > 1 && p.forkOf(p.last) == nowhere &&
		slices.ContainsFunc(candidates, func(c candidate) bool { return c.node == p.last })
}

// nearest picks the candidate that the flow reaches first. It starts from the latest step's node, except in a
// fan-out, where items move at their own pace: there it starts from the node of the last step with the same name.
func (p *position) nearest(candidates []candidate, name string) (int, bool) {
	p.findFlow()
	from := p.last
	earlier, repeated := p.byName[name]
	followsItem := repeated && name != "" && p.isFanOut(earlier) && p.isFanOut(from) && !p.wantsMore(earlier)
	if followsItem {
		from = earlier
	} else if node, ok := p.openFanOut(candidates); ok {
		// With no name, a new item cannot be told from the next stage of an earlier one.
		return node, name != "" || p.wantsMore(node) && !p.graph.Nodes[node].FanOut.Pipeline
	}
	nearest := closest(candidates, p.distancesFrom(from))
	switch {
	case len(nearest) == 1:
		return nearest[0], true
	case len(nearest) > 1:
		return p.nextInFork(nearest)
	case followsItem && p.forkOf(earlier) == nowhere:
		return earlier, slices.ContainsFunc(candidates, func(c candidate) bool { return c.node == earlier })
	}
	return p.nextOnOtherRoute(candidates)
}

func closest(candidates []candidate, distance []int) (nodes []int) {
	least := unreachable
	for _, c := range candidates {
		if d := distance[c.node]; d < least {
			least, nodes = d, append(nodes[:0], c.node)
		} else if d == least && d < unreachable {
			nodes = append(nodes, c.node)
		}
	}
	return nodes
}

// nextOnOtherRoute is for a step that does not follow the latest one, since it is on another route of a fork.
// It takes the one candidate that has not begun and comes right after a node that has.
func (p *position) nextOnOtherRoute(candidates []candidate) (next int, ok bool) {
	for _, c := range candidates {
		if p.steps[c.node] == 0 && slices.ContainsFunc(p.flow.in[c.node], func(i int) bool { return p.steps[p.flow.index[p.flow.edges[i].From]] > 0 }) {
			if ok {
				return 0, false
			}
			next, ok = c.node, true
		}
	}
	return next, ok
}

func (p *position) isFanOut(node int) bool {
	return node != nowhere && p.graph.Nodes[node].FanOut != nil
}

// wantsMore reports whether a fan-out of a known size has yet to start some items of its current round.
func (p *position) wantsMore(node int) bool {
	fanOut := p.graph.Nodes[node].FanOut
	return fanOut != nil && fanOut.Count > 0 && p.steps[node]%fanOut.Count != 0
}

// openFanOut finds the fan-out that a new item starts on: the first one under way that can take more.
func (p *position) openFanOut(candidates []candidate) (int, bool) {
	if !p.isFanOut(p.last) {
		return 0, false
	}
	for _, c := range candidates {
		fanOut := p.graph.Nodes[c.node].FanOut
		if fanOut == nil || p.steps[c.node] == 0 {
			continue
		}
		if p.wantsMore(c.node) || fanOut.Count == 0 && (c.node == p.last || fanOut.Pipeline && p.graph.Nodes[p.last].FanOut.Pipeline) {
			return c.node, true
		}
	}
	return 0, false
}

// nextInFork picks among nodes that one fork is sure to start, which it does in the order of its routes.
func (p *position) nextInFork(nodes []int) (int, bool) {
	fork := p.forkOf(nodes[0])
	if fork == nowhere || slices.ContainsFunc(nodes, func(node int) bool { return p.forkOf(node) != fork }) {
		return 0, false
	}
	for _, i := range p.flow.out[fork] {
		if to := p.flow.index[p.flow.edges[i].To]; slices.Contains(nodes, to) {
			return to, p.flow.edges[i].When == ""
		}
	}
	return 0, false
}

// forkOf returns the fork that leads straight to the node.
func (p *position) forkOf(node int) int {
	p.findFlow()
	for _, i := range p.flow.in[node] {
		if from := p.flow.index[p.flow.edges[i].From]; p.graph.Nodes[from].Kind == KindFork {
			return from
		}
	}
	return nowhere
}

// distancesFrom gives, for each node, the fewest nodes with steps that a run at from passes on its way there.
// After the first node of one of a fork's routes come the first nodes of its later routes.
func (p *position) distancesFrom(from int) []int {
	if distance, ok := p.distances[from]; ok {
		return distance
	}
	distance := slices.Repeat([]int{unreachable}, len(p.graph.Nodes))
	var level []int
	var arrive func(node, d int)
	leave := func(node, d int) {
		for _, i := range p.flow.out[node] {
			arrive(p.flow.index[p.flow.edges[i].To], d)
		}
	}
	arrive = func(node, d int) {
		if distance[node] <= d {
			return
		}
		distance[node] = d
		if p.graph.Nodes[node].HasSteps() {
			level = append(level, node)
		} else {
			leave(node, d)
		}
	}
	if from == nowhere {
		arrive(p.flow.index[p.graph.Entry], 0)
	} else if later := p.laterRoutes(from); len(later) > 0 {
		for _, i := range later {
			arrive(p.flow.index[p.flow.edges[i].To], 0)
		}
		if !slices.ContainsFunc(later, func(i int) bool { return p.flow.edges[i].When == "" }) {
			leave(from, 0)
		} else {
			level = append(level, from)
		}
	} else {
		leave(from, 0)
	}
	for d := 1; len(level) > 0; d++ {
		reached := level
		level = nil
		for _, node := range reached {
			leave(node, d)
		}
	}
	p.distances[from] = distance
	return distance
}

// laterRoutes returns the edges by which the node's fork starts other nodes after it.
func (p *position) laterRoutes(node int) []int {
	fork := p.forkOf(node)
	if fork == nowhere {
		return nil
	}
	routes := p.flow.out[fork]
	return routes[1+slices.IndexFunc(routes, func(i int) bool { return p.flow.index[p.flow.edges[i].To] == node }):]
}

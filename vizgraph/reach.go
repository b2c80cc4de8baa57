package vizgraph

import "slices"

// dropOutOfReach removes each candidate that the run has left behind or cannot have reached, provided that a reachable
// candidate fits the step at least as well. Nodes drawn from the same agent() line count as fitting a label equally
// well, since their patterns differ only in how much of the label each use of the call spells out.
func (p *position) dropOutOfReach(candidates []candidate) []candidate {
	if len(candidates) < 2 {
		return candidates
	}
	p.findFlow()
	inReach := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return p.isLeftBehind(c.node) || p.isNotYetReached(c.node) })
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		line := p.graph.Nodes[c.node].Line
		return !slices.Contains(inReach, c) && slices.ContainsFunc(inReach, func(other candidate) bool {
			sameCall := line > 0 && p.graph.Nodes[other.node].Line == line
			return (sameCall || other.label >= c.label) && (other.prompt >= c.prompt || sameCall && p.isLeftBehind(c.node))
		})
	})
}

// isLeftBehind tells whether the run has begun a node that waits for this one, and from which no route leads back.
func (p *position) isLeftBehind(node int) bool {
	for later, follows := range p.reachFrom(node) {
		if follows && p.steps[later] > 0 && (!p.isPipelineStage(node) || !p.isPipelineStage(later)) && !p.reachFrom(later)[node] {
			return true
		}
	}
	return false
}

// isNotYetReached tells whether each way to the node is through one that it must wait for, and that has not begun.
func (p *position) isNotYetReached(node int) bool {
	if p.missed || p.steps[node] > 0 || node == p.flow.index[p.graph.Entry] {
		return false
	}
	seen := map[int]bool{node: true}
	for queue := []int{node}; len(queue) > 0; queue = queue[1:] {
		for _, i := range p.flow.in[queue[0]] {
			from := p.flow.index[p.flow.edges[i].From]
			switch n := &p.graph.Nodes[from]; {
			case seen[from]:
			case !n.HasSteps() && (n.ID == p.graph.Entry || p.ledToSteps(from)):
				return false
			case !n.HasSteps():
				seen[from], queue = true, append(queue, from)
			case p.steps[from] > 0, !p.mustRunBefore(from, node):
				return false
			}
		}
	}
	return true
}

// ledToSteps tells whether a node that comes right after this one has begun.
func (p *position) ledToSteps(node int) bool {
	return slices.ContainsFunc(p.flow.out[node], func(i int) bool { return p.steps[p.flow.index[p.flow.edges[i].To]] > 0 })
}

// mustRunBefore reports whether a run that reaches node by way of from must have had a step on from.
// It need not when from is a fan-out or in a loop, since a list can be empty.
func (p *position) mustRunBefore(from, node int) bool {
	n := &p.graph.Nodes[from]
	if n.FanOut != nil {
		return p.isPipelineStage(from) && p.isPipelineStage(node) && n.FanOut.Over == p.graph.Nodes[node].FanOut.Over
	}
	return n.Kind == KindAgent && !slices.ContainsFunc(p.flow.loops, func(l Loop) bool { return slices.Contains(l.Nodes, n.ID) })
}

func (p *position) isPipelineStage(node int) bool {
	return p.isFanOut(node) && p.graph.Nodes[node].FanOut.Pipeline
}

// reachFrom tells for each node whether routes lead to it from this one, which counts as leading to itself.
func (p *position) reachFrom(from int) []bool {
	if p.reach[from] == nil {
		reach := make([]bool, len(p.graph.Nodes))
		reach[from] = true
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for _, i := range p.flow.out[queue[0]] {
				if to := p.flow.index[p.flow.edges[i].To]; !reach[to] {
					reach[to], queue = true, append(queue, to)
				}
			}
		}
		p.reach[from] = reach
	}
	return p.reach[from]
}

package forecast

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// routes are the edges of a graph, between the indexes of its nodes.
type routes struct {
	nodes []api.Node
	index map[string]int
	// forward leaves out the edges that start a loop's next round.
	all, forward [][]int
}

func newRoutes(g *api.Graph) *routes {
	r := &routes{nodes: g.Nodes, index: make(map[string]int, len(g.Nodes)), all: make([][]int, len(g.Nodes)), forward: make([][]int, len(g.Nodes))}
	for i := range g.Nodes {
		r.index[g.Nodes[i].ID] = i
	}
	for _, edge := range g.Edges {
		from, to := r.index[edge.From], r.index[edge.To]
		r.all[from] = append(r.all[from], to)
		if !edge.Back {
			r.forward[from] = append(r.forward[from], to)
		}
	}
	return r
}

func (r *routes) has(id string) bool {
	_, found := r.index[id]
	return found
}

// reachable marks the nodes that one edge or more lead to from some nodes.
func reachable(edges [][]int, from []int) []bool {
	reached := make([]bool, len(edges))
	for open := slices.Clone(from); len(open) > 0; open = open[1:] {
		for _, next := range edges[open[0]] {
			if !reached[next] {
				reached[next], open = true, append(open, next)
			}
		}
	}
	return reached
}

// isCertain reports whether one of some nodes has no way to an end that goes round a node.
func (r *routes) isCertain(node int, from []int) bool {
	canEnd := make([]bool, len(r.nodes))
	ends := func(i int) bool { return canEnd[i] }
	for changed := true; changed; {
		changed = false
		for i, next := range slices.Backward(r.all) {
			can := len(next) == 0 || slices.ContainsFunc(next, ends)
			if r.nodes[i].Kind == "fork" {
				can = !slices.ContainsFunc(next, func(i int) bool { return !canEnd[i] })
			}
			if can && i != node && !canEnd[i] {
				canEnd[i], changed = true, true
			}
		}
	}
	return slices.ContainsFunc(from, func(i int) bool { return !canEnd[i] })
}

// longest returns the greatest sum of weights along forward edges.
func (r *routes) longest(weights []float64) (longest float64) {
	sums, seen := make([]float64, len(weights)), make([]bool, len(weights))
	var from func(i int) float64
	from = func(i int) float64 {
		if !seen[i] {
			seen[i] = true
			for _, next := range r.forward[i] {
				sums[i] = max(sums[i], from(next))
			}
			sums[i] += weights[i]
		}
		return sums[i]
	}
	for i, weight := range weights {
		if weight > 0 {
			longest = max(longest, from(i))
		}
	}
	return longest
}

package vizgraph

import "slices"

// What a node or an ending adds to the worth of a path. The main path is the one with the most calls, but it is not
// the way to a failure for the sake of a call or two, nor the way back into a loop.
const (
	worthOfCall    = 10
	worthOfMark    = 1
	worthOfFailure = -25
	worthOfLoopEnd = -1 << 20
)

// mostEnds is the number of terminals that the last row can have. Further ones are tags.
const mostEnds = 4

// mainPath returns the nodes of the spine.
func (f *flow) mainPath(sections []section) (path []int) {
	worth, next := make([]int, len(f.graph.Nodes)), make([]int, len(f.graph.Nodes))
	for i := range next {
		next[i] = -1
	}
	for _, s := range slices.Backward(sections) {
		for _, node := range slices.Backward(s.nodes) {
			next[node], worth[node] = f.bestWayOn(node, worth)
			if f.graph.Nodes[node].HasSteps() {
				worth[node] += worthOfCall
			} else {
				worth[node] += worthOfMark
			}
		}
	}
	node, ok := f.index[f.graph.Entry]
	for ; ok && node >= 0; node = next[node] {
		path = append(path, node)
	}
	return path
}

// bestWayOn returns the node that the worthiest path from a node goes to, or -1, and the worth of the path from there.
func (f *flow) bestWayOn(node int, worth []int) (next, most int) {
	var best []int
	for _, i := range f.onward(node) {
		w := worth[f.target(i)]
		if f.isFailure(i) {
			w += worthOfFailure
		}
		if best == nil || w > most {
			best, most = []int{f.target(i)}, w
		} else if w == most {
			best = append(best, f.target(i))
		}
	}
	switch {
	case best == nil && len(f.out[node]) > 0 && !slices.ContainsFunc(f.out[node], func(i int) bool { return f.target(i) == node }):
		return -1, worthOfLoopEnd
	case best == nil:
		return -1, 0
	}
	// The middle one of equal branches leaves the others on both sides of the spine.
	return best[(len(best)-1)/2], most
}

// withLoopBodies adds to a path the calls that lead only back into a loop, where the path has no node in their rows.
// They are often the bulk of the work, and beside the path they would step sideways.
func (f *flow) withLoopBodies(path []int, rows []row) (spine []int) {
	leadsBack := make([]bool, len(f.graph.Nodes))
	for _, r := range slices.Backward(rows) {
		for _, node := range r.nodes {
			leadsBack[node] = !slices.Contains(path, node) && slices.ContainsFunc(f.out[node], func(i int) bool {
				return f.edges[i].Back && f.target(i) != node || leadsBack[f.target(i)]
			})
		}
	}
	for _, r := range rows {
		if len(path) > 0 && slices.Contains(r.nodes, path[0]) {
			spine, path = append(spine, path[0]), path[1:]
			continue
		}
		follows := func(i int) bool { return !f.edges[i].Back && f.index[f.edges[i].From] == spine[len(spine)-1] }
		if node := r.nodes[0]; len(r.nodes) == 1 && len(spine) > 0 && leadsBack[node] && slices.ContainsFunc(f.in[node], follows) {
			spine = append(spine, node)
		}
	}
	return append(spine, path...)
}

// isFailure tells whether an edge ends the run because something went wrong.
func (f *flow) isFailure(edge int) bool {
	e := f.edges[edge]
	return f.ends(edge) && (e.On == Fail || e.Exhausted || f.graph.Nodes[f.target(edge)].Throws)
}

// forms returns the form of each edge.
func (f *flow) forms(spine []int, rows []row) []Form {
	drawn := f.drawnEnds(spine)
	forms := make([]Form, len(f.edges))
	for i, e := range f.edges {
		switch {
		case f.ends(i):
			if !f.leadsToEnd(i, drawn, spine, rows) {
				forms[i] = Exit
			}
		case !e.Back || !f.repeatsOneCall(e):
		case e.NextItem:
			forms[i] = EachItem
		default:
			forms[i] = Retry
		}
	}
	return forms
}

// drawnEnds returns the terminals of the last row: the spine's own, and the other outcomes of the node before it.
func (f *flow) drawnEnds(spine []int) []int {
	if len(spine) < 2 || !f.graph.Nodes[spine[len(spine)-1]].Terminal {
		return nil
	}
	ends := []int{spine[len(spine)-1]}
	for _, i := range f.onward(spine[len(spine)-2]) {
		if f.ends(i) && !f.isFailure(i) && !slices.Contains(ends, f.target(i)) && len(ends) < mostEnds {
			ends = append(ends, f.target(i))
		}
	}
	return ends
}

// leadsToEnd tells whether an edge to a terminal is a line: it is the spine's last, or the only way on from a node
// of the last row, or it only skips a last call.
func (f *flow) leadsToEnd(edge int, drawn, spine []int, rows []row) bool {
	from, to := f.index[f.edges[edge].From], f.target(edge)
	if !slices.Contains(drawn, to) || f.edges[edge].Back {
		return false
	}
	last, ways := spine[len(spine)-2], f.onward(from)
	if from == last || len(ways) == 1 && slices.Contains(rows[len(rows)-1].nodes, from) {
		return true
	}
	return !f.isFailure(edge) && slices.ContainsFunc(ways, func(i int) bool { return f.target(i) == last })
}

// repeatsOneCall tells whether a back edge leads to the only call of its loop.
func (f *flow) repeatsOneCall(e Edge) bool {
	if e.From == e.To {
		return true
	}
	from, to := &f.graph.Nodes[f.index[e.From]], &f.graph.Nodes[f.index[e.To]]
	// A condition after the call can be what sends it round again.
	return to.HasSteps() && from.Kind == KindBranch && len(f.in[f.index[e.From]]) > 0 &&
		!slices.ContainsFunc(f.in[f.index[e.From]], func(i int) bool { return f.edges[i].From != e.To })
}

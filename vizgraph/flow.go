package vizgraph

import (
	"cmp"
	"slices"
)

// Edges returns the arrows in the order of the nodes: one for all routes between two nodes that start the same loop's
// round, or none. Back edges are marked also where no loop is declared, and each loop with on_rounds_exhausted has
// its edges to that node.
func (g *Graph) Edges() []Edge { return newFlow(g).edges }

// AllLoops returns the declared loops, then those that the other back edges make.
// The graph's own MaxRounds and OnRoundsExhausted apply to each loop that walks no list,
// unless a declared loop has a bound of its own.
func (g *Graph) AllLoops() []Loop { return newFlow(g).loops }

// A flow is a graph's edges and loops in full. A file may leave out its loops, which edges go back, and the edges that
// leave a loop after its last round; newFlow works those out.
type flow struct {
	graph *Graph
	index map[string]int
	edges []Edge
	loops []Loop
	// out and in list, for each node, the places in edges of the edges that leave and enter it.
	out, in [][]int
}

func newFlow(g *Graph) *flow {
	f := &flow{
		graph: g, index: g.indexByID(), loops: slices.Clone(g.Loops),
		out: make([][]int, len(g.Nodes)), in: make([][]int, len(g.Nodes)),
	}
	for i := range g.Nodes {
		f.addRoutes(&g.Nodes[i])
	}
	f.markDeclaredLoops()
	f.findLoops()
	f.applyBounds()
	f.addExhausted()
	f.mergeEdges()
	return f
}

// mergeEdges makes one edge of all routes that join the same two nodes and start the same loop, or none.
// The steps of a run cannot show which of those routes it took.
func (f *flow) mergeEdges() {
	routes := f.edges
	f.edges = nil
	clear(f.out)
	clear(f.in)
	for _, e := range routes {
		if l := slices.IndexFunc(f.loops, func(l Loop) bool { return l.ID == e.Loop }); l >= 0 {
			e.NextItem = f.loops[l].Over != ""
		}
		out := f.out[f.index[e.From]]
		if i := slices.IndexFunc(out, func(i int) bool { return f.edges[i].To == e.To && f.edges[i].Loop == e.Loop }); i >= 0 {
			f.edges[out[i]] = f.edges[out[i]].or(e)
		} else {
			f.add(e)
		}
	}
}

func (f *flow) addRoutes(n *Node) {
	if n.OnPass == n.OnFail {
		f.add(Edge{From: n.ID, To: n.OnPass})
	} else {
		f.add(Edge{From: n.ID, To: n.OnPass, On: Pass})
		f.add(Edge{From: n.ID, To: n.OnFail, On: Fail})
	}
	for _, r := range n.Next {
		f.add(Edge{From: n.ID, To: r.To, When: r.When, On: r.On, Back: r.Loop != "", Loop: r.Loop, Exhausted: r.Exhausted})
	}
}

func (f *flow) add(e Edge) {
	from := f.index[e.From]
	to, known := f.index[e.To]
	if !known || slices.ContainsFunc(f.out[from], func(i int) bool { return f.edges[i] == e }) {
		return
	}
	f.out[from], f.in[to] = append(f.out[from], len(f.edges)), append(f.in[to], len(f.edges))
	f.edges = append(f.edges, e)
}

// markDeclaredLoops gives each unmarked edge that goes backwards within a loop to the smallest such loop.
func (f *flow) markDeclaredLoops() {
	for _, loop := range slices.SortedStableFunc(slices.Values(f.loops), func(a, b Loop) int { return len(a.Nodes) - len(b.Nodes) }) {
		earlier := make(map[string]bool, len(loop.Nodes))
		for _, id := range loop.Nodes {
			from, known := f.index[id]
			if !known || earlier[id] {
				continue
			}
			earlier[id] = true
			for _, i := range f.out[from] {
				if e := &f.edges[i]; !e.Back && earlier[e.To] {
					e.Back, e.Loop = true, loop.ID
				}
			}
		}
	}
}

// findLoops makes a loop of each node that a walk from the entry comes back to.
func (f *flow) findLoops() {
	const open, closed = 1, 2
	state := make([]int, len(f.graph.Nodes))
	returns := make([][]int, len(f.graph.Nodes))
	var finished []int
	var walk func(node int)
	walk = func(node int) {
		state[node] = open
		for _, i := range f.out[node] {
			switch to := f.index[f.edges[i].To]; {
			case f.edges[i].Back:
			case state[to] == open:
				f.edges[i].Back, returns[to] = true, append(returns[to], i)
			case state[to] == 0:
				walk(to)
			}
		}
		state[node], finished = closed, append(finished, node)
	}
	if entry, ok := f.index[f.graph.Entry]; ok {
		walk(entry)
	}
	for node := range state {
		if state[node] == 0 {
			walk(node)
		}
	}
	slices.Reverse(finished)
	for i, head := range finished {
		if len(returns[head]) > 0 {
			f.addLoop(finished[i:], returns[head])
		}
	}
}

// addLoop records the loop that backEdges close. order lists the nodes as they run, from the loop's head.
func (f *flow) addLoop(order, backEdges []int) {
	head := order[0]
	loop := Loop{ID: f.graph.Nodes[head].ID + "-loop"}
	for slices.ContainsFunc(f.loops, func(other Loop) bool { return other.ID == loop.ID }) {
		loop.ID += "-again"
	}
	leadsBack := make([]bool, len(f.graph.Nodes))
	leadsBack[head] = true
	var walk func(edges []int)
	walk = func(edges []int) {
		for _, i := range edges {
			if from := f.index[f.edges[i].From]; !leadsBack[from] {
				leadsBack[from] = true
				walk(f.in[from])
			}
		}
	}
	walk(backEdges)
	inside := make([]bool, len(f.graph.Nodes))
	for _, node := range order {
		entered := slices.ContainsFunc(f.in[node], func(i int) bool { return inside[f.index[f.edges[i].From]] })
		inside[node] = node == head || entered && leadsBack[node]
		if inside[node] {
			loop.Nodes = append(loop.Nodes, f.graph.Nodes[node].ID)
		}
	}
	for _, i := range backEdges {
		f.edges[i].Loop = loop.ID
	}
	loop.PerItem = !slices.ContainsFunc(loop.Nodes, func(id string) bool {
		n := &f.graph.Nodes[f.index[id]]
		return n.HasSteps() && (n.FanOut == nil || !n.FanOut.Pipeline)
	})
	f.loops = append(f.loops, loop)
}

// applyBounds gives the graph's own max_rounds to each loop that tries again, unless some loop has a bound of its own.
func (f *flow) applyBounds() {
	if slices.ContainsFunc(f.loops, func(loop Loop) bool { return loop.MaxRounds > 0 }) {
		return
	}
	for i := range f.loops {
		if loop := &f.loops[i]; loop.Over == "" {
			loop.MaxRounds = f.graph.MaxRounds
			loop.OnRoundsExhausted = cmp.Or(loop.OnRoundsExhausted, f.graph.OnRoundsExhausted)
		}
	}
}

// addExhausted adds the edges that leave a loop after its last round: one to on_rounds_exhausted from each node that
// can start another round. A loop whose routes already say how that target is reached gets none.
func (f *flow) addExhausted() {
	for l, loop := range f.loops {
		ownTarget := l < len(f.graph.Loops) && f.graph.Loops[l].OnRoundsExhausted != ""
		target, ok := f.index[loop.OnRoundsExhausted]
		if !ok || slices.ContainsFunc(f.in[target], func(i int) bool {
			return f.edges[i].Exhausted && slices.Contains(loop.Nodes, f.edges[i].From) || ownTarget && f.startsRound(f.edges[i].From, loop.ID)
		}) {
			continue
		}
		for _, back := range f.edges {
			// Where the route that starts a round already leads there, the target is within the loop.
			if back.Loop == loop.ID && back.To != loop.OnRoundsExhausted {
				f.add(Edge{From: back.From, To: loop.OnRoundsExhausted, Exhausted: true})
			}
		}
	}
}

func (f *flow) startsRound(node, loop string) bool {
	return slices.ContainsFunc(f.out[f.index[node]], func(i int) bool { return f.edges[i].Loop == loop })
}

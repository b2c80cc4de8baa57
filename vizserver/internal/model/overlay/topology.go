package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// A topology is a graph with its nodes, edges and loops numbered and linked, and the searches that need no run.
type topology struct {
	graph *vizgraph.Graph
	nodes []node
	edges []edge
	// loops has inner loops before those that hold them.
	loops []loop
	index map[string]int
	entry int
	// scripted marks a graph that was read from a script, whose agents all ran if the run passed them.
	// ofRunScript tells that this was the script of the run itself, and that the graph did not come by way of a file.
	scripted, ofRunScript bool
	// paths keeps the answers to queries by where they start: the run's start first, then each node.
	paths [][]*path
	forks []int
	// itemRoutes are the edges that an item of a fan-out takes whenever it has their verdict.
	itemRoutes []int
}

type node struct {
	*vizgraph.Node
	out, in []int
	// loops hold the node, the innermost first.
	loops []int
	// retry is the innermost of them that tries again, and list the innermost that walks a list.
	retry, list int
	// many marks a node that can have several steps each time that it is passed, or none.
	many  bool
	order *order
}

type edge struct {
	vizgraph.Edge
	from, to int
	// loop is none for all but back edges.
	loop int
}

type loop struct {
	vizgraph.Loop
	members nodeSet
	inner   []int
	// perItem marks a retry loop inside a fan-out, where each item goes round at its own pace
	// and only labels tell what is being tried again.
	perItem bool
}

func (l *loop) walksList() bool { return l.Over != "" }

func newTopology(g *vizgraph.Graph) *topology {
	p := &topology{graph: g, nodes: make([]node, len(g.Nodes)), index: make(map[string]int, len(g.Nodes)), paths: make([][]*path, 1+len(g.Nodes))}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		p.nodes[i] = node{Node: n, retry: none, list: none, many: n.FanOut != nil || n.Kind == vizgraph.KindWorkflow}
		p.index[n.ID] = i
		p.scripted = p.scripted || n.Line > 0
		if n.Kind == vizgraph.KindFork {
			p.forks = append(p.forks, i)
		}
	}
	p.entry = p.find(g.Entry)
	p.addLoops(g.AllLoops())
	for i, e := range g.Edges() {
		from, to := p.index[e.From], p.index[e.To]
		loop := slices.IndexFunc(p.loops, func(l loop) bool { return e.Back && l.ID == e.Loop })
		p.edges = append(p.edges, edge{e, from, to, loop})
		p.nodes[from].out, p.nodes[to].in = append(p.nodes[from].out, i), append(p.nodes[to].in, i)
	}
	for i, e := range p.edges {
		from := &p.nodes[e.from]
		rivals := func(j int) bool { return j != i && (p.edges[j].On == e.On || p.edges[j].On == "") }
		if from.FanOut != nil && from.retry == none && e.On != "" && !slices.ContainsFunc(from.out, rivals) {
			p.itemRoutes = append(p.itemRoutes, i)
		}
	}
	return p
}

func (p *topology) find(id string) int {
	if node, ok := p.index[id]; ok {
		return node
	}
	return none
}

func (p *topology) addLoops(loops []vizgraph.Loop) {
	// Of two loops with the same nodes, the one declared first holds the other.
	slices.Reverse(loops)
	slices.SortStableFunc(loops, func(a, b vizgraph.Loop) int { return len(a.Nodes) - len(b.Nodes) })
	for i, declared := range loops {
		l := loop{Loop: declared, members: p.newSet()}
		for _, id := range l.Nodes {
			if member := p.find(id); member != none {
				l.members.add(member)
			}
		}
		for member := range l.members.all() {
			n := &p.nodes[member]
			n.loops = append(n.loops, i)
			if l.walksList() && n.list == none {
				n.list = i
			} else if !l.walksList() && n.retry == none {
				n.retry = i
			}
		}
		l.perItem = !l.walksList() && l.PerItem
		for j := range p.loops {
			if p.loops[j].members.within(l.members) {
				l.inner = append(l.inner, j)
			}
		}
		p.loops = append(p.loops, l)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// mayBeEmpty tells whether a run goes through the node with no step when a list has no items.
func (n *node) mayBeEmpty() bool { return n.many || n.list != none }

func (n *node) isPipeline() bool { return n.FanOut != nil && n.FanOut.Pipeline }

func (p *topology) findLoop(id string) int {
	if id == "" {
		return none
	}
	return slices.IndexFunc(p.loops, func(l loop) bool { return l.ID == id })
}

// roundsByItem tells whether each piece of the node's work has rounds of its own.
func (p *topology) roundsByItem(n *node) bool {
	if n.retry == none {
		return n.many
	}
	return p.loops[n.retry].perItem
}

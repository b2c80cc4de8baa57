package overlay

import "github.com/cwviz/cwviz/vizgraph"

// An order tells how the other nodes stand to one node in time.
type order struct {
	// before are the nodes that lead to it within one pass of each of its loops.
	before nodeSet
	// alongside are the nodes on the other routes of the forks that it is in.
	alongside nodeSet
	// ahead are the nodes that it leads to, and stillReachable all that can still run once it has started.
	ahead, stillReachable nodeSet
}

// orderOf works the order out on first use, as a run reaches few of a large graph's nodes.
func (p *topology) orderOf(at int) *order {
	n := &p.nodes[at]
	if n.order != nil {
		return n.order
	}
	before := p.only(at)
	p.spread(before, backwards, func(e *edge) bool { return e.loop == none || !p.loops[e.loop].members.has(at) })
	before.remove(at)

	alongside := p.newSet()
	for fork := range before.all() {
		if p.nodes[fork].Kind == vizgraph.KindFork {
			alongside.addAll(p.otherRoutes(fork, at))
		}
	}
	alongside.removeAll(before)

	anyEdge := func(*edge) bool { return true }
	ahead, stillReachable := p.only(at), p.itemMates(at)
	p.spread(ahead, forwards, anyEdge)
	stillReachable.addAll(alongside)
	p.spread(stillReachable, forwards, anyEdge)
	n.order = &order{before, alongside, ahead, stillReachable}
	return n.order
}

// otherRoutes returns the nodes that only the routes of a fork that miss a node lead to.
func (p *topology) otherRoutes(fork, at int) nodeSet {
	own, others := p.newSet(), p.newSet()
	for _, e := range p.nodes[fork].out {
		route := p.only(p.edges[e].to)
		p.spread(route, forwards, func(e *edge) bool { return !e.Back })
		if route.has(at) {
			own.addAll(route)
		} else {
			others.addAll(route)
		}
	}
	if !own.has(at) {
		clear(others)
	}
	others.removeAll(own)
	return others
}

// itemMates returns a node and the fan-outs next to it that its other items may still be on their way to.
func (p *topology) itemMates(at int) nodeSet {
	mates, n := p.only(at), &p.nodes[at]
	if n.FanOut == nil {
		return mates
	}
	isMate := func(m *node) bool {
		return m == n || m.FanOut != nil && (m.isPipeline() || n.isPipeline() || m.FanOut.Over != "" && m.FanOut.Over == n.FanOut.Over)
	}
	crosses := func(m *node) bool { return !m.Terminal && (!m.HasSteps() || isMate(m)) }
	region := p.only(at)
	// The node before the fan-outs is taken in too: its routes may be the choice that each item makes.
	p.spread(region, backwards, func(e *edge) bool { return crosses(&p.nodes[e.to]) })
	p.spread(region, forwards, func(e *edge) bool { return crosses(&p.nodes[e.to]) })
	for m := range region.all() {
		if isMate(&p.nodes[m]) {
			mates.add(m)
		}
	}
	return mates
}

// nextAfter returns the nodes that can have the next step after one on a node, or the run's first step after none.
func (p *topology) nextAfter(at int) nodeSet {
	// starts are the nodes whose steps can be the last that the next one waits for.
	starts, next := p.newSet(), p.newSet()
	if at == none {
		next.add(p.entry)
	} else {
		starts = p.itemMates(at)
		starts.addAll(p.orderOf(at).alongside)
		next.addAll(starts)
		if !p.nodes[at].many {
			next.remove(at)
		}
	}
	for node := range starts.all() {
		for _, e := range p.nodes[node].out {
			next.add(p.edges[e].to)
		}
	}
	p.spread(next, forwards, func(e *edge) bool { return !p.nodes[e.from].HasSteps() || p.nodes[e.from].mayBeEmpty() })
	return next
}

func (p *topology) only(node int) nodeSet {
	set := p.newSet()
	set.add(node)
	return set
}

type direction bool

const forwards, backwards direction = true, false

// spread adds to a set all that can be reached from it over the edges that follow accepts.
func (p *topology) spread(set nodeSet, way direction, follow func(*edge) bool) {
	var stack []int
	for node := range set.all() {
		stack = append(stack, node)
	}
	for len(stack) > 0 {
		n := &p.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		edges := n.in
		if way == forwards {
			edges = n.out
		}
		for _, i := range edges {
			e := &p.edges[i]
			next := e.from
			if way == forwards {
				next = e.to
			}
			if !set.has(next) && follow(e) {
				set.add(next)
				stack = append(stack, next)
			}
		}
	}
}

// keepLatest takes from a set each node that leads to another in it.
func (p *topology) keepLatest(set nodeSet) {
	for node := range set.all() {
		// A node that was already taken out has nothing before it that is left, unless the two lie in a cycle.
		if set.has(node) {
			set.removeAll(p.orderOf(node).before)
		}
	}
}

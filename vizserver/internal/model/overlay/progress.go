package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// A list is one execution of a fan-out, or of a loop over items.
type list struct {
	// size is zero if it is not known.
	size int
	// items reaches to the last one that has made a call.
	items  []item
	isOpen bool
}

// An item is what the calls for one item of a list have come to.
type item struct{ called, open, failed bool }

func (l *list) add(index int, call *trace.Call) {
	l.items = grownTo(l.items, index)
	it := &l.items[index]
	it.called, it.open, it.failed = true, it.open || call.Open, it.failed || call.Failed
	l.isOpen = l.isOpen || call.Open
}

func grownTo[T any](items []T, index int) []T {
	return append(items, make([]T, max(index+1-len(items), 0))...)
}

// toCome returns how many of the list's items may still reach a node, given those that have. It also tells whether one
// has come through well without reaching it, so that others may too.
func (l *list) toCome(reached []bool) (count int, bypassed bool) {
	if !l.isOpen {
		return 0, false
	}
	for i, it := range l.items {
		if i >= len(reached) || !reached[i] {
			count += oneIf(it.open)
			bypassed = bypassed || it == item{called: true}
		}
	}
	return count + max(l.size-len(l.items), 0), bypassed
}

// A nodeList is a list with one of the nodes that its items go through.
type nodeList struct{ node, group int }

// arrivals tell which items of a list have reached a node.
type arrivals struct {
	items []bool
	// isOuter tells that each item makes a list of its own for the node, whose size is not known before.
	isOuter bool
}

// addProgress gives each fan-out its real size, and returns the agents that wait for their turn.
func (s *walkedRun) addProgress(g *api.Graph, made *trace.Trace) (queue []api.QueuedAgent) {
	if made.State != api.RetraceFull {
		return nil
	}
	nodeOf, status := s.nodesOfCalls(made), s.run.Status()
	totals := make([]int, len(g.Nodes))
	for i := range g.Nodes {
		for _, count := range g.Nodes[i].Counts {
			totals[i] += count
		}
	}
	for i := range made.Calls {
		call := &made.Calls[i]
		if !call.Queued || status == run.Completed {
			continue
		}
		queue = append(queue, api.QueuedAgent{Label: call.Label, Phase: call.Phase})
		if node := nodeOf[i]; node != none {
			queue[len(queue)-1].Node = g.Nodes[node].ID
		}
	}
	queue = s.dropStarted(queue)
	for _, queued := range queue {
		if node := s.topology.find(queued.Node); node != none {
			totals[node]++
			g.Nodes[node].Queued += oneIf(status == run.Running)
		}
	}
	unknown := s.topology.newSet()
	if status != run.Completed {
		s.addItemsToCome(made, nodeOf, totals, unknown)
	}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.FanOut && totals[i] > 0 {
			n.Expected = totals[i] * oneIf(!unknown.has(i))
		}
	}
	if status != run.Running {
		return nil
	}
	return queue
}

// dropStarted takes out of the queue the agents that have started since the trace was made. They start in order.
func (s *walkedRun) dropStarted(queue []api.QueuedAgent) []api.QueuedAgent {
	for i := range s.walker.visits {
		if v := &s.walker.visits[i]; v.call == nil && len(queue) > 0 && s.walker.awaitsTrace {
			if label := s.run.Steps[v.step].Label; label == "" || label == queue[0].Label {
				queue = queue[1:]
			}
		}
	}
	return queue
}

// nodesOfCalls returns the node of each call. One that has no step goes where the steps from its site went.
func (s *walkedRun) nodesOfCalls(made *trace.Trace) []int {
	w, nodes, atSite := s.walker, slices.Repeat([]int{none}, len(made.Calls)), map[int]int{}
	for i := range made.Calls {
		call := &made.Calls[i]
		sibling, hasSibling := atSite[call.Site]
		switch {
		case w.visitOf[i] != none:
			nodes[i] = w.visits[w.visitOf[i]].node
			atSite[call.Site] = nodes[i]
		case s.topology.ofRunScript && len(call.Nodes) == 1:
			nodes[i] = s.topology.find(call.Nodes[0])
		case !s.topology.ofRunScript && hasSibling:
			nodes[i] = sibling
		}
	}
	return nodes
}

// addItemsToCome adds to each node's total the items that are still at an earlier stage or have not begun. Where it
// cannot be told how many of those will reach the node, it adds the node to unknown.
func (s *walkedRun) addItemsToCome(made *trace.Trace, nodeOf, totals []int, unknown nodeSet) {
	lists, reached := map[int]*list{}, map[nodeList]*arrivals{}
	for i := range made.Calls {
		call := &made.Calls[i]
		for depth, trip := range call.Trips {
			if !trip.IsItem() {
				continue
			}
			if lists[trip.Group] == nil {
				lists[trip.Group] = &list{size: trip.Size}
			}
			lists[trip.Group].add(trip.Index, call)
			at := nodeList{nodeOf[i], trip.Group}
			arrived := reached[at]
			if arrived == nil {
				arrived = &arrivals{isOuter: slices.ContainsFunc(call.Trips[depth+1:], trace.Trip.IsItem)}
				reached[at] = arrived
			}
			arrived.items = grownTo(arrived.items, trip.Index)
			arrived.items[trip.Index] = true
		}
	}
	for at, arrived := range reached {
		if at.node == none {
			continue
		}
		l := lists[at.group]
		count, bypassed := l.toCome(arrived.items)
		totals[at.node] += count
		isEndless := l.size == 0 && l.isOpen
		if isEndless || count > 0 && (arrived.isOuter || bypassed || s.topology.takesSomeItems(at.node)) {
			unknown.add(at.node)
		}
	}
}

// takesSomeItems reports whether a verdict or a condition picks the items that go on to a node from the stage before.
func (p *topology) takesSomeItems(node int) bool {
	return slices.ContainsFunc(p.nodes[node].in, func(i int) bool {
		e := &p.edges[i]
		return !e.Back && p.nodes[e.from].mayBeEmpty() && (e.On != "" || e.When != "")
	})
}

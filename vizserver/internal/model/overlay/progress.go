package overlay

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// A list is one execution of a fan-out, or of a loop over items.
type list struct {
	size int
	// begun counts the items up to the last one that has made a call.
	begun int
	// open holds the items with a call that has no answer yet, and failed those with one that failed.
	open, failed, seen map[int]bool
}

// toCome returns how many of the list's items may still reach a node, given those that have.
func (l *list) toCome(reached map[int]bool) (count int) {
	if len(l.open) == 0 {
		return 0
	}
	for item := range l.open {
		count += oneIf(!reached[item])
	}
	return count + max(l.size-l.begun, 0)
}

// wasBypassed reports whether an item has come through well without reaching the node, so that others may too.
func (l *list) wasBypassed(reached map[int]bool) bool {
	for item := range l.seen {
		if !reached[item] && !l.open[item] && !l.failed[item] {
			return true
		}
	}
	return false
}

// A nodeList is a list with one of the nodes that its items go through.
type nodeList struct{ node, group int }

type arrivals struct {
	items map[int]bool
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
				lists[trip.Group] = &list{size: trip.Size, open: map[int]bool{}, failed: map[int]bool{}, seen: map[int]bool{}}
			}
			lists[trip.Group].add(trip.Index, call)
			at := nodeList{nodeOf[i], trip.Group}
			if reached[at] == nil {
				reached[at] = &arrivals{items: map[int]bool{}, isOuter: slices.ContainsFunc(call.Trips[depth+1:], trace.Trip.IsItem)}
			}
			reached[at].items[trip.Index] = true
		}
	}
	for at, arrived := range reached {
		if at.node == none {
			continue
		}
		l := lists[at.group]
		count := l.toCome(arrived.items)
		totals[at.node] += count
		isEndless := l.size == 0 && len(l.open) > 0
		if isEndless || count > 0 && (arrived.isOuter || l.wasBypassed(arrived.items) || s.topology.takesSomeItems(at.node)) {
			unknown.add(at.node)
		}
	}
}

func (l *list) add(item int, call *trace.Call) {
	l.begun, l.seen[item] = max(l.begun, item+1), true
	if call.Open {
		l.open[item] = true
	}
	if call.Failed {
		l.failed[item] = true
	}
}

// takesSomeItems reports whether a verdict or a condition picks the items that go on to a node from the stage before.
func (p *topology) takesSomeItems(node int) bool {
	return slices.ContainsFunc(p.nodes[node].in, func(i int) bool {
		e := &p.edges[i]
		return !e.Back && p.nodes[e.from].mayBeEmpty() && (e.On != "" || e.When != "")
	})
}

package draw

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/naming"
)

// A pathGraph holds the nodes that are drawn, and the routes between them.
type pathGraph struct {
	*simplified
	entry  *flow.Node
	routes map[*flow.Node][]route
	// order lists the nodes that have routes, each after those that lead to it.
	order []*flow.Node
	// mergedInto maps a node to the one that is drawn for it too; terminals holds what each ending became.
	mergedInto map[*flow.Node]*flow.Node
	terminals  map[*flow.Ending]*vizgraph.Node
	// bounds tells for each test of a loop's round whether reaching that round always leads out of the loop.
	bounds map[*flow.Limit]bool
	// ends holds, for each loop with a bound, what follows its last round.
	ends map[*flow.Loop]loopEnd
	// calls holds the names of the nodes that have steps.
	calls map[*flow.Node]*naming.Call
}

type loopEnd struct {
	rounds int
	to     *flow.Node
}

// newPathGraph finds the routes, and leaves out the paths whose conditions contradict each other. If that would cut
// off an agent or leave a dead end, the conditions were misjudged, and all paths are kept.
func newPathGraph(s *simplified) *pathGraph {
	p := &pathGraph{simplified: s, calls: map[*flow.Node]*naming.Call{}}
	p.findRoutes(false)
	if p.hasDeadEnd() || slices.ContainsFunc(s.Nodes, func(n *flow.Node) bool { return n.HasSteps() && p.routes[p.drawnAs(n)] == nil }) {
		p.findRoutes(true)
	}
	return p
}

// hasDeadEnd tells whether a run could come to a node with no way on.
func (p *pathGraph) hasDeadEnd() bool {
	for n, routes := range p.routes {
		if n.Role != flow.RoleEnd && len(routes) == 0 {
			return true
		}
	}
	return false
}

func (p *pathGraph) findRoutes(followAll bool) {
	p.routes, p.bounds, p.ends = map[*flow.Node][]route{}, map[*flow.Limit]bool{}, map[*flow.Loop]loopEnd{}
	p.entry = p.findEntry(followAll)
	paths := map[*flow.Node][]path{}
	var reached []*flow.Node
	for queue := []*flow.Node{p.entry}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if _, seen := paths[from]; seen {
			continue
		}
		paths[from], reached = p.usefulPaths(from, followAll), append(reached, from)
		for _, path := range paths[from] {
			queue = append(queue, path.to)
			p.noteLimits(path)
		}
	}
	slices.SortFunc(reached, func(a, b *flow.Node) int { return a.Index - b.Index })
	p.mergeDuplicates(reached, paths)
	p.entry = p.drawnAs(p.entry)
	for _, from := range reached {
		if p.drawnAs(from) == from {
			p.routes[from] = p.routesOf(paths[from])
		}
	}
	if routes := p.routes[p.entry]; p.entry.Index == 0 && len(routes) == 1 {
		delete(p.routes, p.entry)
		p.entry = routes[0].to
	}
	p.order = inFlowOrder(reached, p.routes)
	for l := range p.ends {
		p.unmarkIntendedExhaustion(l)
	}
}

// findEntry returns the first node that every run comes to, past the script's checks of its arguments.
func (p *pathGraph) findEntry(followAll bool) *flow.Node {
	start := p.Nodes[0]
	paths := p.usefulPaths(start, followAll)
	if len(paths) == 0 || slices.ContainsFunc(paths, func(other path) bool { return other.to != paths[0].to }) {
		return start
	}
	return paths[0].to
}

func (p *pathGraph) usefulPaths(from *flow.Node, followAll bool) []path {
	paths := p.pathsFrom(from, followAll)
	dropIfOthers := func(useless func(path) bool) {
		if kept := slices.DeleteFunc(slices.Clone(paths), useless); len(kept) > 0 {
			paths = kept
		}
	}
	switch {
	case from.Index == 0:
		dropIfOthers(func(p path) bool { return p.to.Role == flow.RoleEnd })
	case from.Role == flow.RoleFork:
		dropIfOthers(func(p path) bool { return p.to.Role == flow.RoleJoin })
	}
	// No loop is out of rounds before its first agent, unless a round can pass without starting one.
	dropIfOthers(func(path path) bool {
		return slices.ContainsFunc(path.conditions, func(c flow.Condition) bool {
			l := c.ReachedLimit()
			return l != nil && p.members[l.Loop] != nil && !p.canSkipAgents[l.Loop] && from.Index < l.Loop.First && !p.inLoop(l.Loop, path.to)
		})
	})
	return paths
}

func (p *pathGraph) noteLimits(path path) {
	for _, c := range path.conditions {
		if l := c.ReachedLimit(); l != nil {
			// A path that an outer loop leads back in has left this loop first.
			leaves := !p.inLoop(l.Loop, path.to) || path.loop != nil && path.loop.First < l.Loop.First
			soFar, seen := p.bounds[l]
			p.bounds[l] = leaves && (soFar || !seen)
		}
	}
}

func (p *pathGraph) noteEnd(l *flow.Limit, to *flow.Node) {
	end, seen := p.ends[l.Loop]
	if !seen || l.Rounds == 0 || end.rounds > 0 && l.Rounds > end.rounds {
		end.rounds = l.Rounds
	}
	// A later condition may pick among several nodes. A failure stands for them, since the others are also reached
	// by a last round that succeeds. Without one, the first that is not back in the loop does.
	if end.to == nil || p.inLoop(l.Loop, end.to) || isFailure(to) && !isFailure(end.to) {
		end.to = to
	}
	p.ends[l.Loop] = end
}

func isFailure(n *flow.Node) bool { return n.Role == flow.RoleEnd && n.Ending.IsFailure() }

// unmarkIntendedExhaustion takes the "out of rounds" mark off the way out of a loop that is meant to use all its
// rounds. A loop is not meant to if it can leave early without failing, or if it fails after its last round.
func (p *pathGraph) unmarkIntendedExhaustion(l *flow.Loop) {
	var ends []*route
	for _, from := range p.Nodes[l.First:l.Last] {
		for i := range p.routes[from] {
			switch r := &p.routes[from][i]; {
			case !p.inLoop(l, from) || p.inLoop(l, r.to) && (r.loop == nil || r.loop.First >= l.First):
			case r.exhausted == isFailure(r.to):
				return
			case r.exhausted:
				ends = append(ends, r)
			}
		}
	}
	for _, r := range ends {
		r.exhausted, r.when = false, strings.TrimPrefix(r.when, outOfRounds)
	}
}

// named returns the call of a node that has steps.
func (p *pathGraph) named(n *flow.Node) *naming.Call {
	if p.calls[n] == nil {
		p.calls[n] = naming.Of(n.Call)
	}
	return p.calls[n]
}

// inFlowOrder sorts the nodes that have routes so that each follows those that lead to it, and otherwise as the script does.
func inFlowOrder(nodes []*flow.Node, routes map[*flow.Node][]route) (order []*flow.Node) {
	sources := map[*flow.Node][]*flow.Node{}
	for _, from := range nodes {
		for _, r := range routes[from] {
			if r.loop == nil {
				sources[r.to] = append(sources[r.to], from)
			}
		}
	}
	placed := map[*flow.Node]bool{}
	var place func(n *flow.Node)
	place = func(n *flow.Node) {
		if placed[n] || routes[n] == nil {
			return
		}
		placed[n] = true
		for _, source := range sources[n] {
			place(source)
		}
		order = append(order, n)
	}
	for _, ends := range []bool{false, true} {
		for _, n := range nodes {
			if (n.Role == flow.RoleEnd) == ends {
				place(n)
			}
		}
	}
	return order
}

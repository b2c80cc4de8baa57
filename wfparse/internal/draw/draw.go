package draw

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A Drawing is the graph of a flow, and knows what each part of the flow was drawn as.
type Drawing struct {
	*pathGraph
	Graph *vizgraph.Graph
	// Endless tells that the script has no way to end. The graph then has one terminal, which no edge leads to.
	Endless bool

	meta script.Meta
	// nodes and loops hold what each node and loop became.
	nodes map[*flow.Node]*vizgraph.Node
	loops map[*flow.Loop]*vizgraph.Loop
	// groups holds the id of each group, by its parent's id and its label, or by its child workflow.
	groups            map[any]string
	nodeIDs, otherIDs vizgraph.IDSet
}

// Draw draws a flow. It fails if a run could come to a node that has no way on.
func Draw(f *flow.Flow, meta script.Meta) (_ *Drawing, ok bool) {
	p := newPathGraph(simplify(f))
	if p.hasDeadEnd() {
		return nil, false
	}
	d := &Drawing{
		pathGraph: p, meta: meta, nodes: map[*flow.Node]*vizgraph.Node{}, loops: map[*flow.Loop]*vizgraph.Loop{},
		Graph:  &vizgraph.Graph{Name: meta.Name, Description: meta.Description},
		groups: map[any]string{},
	}
	// Terminals choose their ids first, so that done is always the terminal.
	ends := d.addTerminals()
	d.addCalls()
	d.addControls()
	d.addLoops()
	for _, n := range d.order {
		if n.Role != flow.RoleEnd {
			d.addRoutes(n)
			d.Graph.Nodes = append(d.Graph.Nodes, *d.nodes[n])
		}
	}
	for _, terminal := range ends {
		d.Graph.Nodes = append(d.Graph.Nodes, *terminal)
	}
	d.Graph.Entry = d.nodes[p.entry].ID
	if len(ends) == 0 {
		d.Endless = true
		d.Graph.Nodes = append(d.Graph.Nodes, vizgraph.Node{ID: d.nodeIDs.Take("stopped"), Label: "Stopped", Terminal: true})
	}
	return d, true
}

// NodeID returns the id of the node that a node of the flow is drawn as, or "".
func (d *Drawing) NodeID(n *flow.Node) string {
	if drawn := d.nodes[d.drawnAs(n)]; drawn != nil {
		return drawn.ID
	}
	return ""
}

// Loop returns the loop that a loop of the flow is drawn as, or nil.
func (d *Drawing) Loop(l *flow.Loop) *vizgraph.Loop { return d.loops[l] }

func (d *Drawing) addLoops() {
	repeats := map[*flow.Loop]bool{}
	for _, routes := range d.routes {
		for _, r := range routes {
			repeats[r.loop] = true
		}
	}
	mainSize := 0
	for _, l := range slices.SortedStableFunc(slices.Values(d.Loops), func(a, b *flow.Loop) int { return a.First - b.First }) {
		if !repeats[l] {
			continue
		}
		drawn, head := &vizgraph.Loop{Over: l.Over, PerItem: l.PerItem && l.Over == ""}, ""
		members := map[*flow.Node]bool{}
		for _, n := range d.Nodes[l.First:l.Last] {
			members[d.drawnAs(n)] = members[d.drawnAs(n)] || d.inLoop(l, n)
		}
		for _, n := range d.order {
			if members[n] {
				drawn.Nodes = append(drawn.Nodes, d.nodes[n].ID)
				if n.HasSteps() {
					head = cmp.Or(head, d.nodes[n].ID)
				}
			}
		}
		drawn.ID = cmp.Or(head, "main") + "-loop"
		if l.Over != "" {
			drawn.ID = "each-" + cmp.Or(vizgraph.Slug(l.Over), "item")
		}
		drawn.ID = d.otherIDs.Take(drawn.ID)
		if end, ok := d.ends[l]; ok {
			drawn.MaxRounds, drawn.OnRoundsExhausted = end.rounds, d.nodes[end.to].ID
		}
		if drawn.MaxRounds > 0 && len(drawn.Nodes) > mainSize {
			d.Graph.MaxRounds, d.Graph.OnRoundsExhausted, mainSize = drawn.MaxRounds, drawn.OnRoundsExhausted, len(drawn.Nodes)
		}
		d.loops[l], d.Graph.Loops = drawn, append(d.Graph.Loops, *drawn)
	}
}

func (d *Drawing) addRoutes(from *flow.Node) {
	var routes []vizgraph.Route
	for _, r := range d.routes[from] {
		drawn := vizgraph.Route{To: d.nodes[r.to].ID, When: r.when, On: r.on, Exhausted: r.exhausted}
		if r.loop != nil {
			drawn.Loop = d.loops[r.loop].ID
		}
		routes = append(routes, drawn)
		if r.orExhausted && (r.when != "" || r.on != "") {
			routes = append(routes, vizgraph.Route{To: drawn.To, Loop: drawn.Loop, Exhausted: true})
		}
	}
	n := d.nodes[from]
	for _, r := range routes {
		sole := !slices.ContainsFunc(routes, func(other vizgraph.Route) bool { return other != r && other.On == r.On })
		switch plain := sole && r.When == "" && r.Loop == d.impliedLoop(n.ID, r.To); {
		case plain && r.On == vizgraph.Pass:
			n.OnPass = r.To
		case plain && r.On == vizgraph.Fail:
			n.OnFail = r.To
		default:
			n.Next = append(n.Next, r)
		}
	}
}

// impliedLoop returns the loop that vizgraph gives an on_pass or on_fail: the smallest in which it goes backwards.
func (d *Drawing) impliedLoop(from, to string) (id string) {
	size := 0
	for _, l := range d.Graph.Loops {
		if at := slices.Index(l.Nodes, to); at >= 0 && at <= slices.Index(l.Nodes, from) && (id == "" || len(l.Nodes) < size) {
			id, size = l.ID, len(l.Nodes)
		}
	}
	return id
}

package wfparse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
)

// A drawing turns a plan into a graph.
type drawing struct {
	*plan
	graph *vizgraph.Graph
	meta  Meta
	// nodes and loops hold what each node and loop became.
	nodes map[*node]*vizgraph.Node
	loops map[*loop]*vizgraph.Loop
	// groups holds the id of each group, by its parent's id and its label, or by its child workflow.
	groups            map[any]string
	nodeIDs, otherIDs vizgraph.IDSet
}

func newDrawing(p *plan, meta Meta) *drawing {
	d := &drawing{
		plan: p, meta: meta, nodes: map[*node]*vizgraph.Node{}, loops: map[*loop]*vizgraph.Loop{},
		graph:  &vizgraph.Graph{Name: meta.Name, Description: meta.Description},
		groups: map[any]string{},
	}
	// Terminals choose their ids first, so that done is always the terminal.
	ends := d.addTerminals()
	d.addCalls()
	d.addControls()
	d.addLoops()
	for _, n := range d.order {
		if n.role != roleEnd {
			d.addRoutes(n)
			d.graph.Nodes = append(d.graph.Nodes, *d.nodes[n])
		}
	}
	for _, terminal := range ends {
		d.graph.Nodes = append(d.graph.Nodes, *terminal)
	}
	d.graph.Entry = d.nodes[p.entry].ID
	return d
}

func (d *drawing) addTerminals() (all []*vizgraph.Node) {
	for _, n := range d.order {
		if n.role == roleEnd {
			terminal := d.terminals[n.end]
			terminal.ID = d.nodeIDs.Take(terminal.ID)
			d.nodes[n], all = terminal, append(all, terminal)
		}
	}
	return all
}

func (d *drawing) addCalls() {
	var nodes []*vizgraph.Node
	var calls []*agentCall
	var names []naming
	for _, n := range d.order {
		if !n.hasSteps() {
			continue
		}
		call, name := n.call, naming{}
		drawn := &vizgraph.Node{Line: call.line, CallLine: call.callLine, FanOut: call.fanOut}
		if n.role == roleWorkflow {
			target := outline(call.label, maxMessage).caption()
			name.caption = cmp.Or(strings.TrimSuffix(target[strings.LastIndexAny(target, `/\`)+1:], ".js"), "workflow")
			name.id, drawn.Kind = cmp.Or(vizgraph.Slug(name.caption), "workflow"), vizgraph.KindWorkflow
		} else {
			name = call.naming()
		}
		drawn.ID, drawn.Label = d.nodeIDs.Take(cmp.Or(name.id, "agent")), clip(name.caption, maxLabel)
		drawn.FromPrompt = name.fromPrompt
		drawn.Group = d.groupOf(call, drawn.Label)
		d.nodes[n], nodes, calls, names = drawn, append(nodes, drawn), append(calls, call), append(names, name)
	}
	setSelectors(nodes, calls, names)
}

// groupOf returns the group of a call: its phase, within its child workflow.
func (d *drawing) groupOf(call *agentCall, label string) (id string) {
	meta := d.meta
	if c := call.child; c != nil {
		name := cmp.Or(collapse(c.name), label)
		meta, id = c.meta, d.group(c, vizgraph.Group{Label: vizgraph.ChildPhasePrefix + name, Detail: c.meta.Description, Workflow: name})
	}
	// A phase that is one of a list, or is not known at all, gives no band.
	i := slices.IndexFunc(optionsOf(call.phase), func(v value) bool { return typeOf(v) == "string" })
	if i < 0 || nameOf(call.phase) != "" && len(statusesOf(call.phase)) > 1 {
		return id
	}
	group := vizgraph.Group{Label: outline(optionsOf(call.phase)[i], maxMessage).caption(), Parent: id}
	if group.Label == "" {
		return id
	}
	for _, announced := range meta.Phases {
		if collapse(announced.Title) == group.Label {
			group.Detail = collapse(announced.Detail)
		}
	}
	return d.group([2]string{id, group.Label}, group)
}

func (d *drawing) group(key any, group vizgraph.Group) string {
	if d.groups[key] == "" {
		group.ID = d.otherIDs.Take(cmp.Or(vizgraph.Slug(group.Label), "phase"))
		d.groups[key], d.graph.Groups = group.ID, append(d.graph.Groups, group)
	}
	return d.groups[key]
}

// addControls adds the forks, joins and branches, each in the group of the agents that it belongs with.
func (d *drawing) addControls() {
	sources := map[*node][]*node{}
	for _, n := range d.order {
		for _, r := range d.routes[n] {
			sources[r.to] = append(sources[r.to], n)
		}
	}
	for _, n := range d.order {
		if d.nodes[n] != nil {
			continue
		}
		var targets []*node
		for _, r := range d.routes[n] {
			targets = append(targets, r.to)
		}
		var drawn vizgraph.Node
		switch n.role {
		case roleFork:
			drawn = vizgraph.Node{Kind: vizgraph.KindFork, Label: "fork", Group: d.commonGroup(targets)}
		case roleJoin:
			drawn = vizgraph.Node{Kind: vizgraph.KindJoin, Label: "join", Group: d.commonGroup(sources[n])}
		default:
			drawn = vizgraph.Node{Kind: vizgraph.KindBranch, Label: d.question(n), Group: d.commonGroup(sources[n])}
			if drawn.Group == "" && n.question == "" {
				drawn.Group = d.commonGroup(targets)
			}
		}
		stem := string(drawn.Kind)
		switch {
		case n.index == 0:
			stem, drawn.Group = "start", ""
		case n.role == roleBranch:
			stem = "if-" + cmp.Or(vizgraph.Slug(drawn.Label), stem)
		case drawn.Group != "":
			stem = drawn.Group + "-" + stem
		}
		drawn.ID = d.nodeIDs.Take(stem)
		d.nodes[n] = &drawn
	}
}

func (d *drawing) question(branch *node) string {
	out := d.out[branch.index]
	switch {
	case branch.index == 0:
		return "start"
	case out[0].when.test == nil:
		return clip(branch.question, maxCaption) + "?"
	}
	return clipCondition(condition{test: out[0].when.test, truth: askedTruth(out)}.caption()) + "?"
}

func (d *drawing) commonGroup(nodes []*node) (group string) {
	for _, n := range nodes {
		if drawn := d.nodes[n]; drawn == nil || drawn.Terminal {
			continue
		} else if drawn.Group == "" || group != "" && group != drawn.Group {
			return ""
		}
		group = d.nodes[n].Group
	}
	return group
}

func (d *drawing) addLoops() {
	repeats := map[*loop]bool{}
	for _, routes := range d.routes {
		for _, r := range routes {
			repeats[r.loop] = true
		}
	}
	mainSize := 0
	for _, l := range slices.SortedStableFunc(slices.Values(d.flow.loops), func(a, b *loop) int { return a.first - b.first }) {
		if !repeats[l] {
			continue
		}
		drawn, head := &vizgraph.Loop{Over: l.over, PerItem: l.perItem && l.over == ""}, ""
		members := map[*node]bool{}
		for _, n := range d.flow.nodes[l.first:l.last] {
			members[d.standIn(n)] = members[d.standIn(n)] || d.inLoop(l, n)
		}
		for _, n := range d.order {
			if members[n] {
				if drawn.Nodes = append(drawn.Nodes, d.nodes[n].ID); n.hasSteps() {
					head = cmp.Or(head, d.nodes[n].ID)
				}
			}
		}
		if drawn.ID = cmp.Or(head, "main") + "-loop"; l.over != "" {
			drawn.ID = "each-" + cmp.Or(vizgraph.Slug(l.over), "item")
		}
		drawn.ID = d.otherIDs.Take(drawn.ID)
		if end, ok := d.ends[l]; ok {
			drawn.MaxRounds, drawn.OnRoundsExhausted = end.rounds, d.nodes[end.to].ID
		}
		if drawn.MaxRounds > 0 && len(drawn.Nodes) > mainSize {
			d.graph.MaxRounds, d.graph.OnRoundsExhausted, mainSize = drawn.MaxRounds, drawn.OnRoundsExhausted, len(drawn.Nodes)
		}
		d.loops[l], d.graph.Loops = drawn, append(d.graph.Loops, *drawn)
	}
}

func (d *drawing) addRoutes(from *node) {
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
func (d *drawing) impliedLoop(from, to string) (id string) {
	size := 0
	for _, l := range d.graph.Loops {
		if at := slices.Index(l.Nodes, to); at >= 0 && at <= slices.Index(l.Nodes, from) && (id == "" || len(l.Nodes) < size) {
			id, size = l.ID, len(l.Nodes)
		}
	}
	return id
}

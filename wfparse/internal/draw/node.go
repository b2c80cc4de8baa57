package draw

import (
	"cmp"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/naming"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

func (d *Drawing) addTerminals() (all []*vizgraph.Node) {
	for _, n := range d.order {
		if n.Role == flow.RoleEnd {
			terminal := d.terminals[n.Ending]
			terminal.ID = d.nodeIDs.Take(terminal.ID)
			d.nodes[n], all = terminal, append(all, terminal)
		}
	}
	return all
}

func (d *Drawing) addCalls() {
	var nodes []*vizgraph.Node
	var calls []*naming.Call
	var names []naming.Name
	for _, n := range d.order {
		if !n.HasSteps() {
			continue
		}
		call, name := d.named(n), naming.Name{}
		drawn := &vizgraph.Node{Line: call.Line, CallLine: call.CallLine, FanOut: call.FanOut}
		if n.Role == flow.RoleWorkflow {
			target := value.TemplateOf(call.Label, textutil.MaxMessage).Caption()
			name.Caption = cmp.Or(strings.TrimSuffix(target[strings.LastIndexAny(target, `/\`)+1:], ".js"), "workflow")
			name.ID, drawn.Kind = cmp.Or(vizgraph.Slug(name.Caption), "workflow"), vizgraph.KindWorkflow
		} else {
			name = call.Name()
		}
		drawn.ID, drawn.Label = d.nodeIDs.Take(cmp.Or(name.ID, "agent")), textutil.Clip(name.Caption, textutil.MaxLabel)
		drawn.FromPrompt = name.FromPrompt
		drawn.Group = d.groupOf(n.Call, drawn.Label)
		d.nodes[n], nodes, calls, names = drawn, append(nodes, drawn), append(calls, call), append(names, name)
	}
	d.putChildrenInPhases()
	naming.SetSelectors(nodes, calls, names)
}

// addControls adds the forks, joins and branches, each in the group of the agents that it belongs with.
func (d *Drawing) addControls() {
	sources := map[*flow.Node][]*flow.Node{}
	for _, n := range d.order {
		for _, r := range d.routes[n] {
			sources[r.to] = append(sources[r.to], n)
		}
	}
	for _, n := range d.order {
		if d.nodes[n] != nil {
			continue
		}
		var targets []*flow.Node
		for _, r := range d.routes[n] {
			targets = append(targets, r.to)
		}
		var drawn vizgraph.Node
		neighbours := sources[n]
		switch n.Role {
		case flow.RoleFork:
			drawn, neighbours = vizgraph.Node{Kind: vizgraph.KindFork, Label: "fork", Group: d.commonGroup(targets)}, targets
		case flow.RoleJoin:
			drawn = vizgraph.Node{Kind: vizgraph.KindJoin, Label: "join", Group: d.commonGroup(sources[n])}
		default:
			drawn = vizgraph.Node{Kind: vizgraph.KindBranch, Label: d.question(n), Group: d.commonGroup(sources[n])}
			if drawn.Group == "" && n.Question == "" {
				drawn.Group = d.commonGroup(targets)
			}
		}
		stem := string(drawn.Kind)
		switch {
		case n.Index == 0:
			stem, drawn.Group = "start", ""
		case n.Role == flow.RoleBranch:
			stem = "if-" + cmp.Or(vizgraph.Slug(drawn.Label), stem)
		case drawn.Group != "":
			stem = drawn.Group + "-" + stem
		}
		if drawn.Group == "" && n.Index != 0 {
			drawn.Group = d.enclosingGroup(neighbours)
		}
		drawn.ID = d.nodeIDs.Take(stem)
		d.nodes[n] = &drawn
	}
}

func (d *Drawing) question(branch *flow.Node) string {
	out := d.out[branch.Index]
	switch {
	case branch.Index == 0:
		return "start"
	case out[0].When.Test == nil:
		return textutil.Clip(branch.Question, textutil.MaxCaption) + "?"
	}
	return script.ClipCondition(flow.Condition{Test: out[0].When.Test, Truth: askedTruth(out)}.Caption()) + "?"
}

package draw

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// groupOf returns the group of a call: its phase, within its child workflow.
func (d *Drawing) groupOf(call *flow.Call, label string) string {
	c := call.Child
	if c == nil {
		return d.phaseGroup(call.Phase, d.meta, "")
	}
	name := cmp.Or(textutil.Collapse(c.Name), label)
	child := d.group(c, vizgraph.Group{Label: vizgraph.ChildPhasePrefix + name, Detail: c.Meta.Description, Workflow: name})
	return d.phaseGroup(call.Phase, c.Meta, child)
}

// phaseGroup returns the group of a phase within a parent. A phase that is one of a list, or is not known at all, has
// no group, and gives the parent.
func (d *Drawing) phaseGroup(phase value.Value, meta script.Meta, parent string) string {
	i := slices.IndexFunc(value.OptionsOf(phase), func(v value.Value) bool { return value.TypeOf(v) == "string" })
	if i < 0 || value.NameOf(phase) != "" && len(value.StatusesOf(phase)) > 1 {
		return parent
	}
	group := vizgraph.Group{Label: value.TemplateOf(value.OptionsOf(phase)[i], textutil.MaxMessage).Caption(), Parent: parent}
	if group.Label == "" {
		return parent
	}
	for _, announced := range meta.Phases {
		if textutil.Collapse(announced.Title) == group.Label {
			group.Detail = textutil.Collapse(announced.Detail)
		}
	}
	return d.group([2]string{parent, group.Label}, group)
}

func (d *Drawing) group(key any, group vizgraph.Group) string {
	if d.groups[key] == "" {
		group.ID = d.otherIDs.Take(cmp.Or(vizgraph.Slug(group.Label), "phase"))
		d.groups[key], d.Graph.Groups = group.ID, append(d.Graph.Groups, group)
	}
	return d.groups[key]
}

func (d *Drawing) groupIndex(id string) int {
	return slices.IndexFunc(d.Graph.Groups, func(g vizgraph.Group) bool { return g.ID == id })
}

// putChildrenInPhases puts each child workflow in the phase that calls it. It comes after all calls have their groups,
// so that a phase with no agents of its own takes no id from one of those, which the ids of forks and joins repeat.
func (d *Drawing) putChildrenInPhases() {
	for _, n := range d.order {
		if !n.HasSteps() || n.Call.Child == nil {
			continue
		}
		phase := d.phaseGroup(n.Call.Child.Phase, d.meta, "")
		childAt, phaseAt := d.groupIndex(d.groups[n.Call.Child]), d.groupIndex(phase)
		d.Graph.Groups[childAt].Parent = phase
		if phaseAt > childAt {
			// Groups are listed in the order in which a run comes to them.
			moved := d.Graph.Groups[phaseAt]
			d.Graph.Groups = slices.Insert(slices.Delete(d.Graph.Groups, phaseAt, phaseAt+1), childAt, moved)
		}
	}
}

// groupsOf returns the group of each of the nodes that is drawn by now, and is no terminal.
func (d *Drawing) groupsOf(nodes []*flow.Node) (groups []string) {
	for _, n := range nodes {
		if drawn := d.nodes[n]; drawn != nil && !drawn.Terminal {
			groups = append(groups, drawn.Group)
		}
	}
	return groups
}

// commonGroup returns the group that all the nodes are directly in, or "".
func (d *Drawing) commonGroup(nodes []*flow.Node) string {
	if groups := slices.Compact(d.groupsOf(nodes)); len(groups) == 1 {
		return groups[0]
	}
	return ""
}

// enclosingGroup returns the innermost group that holds all the nodes, or "".
func (d *Drawing) enclosingGroup(nodes []*flow.Node) string {
	var shared []string
	for i, id := range d.groupsOf(nodes) {
		var around []string
		for ; id != ""; id = d.Graph.Groups[d.groupIndex(id)].Parent {
			if i == 0 || slices.Contains(shared, id) {
				around = append(around, id)
			}
		}
		shared = around
	}
	return cmp.Or(shared...)
}

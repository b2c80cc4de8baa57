package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/wfparse"
)

// names decides what the steps, phases and nodes of a run may be called in an outline.
//
// The label or phase that a step ran with can be anything: the start of its prompt, an argument, another agent's
// result. It is used only when it is, letter for letter, a name that the workflow's author wrote down before the run.
type names struct {
	// declared holds the names that the script or the graph file spells out.
	declared map[string]bool
	// posted tells that a runner named the steps itself, in fields that are meant for names.
	posted bool
	// plan is the graph in declared names, and nodes finds its nodes by their ids in the run.
	plan  *vizgraph.Graph
	nodes map[string]*vizgraph.Node
}

// literalName finds the text that a script writes as a label, a phase or a child workflow, up to the first part that
// is computed. It serves scripts that could not be drawn, and so cannot be asked.
var literalName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:\\b(?:label|phase)\\s*:|\\b(?:phase|workflow)\\s*\\()\\s*['\"`]([^'\"`$\\\\\n]+)")
})

// newNames takes the script's text only for a run whose graph was not drawn from it.
func newNames(r *api.Run, plan *vizgraph.Graph, script string) *names {
	n := &names{declared: map[string]bool{}, posted: r.Source == view.FromPosts, nodes: map[string]*vizgraph.Node{}}
	n.declareFromScript(script)
	if r.GraphSource == graphs.SourceLinear && !n.posted {
		n.plan = n.linearOutline(plan)
	} else {
		n.plan = graphs.Outline(plan, graphs.OutlineOptions{FromScript: r.GraphSource == graphs.SourceScript})
		n.declareFromPlan()
	}
	for i := range plan.Nodes {
		n.nodes[plan.Nodes[i].ID] = &n.plan.Nodes[i]
	}
	return n
}

func (n *names) declare(names ...string) {
	for _, name := range names {
		n.declared[name] = true
	}
}

func (n *names) declareFromScript(script string) {
	if script == "" {
		return
	}
	for _, phase := range wfparse.ReadMeta(script).Phases {
		n.declare(phase.Title)
	}
	for _, match := range literalName().FindAllStringSubmatch(script, -1) {
		// A linear graph calls the steps labelled `move:${file}` "move".
		word := strings.TrimFunc(match[1], func(r rune) bool { return !unicode.IsLetter(r) })
		n.declare(match[1], word, vizgraph.ChildPhasePrefix+match[1])
	}
}

func (n *names) declareFromPlan() {
	for _, group := range n.plan.Groups {
		n.declare(group.Label)
	}
	for i := range n.plan.Nodes {
		node := &n.plan.Nodes[i]
		n.declare(node.StepKey, node.Stage)
		if node.Match != nil {
			n.declare(slices.Concat(node.Match.Labels, node.Match.Phases)...)
		}
	}
}

// nameOr returns the name if it may be used, and otherwise the stand-in.
func (n *names) nameOr(name, standIn string) string {
	if name != "" && (n.posted || n.declared[name]) {
		return name
	}
	return standIn
}

// linearOutline is [graphs.Outline] for a linear graph, every name of which comes from the run.
func (n *names) linearOutline(linear *vizgraph.Graph) *vizgraph.Graph {
	outline := &vizgraph.Graph{Name: linear.Name}
	groupIDs := map[string]string{}
	for i, group := range linear.Groups {
		groupIDs[group.ID] = fmt.Sprint("phase-", i+1)
		outline.Groups = append(outline.Groups, vizgraph.Group{ID: groupIDs[group.ID], Label: n.nameOr(group.Label, fmt.Sprint("Phase ", i+1))})
	}
	var ids vizgraph.IDSet
	for i := range linear.Nodes {
		node := &linear.Nodes[i]
		kept := vizgraph.Node{Label: n.nameOr(node.Label, fmt.Sprint("Agents ", i+1)), Group: groupIDs[node.Group], Terminal: node.Terminal}
		if node.Terminal {
			kept.Label = "Done"
		}
		if node.FanOut != nil {
			kept.FanOut = &vizgraph.FanOut{}
		}
		kept.ID = ids.Take(cmp.Or(vizgraph.Slug(kept.Label), "agents"))
		if i > 0 {
			outline.Nodes[i-1].OnPass, outline.Nodes[i-1].OnFail = kept.ID, kept.ID
		}
		outline.Nodes = append(outline.Nodes, kept)
	}
	outline.Entry = outline.Nodes[0].ID
	return outline
}

// nodeID returns a node's id in the outline, or "" for a step that is on no node.
func (n *names) nodeID(idInRun string) string {
	if node := n.nodes[idInRun]; node != nil {
		return node.ID
	}
	return ""
}

// step returns the step's label, else that of its node, such as "move:‹file›".
func (n *names) step(step *api.Step) string {
	standIn := "agent"
	if node := n.nodes[step.Node]; node != nil {
		standIn = node.Label
	}
	return n.nameOr(step.Label, standIn)
}

// verdict returns a word that the rules list, and "" for any other verdict, which is a piece of the result.
func (n *names) verdict(verdict string) string {
	if graphs.IsKnownVerdict(verdict, n.plan) {
		return verdict
	}
	return ""
}

package compare

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
)

// node is a node of one run that can have agents, or the steps of that run that are on none.
type node struct {
	api.Node
	phase string
	steps []results.Step
	// call is its text in the script, and prompt the start of its first agent's.
	call, prompt string
}

func nodesOf(in *Input) (nodes []*node) {
	steps := map[string][]results.Step{}
	for _, step := range in.Steps {
		steps[step.Node] = append(steps[step.Node], step)
	}
	groups := map[string]string{}
	for _, group := range in.Run.Graph.Groups {
		groups[group.ID] = group.Label
	}
	script := textdiff.Split(in.Details.Script)
	for _, drawn := range in.Run.Graph.Nodes {
		n := &node{Node: drawn, phase: groups[drawn.Group], steps: steps[drawn.ID]}
		if drawn.Kind != "agent" && drawn.Kind != "workflow" && n.steps == nil {
			continue
		}
		n.call = callAt(script, drawn.Line) + callAt(script, drawn.CallLine)
		if n.steps != nil && n.steps[0].Index < len(in.Prompts) {
			n.prompt = in.Prompts[n.steps[0].Index]
		}
		nodes = append(nodes, n)
	}
	if unmapped := steps[""]; unmapped != nil {
		n := &node{Node: api.Node{ID: api.Unmapped, Label: "Unmapped steps", FanOut: true, Counts: api.Counts{}}, steps: unmapped}
		for _, step := range unmapped {
			if !step.Replaced {
				n.Counts[step.Status]++
			}
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func (n *node) runsOnce() bool { return !n.Looped && !n.FanOut && n.Kind != "workflow" }

// mayHaveMore tells that the node's steps may not be all that it has had, or will have.
func (n *node) mayHaveMore(in *Input) bool {
	mayStart := n.Status == run.Pending || n.Status.Open() || !n.runsOnce()
	return n.MayHaveRun || in.Run.Status.Open() && n.Status != run.Skipped && mayStart
}

func compareNodes(pair nodePair, before, after *Input) api.NodePair {
	return api.NodePair{
		Before: pair.before.compared(), After: pair.after.compared(), Moved: pair.moved,
		Figures: pairTotals(nodeTotals(pair.before, before), nodeTotals(pair.after, after)),
		Tallies: pairTallies(talliesOf(pair.before, before), talliesOf(pair.after, after)), Steps: pairSteps(pair),
	}
}

func (n *node) compared() *api.ComparedNode {
	if n == nil {
		return nil
	}
	made := &api.ComparedNode{ID: n.ID, Label: cmp.Or(n.Label, n.ID), Phase: n.phase, Status: n.Status, Round: n.Round, Counts: n.Counts, Tally: n.Tally, Found: n.Found}
	for _, step := range n.currentSteps() {
		if step.Model != "" && !slices.Contains(made.Models, step.Model) {
			made.Models = append(made.Models, step.Model)
		}
		if step.Cached {
			made.Cached++
		}
	}
	slices.Sort(made.Models)
	return made
}

// currentSteps leaves out the steps that a resume has replaced.
func (n *node) currentSteps() []results.Step {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.steps), func(step results.Step) bool { return step.Replaced })
}

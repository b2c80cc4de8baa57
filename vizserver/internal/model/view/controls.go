package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Controls is what the user has done to a run, and whether more can be done.
type Controls struct {
	// Actions have no Delivery yet, as that depends on the run.
	Actions []api.Action
	// Gates are the nodes that the user gated or ungated, which beats what the graph says.
	Gates map[string]bool
	// Installed tells that the run's session has the control hook. Off tells that the server takes no actions.
	Installed, Off bool
	// Used tells that a control has been used on the run, or has held one of its agents.
	Used bool
	// Problems say what could not be read of the controls.
	Problems []string
}

// IsGated reports whether a node, as its graph draws it, has a gate once the user's changes are applied.
func IsGated(node *api.Node, gates map[string]bool) bool {
	gated, changed := gates[node.ID]
	return gated || !changed && node.Gate
}

func (c *Controls) addTo(full *api.Run) {
	running := full.Status == run.Running
	full.Problems = append(slices.Clip(full.Problems), c.Problems...)
	// An agent that is held can be answered even after the hook has been taken out.
	full.Controls = running && !c.Off && (c.Installed || slices.ContainsFunc(full.Steps, func(step api.Step) bool { return step.Held }))
	for i := range full.Graph.Nodes {
		node := &full.Graph.Nodes[i]
		// A gate is shown only where it can hold or has held.
		node.Gate = IsGated(node, c.Gates) && (c.Installed || !running && c.Used)
	}
	if len(c.Actions) == 0 {
		return
	}
	open := map[string]bool{}
	for i := range full.Steps {
		open[full.Steps[i].AgentID] = full.Steps[i].Status.Open()
	}
	full.Actions = slices.Clone(c.Actions)
	for i := range full.Actions {
		action := &full.Actions[i]
		action.Delivery = delivery(action, open[action.AgentID] || running && mayGetAgents(full.Graph.AgentNode(action.Node)))
	}
}

func mayGetAgents(node *api.Node) bool {
	return node != nil && node.Status != run.Skipped &&
		(node.Status == run.Pending || node.Status.Open() || node.Looped || node.FanOut || node.Kind == "workflow")
}

func delivery(action *api.Action, canReach bool) api.Delivery {
	switch {
	case action.Kind == api.ActionGate, action.Kind == api.ActionUngate:
		return ""
	case action.Reached > 0:
		return api.Delivered
	case canReach:
		return api.Queued
	default:
		return api.TooLate
	}
}

package view

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// ForCap starts the cause of a step that the cap holds.
const ForCap = "a decision on the cap"

// Controls is what the user has done to a run, and what has come of it. Holds and stops also come as events,
// since they decide statuses.
type Controls struct {
	// Installed tells that the control hook is registered for the run's session, and Off that the server takes no actions.
	Installed, Off bool
	// Used tells that the run has a control log.
	Used bool
	// Gates are the nodes that the user gated or ungated, which beats what the graph says.
	Gates   map[string]bool
	Actions []api.Action
	Cap     *api.Cap
	// Holds is by agent, and so is Passes, which says how an agent got past its gate.
	Holds    map[string]api.Hold
	Passes   map[string]string
	Problems []string
	// PastHolds returns when an agent was held, but for a hold that still lasts.
	PastHolds func(agentID string) []run.Interval
	// WriteFault returns why the state folder cannot be written, or nothing. It is called only for a running run with a gate.
	WriteFault func() string
}

// addTo completes a view with the run's controls.
func (c *Controls) addTo(full *api.Run, graphFileFailed bool) {
	running := full.Status == run.Running
	full.Problems = append(slices.Clip(full.Problems), c.Problems...)
	// An agent that is held can be answered even after the hook has been taken out.
	awaitsAnswer := c.addHolds(full.Steps)
	full.Controls = running && !c.Off && (c.Installed || awaitsAnswer)
	full.Cap = c.shownCap(full.Steps)
	hasGate := c.addGates(full.Graph.Nodes, running)
	if running && c.Installed && (hasGate || graphFileFailed) {
		if fault := c.WriteFault(); fault != "" {
			full.Problems = append(full.Problems, "The state folder cannot be written ("+fault+"). "+
				"Agents that a gate may be meant for are held. Make it writable to answer them, or remove the gate from the graph file.")
		}
	}
	if len(c.Actions) > 0 {
		c.addActions(full)
	}
}

func (c *Controls) addHolds(steps []api.Step) (awaitsAnswer bool) {
	if len(c.Holds) == 0 {
		return false
	}
	for i := range steps {
		step := &steps[i]
		if hold, ok := c.Holds[step.AgentID]; ok && (step.Held || hold.Passed) {
			hold.Unanswered = hold.Unanswered && !step.Replaced
			step.Hold, step.Cause = &hold, cmp.Or(step.Cause, c.Passes[step.AgentID])
			awaitsAnswer = awaitsAnswer || step.Held || hold.Unanswered
		}
	}
	return awaitsAnswer
}

// shownCap leaves out why the cost could not be counted once that holds no step, as after a resume.
func (c *Controls) shownCap(steps []api.Step) *api.Cap {
	if c.Cap == nil || slices.ContainsFunc(steps, func(step api.Step) bool { return step.Hold != nil && step.Hold.AtCap }) {
		return c.Cap
	}
	if c.Cap.USD == 0 {
		return nil
	}
	shown := *c.Cap
	shown.Uncounted = ""
	return &shown
}

func (c *Controls) addGates(nodes []api.Node, running bool) (hasGate bool) {
	for i := range nodes {
		node := &nodes[i]
		if gated, chosen := c.Gates[node.ID]; chosen {
			node.Gate = gated
		}
		// A gate is shown only where it can hold or has held.
		node.Gate = node.Gate && (c.Installed || !running && c.Used)
		hasGate = hasGate || node.Gate
	}
	return hasGate
}

func (c *Controls) addActions(full *api.Run) {
	open := map[string]bool{}
	for i := range full.Steps {
		open[full.Steps[i].AgentID] = full.Steps[i].Status.Open()
	}
	full.Actions = slices.Clone(c.Actions)
	for i := range full.Actions {
		action := &full.Actions[i]
		// The answer to a pass is for the agents that follow it.
		answersPass := c.Holds[action.AgentID].Passed && (action.Kind == api.ActionContinue || action.Kind == api.ActionRefuse)
		mayReachLater := full.Status == run.Running && (answersPass || action.Kind == api.ActionStopAll || mayHaveAgents(full.Graph.AgentNode(action.Node)))
		action.Delivery = delivery(action, action.AgentID != "" && open[action.AgentID] || mayReachLater)
	}
}

// mayHaveAgents tells whether a node of a running run has agents at work, or may get some.
func mayHaveAgents(node *api.Node) bool {
	return node != nil && node.Status != run.Skipped &&
		(node.Status == run.Pending || node.Status.Open() || node.Looped || node.FanOut || node.Kind == "workflow")
}

func delivery(action *api.Action, canReach bool) api.Delivery {
	switch {
	case action.Kind == api.ActionGate, action.Kind == api.ActionUngate, action.Kind == api.ActionCap, action.Kind == api.ActionUncap:
		return ""
	case action.Reached > 0:
		return api.Delivered
	case action.WithheldFrom > 0:
		return api.Withheld
	case canReach:
		return api.Queued
	default:
		return api.TooLate
	}
}

package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Target names the step, the node or the run that an action was aimed at.
func Target(r *api.Run, action *api.Action) string {
	for i := range r.Graph.Nodes {
		if node := &r.Graph.Nodes[i]; node.ID == action.Node {
			return cmp.Or(node.Label, node.ID)
		}
	}
	for i := range r.Steps {
		if step := &r.Steps[i]; hasAgent(step, action.AgentID) {
			return Label(step)
		}
	}
	return cmp.Or(action.Node, action.AgentID, "the run")
}

// hasAgent reports whether an agent made any of a step's attempts.
func hasAgent(step *api.Step, agentID string) bool {
	return agentID != "" && (step.AgentID == agentID || slices.ContainsFunc(step.Earlier, func(a api.Attempt) bool { return a.AgentID == agentID }))
}

// ActionNote says how far an action got, and then what the user wrote.
func ActionNote(action *api.Action) string {
	delivery := strings.ReplaceAll(string(action.Delivery), "_", " ")
	if action.Reached > 1 {
		delivery += " to " + textutil.Count(action.Reached, "agent")
	}
	if action.Kind == api.ActionCap {
		return api.CapWords(action.USD)
	}
	return Join(": ", delivery, action.Text)
}

// Cap words a run's cap and how the run stands with it. It is empty for a run with none.
func Cap(r *api.Run) string {
	c := r.Cap
	if c == nil {
		return ""
	}
	amount, state := api.CapWords(c.USD), ""
	if c.USD == 0 {
		amount = "unknown"
	} else if c.ForAllRuns {
		amount += " for each run"
	}
	switch {
	case c.Stopped:
		state = "you stopped all agents"
	case c.Reached:
		state = "reached"
	case c.Uncounted != "":
		state = "cannot be kept, as " + c.Uncounted
	}
	if c.Holds() && r.Status == run.Running {
		state += "; answer in the page (cwviz-serve open)"
	}
	return Join(", ", amount, state)
}

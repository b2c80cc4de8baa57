package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Target names the step or node that an action was aimed at.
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
	return cmp.Or(action.Node, action.AgentID)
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
	return Join(": ", delivery, action.Text)
}

package export

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// An outline is all that the Mermaid and OTLP formats may know of a run: its shape, statuses, times and counts,
// under the names that its author declared. They promise to hold no prompt, result, argument or error message.
//
// Their encoders get only this copy, which is filled in field by field. So a field that is added to the API stays
// out of both formats until it is added here, and no text is copied unless it is an id or has passed through [names].
type outline struct {
	api.Run
	plan *vizgraph.Graph
}

// newOutline takes the script's text only for a run whose graph was not drawn from it.
func newOutline(r *api.Run, plan *vizgraph.Graph, script string) *outline {
	o := outliner{names: newNames(r, plan, script), source: r, phases: map[string]string{"": ""}}
	kept := &outline{plan: o.plan}
	kept.Summary = api.Summary{
		ID: r.ID, Name: r.Name, Source: r.Source, Project: r.Project, SessionID: r.SessionID,
		Status: r.Status, StatusText: r.WordStatus(), Outcome: r.Outcome, Concerns: r.Concerns,
		Verdict: o.verdict(r.Verdict), Counts: r.Counts,
		StartedAt: r.StartedAt, EndedAt: r.EndedAt, Tokens: r.Tokens, TokensAtLeast: r.TokensAtLeast, Cost: r.Cost,
	}
	for i := range r.Steps {
		kept.Steps = append(kept.Steps, o.outlineStep(&r.Steps[i]))
	}
	for i := range r.Graph.Nodes {
		node := &r.Graph.Nodes[i]
		kept.Graph.Nodes = append(kept.Graph.Nodes, api.Node{
			ID: o.nodeID(node.ID), Status: node.Status, Counts: node.Counts, Round: node.Round, MaxRounds: node.MaxRounds, Gate: node.Gate,
		})
	}
	for _, edge := range r.Graph.Edges {
		kept.Graph.Edges = append(kept.Graph.Edges, api.Edge{From: o.nodeID(edge.From), To: o.nodeID(edge.To), Taken: edge.Taken})
	}
	for i := range r.Actions {
		action := &r.Actions[i]
		kept.Actions = append(kept.Actions, api.Action{
			ActionRequest: api.ActionRequest{Kind: action.Kind, AgentID: action.AgentID, Node: o.nodeID(action.Node)},
			At:            action.At, Delivery: action.Delivery,
		})
	}
	return kept
}

type outliner struct {
	*names
	source *api.Run
	// phases maps the title of each phase seen so far to its title in the outline.
	phases map[string]string
}

func (o *outliner) outlineStep(step *api.Step) api.Step {
	kept := api.Step{Tokens: step.Tokens, Cost: step.Cost, StepState: api.StepState{
		Index: step.Index, AgentID: step.AgentID, Label: o.step(step), Phase: o.phase(step.Phase), Node: o.nodeID(step.Node),
		Slice: o.slice(step.Slice), Model: o.model(step.Model), Verdict: o.verdict(step.Verdict),
		Status: step.Status, Attention: step.Attention, Attempts: step.Attempts, Round: step.Round,
		ByUser: step.ByUser, Superseded: step.Superseded, Accepted: step.Accepted, Replaced: step.Replaced,
		Cached: step.Cached, TokensAtLeast: step.TokensAtLeast,
		Turns: step.Turns, ToolCalls: step.ToolCalls, ToolErrors: step.ToolErrors,
		QueuedAt: step.QueuedAt, StartedAt: step.StartedAt, EndedAt: step.EndedAt, DurationMS: step.DurationMS,
	}}
	for _, attempt := range step.Earlier {
		kept.Earlier = append(kept.Earlier, api.Attempt{AgentID: attempt.AgentID, Status: attempt.Status, StartedAt: attempt.StartedAt, EndedAt: attempt.EndedAt})
	}
	return kept
}

// phase numbers the phases whose titles were computed, so that their steps still group together.
func (o *outliner) phase(title string) string {
	if _, seen := o.phases[title]; !seen {
		o.phases[title] = o.nameOr(title, fmt.Sprint("#", len(o.phases)))
	}
	return o.phases[title]
}

// slice numbers the slices, which are the items of a list that only the run knows.
func (o *outliner) slice(name string) string {
	i := slices.Index(o.source.Graph.Slices, name)
	if i < 0 {
		return o.nameOr(name, "")
	}
	return o.nameOr(name, fmt.Sprint("#", i+1))
}

// model keeps a name only if the API answered to it, since a script can pass any text as a model.
func (o *outliner) model(name string) string {
	answered := slices.ContainsFunc(o.source.Models, func(u api.ModelUse) bool { return u.Model == name && u.Tokens.Total() > 0 })
	if !answered {
		return ""
	}
	return name
}

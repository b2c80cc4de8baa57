package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// tokenSum adds up tokens, and keeps track of how far the total can be trusted.
type tokenSum struct {
	tokens run.Tokens
	// uncounted tells that a part has not been read yet, so that there is no total to show.
	uncounted bool
	// atLeast tells that some use is missing from the files, so that the total is a lower bound.
	atLeast bool
}

func (s *tokenSum) add(part tokenSum) {
	s.tokens, s.uncounted, s.atLeast = s.tokens.Plus(part.tokens), s.uncounted || part.uncounted, s.atLeast || part.atLeast
}

func (s *tokenSum) addStep(step *api.Step) {
	part := tokenSum{uncounted: step.Tokens == nil, atLeast: step.TokensAtLeast}
	if step.Tokens != nil {
		part.tokens = *step.Tokens
	}
	s.add(part)
}

// value returns the total as the API gives it. A nil sum has none.
func (s *tokenSum) value() (tokens *run.Tokens, atLeast bool) {
	if s == nil || s.uncounted {
		return nil, false
	}
	return &s.tokens, s.atLeast
}

// stepTokens sums a step's attempts, given the step's status.
func stepTokens(in *Input, step *run.Step, status run.Status) tokenSum {
	sum := tokenSum{uncounted: in.Source != FromClaude}
	for _, attempt := range step.Attempts {
		activity := attempt.Activity
		if activity == nil {
			// A call that failed before it had an agent used nothing.
			sum.uncounted = sum.uncounted || attempt.AgentID != ""
			continue
		}
		for _, usage := range activity.Usage {
			sum.tokens = sum.tokens.Plus(usage.Tokens)
		}
		isAtWork := status.Open() && attempt == step.Latest()
		// An agent that never ended, and was not in a tool, was cut off in a request whose use is written nowhere.
		wasInRequest := attempt.Ended == 0 && activity.Tool == nil && (activity.Ending.Kind == "" || activity.Ending.Kind == run.EndedInToolUse)
		sum.atLeast = sum.atLeast || activity.UseMissing || !isAtWork && (activity.UsePending || wasInRequest)
	}
	return sum
}

// WithTokens returns the graph with each node's tokens, from the steps of one slice or of all.
func WithTokens(graph api.Graph, steps []api.Step, slice string) api.Graph {
	sums := map[string]*tokenSum{}
	for i := range steps {
		step := &steps[i]
		if slice != "" && step.Slice != "" && step.Slice != slice {
			continue
		}
		if sums[step.Node] == nil {
			sums[step.Node] = new(tokenSum)
		}
		sums[step.Node].addStep(step)
	}
	graph.Nodes = slices.Clone(graph.Nodes)
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		node.Tokens, node.TokensAtLeast = sums[node.ID].value()
	}
	return graph
}

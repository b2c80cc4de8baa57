package view

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// useSum adds up tokens and dollars, and keeps track of how far the totals can be trusted.
type useSum struct {
	tokens run.Tokens
	cost   price.Cost
	// uncounted tells that a part has not been read yet, so that there is no total to show.
	uncounted bool
	// atLeast tells that some use is missing from the files, so that the totals are lower bounds.
	atLeast bool
}

func (s *useSum) add(part useSum) {
	s.tokens, s.cost = s.tokens.Plus(part.tokens), s.cost.Plus(part.cost)
	s.uncounted, s.atLeast = s.uncounted || part.uncounted, s.atLeast || part.atLeast
}

func (s *useSum) addStep(step *api.Step) {
	part := useSum{cost: price.Cost{USD: step.USD(), AtLeast: step.CostAtLeast}, uncounted: step.Tokens == nil, atLeast: step.TokensAtLeast}
	if step.Tokens != nil {
		part.tokens = *step.Tokens
	}
	s.add(part)
}

// value returns the totals as the API gives them. A nil sum has none.
func (s *useSum) value() (tokens *run.Tokens, atLeast bool, cost api.Cost) {
	if s == nil || s.uncounted {
		return nil, false, api.Cost{}
	}
	return &s.tokens, s.atLeast, api.NewCost(s.cost.USD, s.cost.AtLeast || s.atLeast)
}

// stepUse sums a step's attempts, given the step's status.
func stepUse(in *Input, step *run.Step, status run.Status) useSum {
	sum := useSum{uncounted: in.Source != FromClaude}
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
		sum.cost = sum.cost.Plus(in.Prices.Sum(activity.Usage))
		isAtWork := status.Open() && attempt == step.Latest()
		// An agent that never ended, and was not in a tool, was cut off in a request whose use is written nowhere.
		wasInRequest := attempt.Ended == 0 && activity.Tool == nil && (activity.Ending.Kind == "" || activity.Ending.Kind == run.EndedInToolUse)
		sum.atLeast = sum.atLeast || activity.UseMissing || !isAtWork && (activity.UsePending || wasInRequest)
	}
	return sum
}

// WithTokens returns the graph with each node's tokens and cost, from the steps of one slice or of all.
func WithTokens(graph api.Graph, steps []api.Step, slice string) api.Graph {
	sums := map[string]*useSum{}
	for i := range steps {
		step := &steps[i]
		if slice != "" && step.Slice != "" && step.Slice != slice {
			continue
		}
		if sums[step.Node] == nil {
			sums[step.Node] = new(useSum)
		}
		sums[step.Node].addStep(step)
	}
	graph.Nodes = slices.Clone(graph.Nodes)
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		node.Tokens, node.TokensAtLeast, node.Cost = sums[node.ID].value()
	}
	return graph
}

// models returns what a run used of each model, in the order of their names. Use that a step lacks is taken to be of
// the models that it did use, or of any if it shows none.
func models(in *Input, steps []api.Step) []api.ModelUse {
	var usages []run.Usage
	short, anyShort := map[string]bool{}, false
	for i, step := range in.Run.Steps {
		isShort := steps[i].TokensAtLeast
		anyShort = anyShort || isShort && steps[i].Tokens.Total() == 0
		for _, attempt := range step.Attempts {
			if attempt.Activity != nil {
				for _, usage := range attempt.Activity.Usage {
					usages, short[usage.Model] = run.AddUsage(usages, usage), short[usage.Model] || isShort
				}
			}
		}
	}
	slices.SortFunc(usages, func(a, b run.Usage) int { return cmp.Compare(a.Model, b.Model) })
	all, sum := []api.ModelUse{}, useSum{}
	for i, usage := range usages {
		sum.add(useSum{tokens: usage.Tokens, cost: in.Prices.Sum(usages[i : i+1]), atLeast: anyShort || short[usage.Model]})
		if i+1 == len(usages) || usages[i+1].Model != usage.Model {
			tokens, atLeast, cost := sum.value()
			all = append(all, api.ModelUse{Model: usage.Model, Tokens: *tokens, TokensAtLeast: atLeast, Cost: cost})
			sum = useSum{}
		}
	}
	return all
}

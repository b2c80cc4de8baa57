package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// QuietAfter is how long a running agent writes nothing before it is pointed out. Silence is not death.
const QuietAfter = 3 * time.Minute

// Run returns the run in full.
func Run(in *Input, graph api.Graph, now run.Millis) *api.Run {
	r := in.Run
	full := &api.Run{Head: api.Head{Summary: Summary(in), Models: []run.Usage{}}, Graph: graph, Steps: make([]api.Step, len(r.Steps))}
	if full.Status == run.Running {
		full.Waiting = r.Wait
	}
	tokens, placements := make([]run.Tokens, len(r.Steps)), in.Placements()
	for i, step := range r.Steps {
		full.Steps[i] = newStep(in, step, placements[i], now)
		var whole bool
		if tokens[i], whole = stepTokens(step); whole && in.Source == FromClaude {
			full.Steps[i].Tokens = &tokens[i]
		}
		for _, attempt := range step.Attempts {
			addActivity(&full.Head, attempt.Activity, now)
		}
	}
	if age := now - r.StartedAt; age < run.RateWindow {
		// A rate over a shorter time would mostly be noise.
		const shortest = 10_000
		full.TokensPerMinute = full.TokensPerMinute * int64(run.RateWindow) / int64(max(age, shortest))
	}
	if full.Tokens == nil {
		full.Models = full.Models[:0]
	}
	slices.SortFunc(full.Models, func(a, b run.Usage) int { return cmp.Compare(a.Model, b.Model) })
	full.Phases = phases(in, full)
	full.Graph = WithTokens(graph, full.Steps, "")
	addContext(in, full)
	return full
}

func addActivity(head *api.Head, activity *run.Activity, now run.Millis) {
	if activity == nil {
		return
	}
	for _, usage := range activity.Usage {
		head.Models = run.AddUsage(head.Models, usage)
	}
	if head.Status != run.Running || activity.LastAt < now-run.RateWindow {
		return
	}
	for _, sample := range activity.Recent {
		if sample.At >= now-run.RateWindow {
			head.TokensPerMinute += sample.Tokens
		}
	}
}

func newStep(in *Input, step *run.Step, placed overlay.Placement, now run.Millis) api.Step {
	latest := step.Latest()
	judged := in.Run.Judge(step, latest, in.Rules)
	shown := api.Step{StepState: api.StepState{
		Index: step.Index, AgentID: latest.AgentID, Label: step.Title(), Phase: step.Phase, Node: placed.Node,
		Status: judged.Status, Verdict: judged.Verdict, Cause: cmp.Or(shortCause(judged.Cause), latest.Summary),
		ByUser: judged.ByUser, WaitsUntil: judged.WaitsUntil,
		Round: placed.Round, Slice: placed.Slice, Superseded: placed.Superseded, Replaced: step.Report.Obsolete,
		Held: latest.Hold != "" && judged.Status == run.Waiting, Cached: step.Report.Cached, Model: step.Report.Model,
	}}
	shown.StartedAt, shown.EndedAt = step.Span(latest)
	if len(step.Attempts) == 1 {
		shown.QueuedAt = step.Report.QueuedAt
	}
	for _, attempt := range step.Attempts {
		if attempt.Trip == latest.Trip {
			shown.Attempts++
		}
		if attempt != latest {
			earlier := in.Run.Judge(step, attempt, in.Rules)
			started, ended := step.Span(attempt)
			shown.Earlier = append(shown.Earlier, api.Attempt{AgentID: attempt.AgentID, Status: earlier.Status, Cause: shortCause(earlier.Cause), StartedAt: started, EndedAt: ended})
		}
	}
	if activity := latest.Activity; activity != nil {
		if len(activity.Usage) > 0 {
			shown.Model = activity.Usage[len(activity.Usage)-1].Model
		}
		if shown.Status.Open() || shown.Status == run.Interrupted {
			shown.Tool = activity.Tool
		}
	}
	if shown.Status.Open() {
		shown.ActiveAt, shown.EndedAt = shown.EndedAt, 0
	} else if shown.Status == run.Interrupted && step.Report.StartedAt != 0 && !step.Report.Cached {
		// The record lists it as open, so it ran until the run ended.
		shown.EndedAt = max(shown.EndedAt, in.Run.EndedAt())
	}
	if !shown.Replaced {
		shown.Attention = attention(&shown, now)
	}
	return shown
}

// shortCause cuts a cause to the size that every update of a step can carry.
func shortCause(cause string) string {
	const longest = 300
	if len(cause) <= longest {
		return cause
	}
	return textutil.OneLine(cause, longest)
}

func attention(step *api.Step, now run.Millis) api.Attention {
	switch {
	case step.Status == run.Waiting:
		return api.AttentionWaiting
	case step.Status == run.Error:
		return api.AttentionError
	case step.Status == run.Fail && !step.Superseded:
		return api.AttentionFail
	case step.ActiveAt != 0 && now.Time().Sub(step.ActiveAt.Time()) > QuietAfter:
		return api.AttentionQuiet
	case step.Attempts > 1:
		return api.AttentionRestarted
	default:
		return ""
	}
}

// tokenSum is null as soon as one of its parts is.
type tokenSum struct {
	tokens  run.Tokens
	partial bool
}

func (s *tokenSum) add(tokens *run.Tokens) {
	if s.partial = s.partial || tokens == nil; !s.partial {
		s.tokens = s.tokens.Plus(*tokens)
	}
}

func (s *tokenSum) value() *run.Tokens {
	if s == nil || s.partial {
		return nil
	}
	return &s.tokens
}

func phases(in *Input, full *api.Run) []api.Phase {
	titles := phaseTitles(in)
	all, sums := make([]api.Phase, len(titles)), make([]tokenSum, len(titles))
	places := make(map[string]int, len(titles))
	for i, title := range titles {
		all[i], sums[i].partial, places[title] = api.Phase{Title: title, Counts: api.Counts{}}, full.Source != FromClaude, i
	}
	for i := range full.Steps {
		step := &full.Steps[i]
		if place, ok := places[step.Phase]; ok {
			if sums[place].add(step.Tokens); !step.Replaced {
				all[place].Counts[step.Status]++
			}
		}
	}
	for i := range all {
		all[i].Tokens = sums[i].value()
	}
	return all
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
		sums[step.Node].add(step.Tokens)
	}
	graph.Nodes = slices.Clone(graph.Nodes)
	for i := range graph.Nodes {
		graph.Nodes[i].Tokens = sums[graph.Nodes[i].ID].value()
	}
	return graph
}

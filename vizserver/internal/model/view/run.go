package view

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/changes"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Run returns the run in full.
func Run(in *Input, graph api.Graph, now run.Millis) *api.Run {
	r := in.Run
	full := &api.Run{Head: api.Head{Summary: Summary(in), Models: []api.ModelUse{}}, Graph: graph, Steps: make([]api.Step, len(r.Steps))}
	if full.Status == run.Running {
		full.Waiting = r.Wait
	}
	tokens, placements := make([]useSum, len(r.Steps)), in.Placements()
	for i, step := range r.Steps {
		full.Steps[i] = newStep(in, step, placements[i], now)
		tokens[i] = stepUse(in, step, full.Steps[i].Status)
		full.Steps[i].Tokens, full.Steps[i].TokensAtLeast, full.Steps[i].Cost = tokens[i].value()
		for _, attempt := range step.Attempts {
			addRate(&full.Head, attempt.Activity, now)
		}
	}
	if age := now - r.StartedAt; age < run.RateWindow {
		// A rate over a shorter time would mostly be noise.
		const shortest = 10_000
		full.TokensPerMinute = full.TokensPerMinute * int64(run.RateWindow) / int64(max(age, shortest))
	}
	if full.Tokens != nil {
		full.Models, full.Prices = models(in, full.Steps), new(api.Prices)
		full.Prices.Date, full.Prices.Own, full.Prices.Problem = in.Prices.Origin()
	}
	full.Phases = phases(in, full)
	full.Graph = WithTokens(graph, full.Steps, "")
	full.Overlaps = changes.Overlaps(r)
	addContext(in, full)
	return full
}

func addRate(head *api.Head, activity *run.Activity, now run.Millis) {
	if activity == nil || head.Status != run.Running || activity.LastAt < now-run.RateWindow {
		return
	}
	for _, sample := range activity.Recent {
		if sample.At >= now-run.RateWindow {
			head.TokensPerMinute += sample.Tokens
		}
	}
}

func phases(in *Input, full *api.Run) []api.Phase {
	titles := phaseTitles(in)
	all, sums := make([]api.Phase, len(titles)), make([]useSum, len(titles))
	places := make(map[string]int, len(titles))
	for i, title := range titles {
		all[i], sums[i].uncounted, places[title] = api.Phase{Title: title, Counts: api.Counts{}}, full.Source != FromClaude, i
	}
	for i := range full.Steps {
		step := &full.Steps[i]
		if place, ok := places[step.Phase]; ok {
			sums[place].addStep(step)
			if !step.Replaced {
				all[place].Counts[step.Status]++
			}
		}
	}
	for i := range all {
		all[i].Tokens, all[i].TokensAtLeast, all[i].Cost = sums[i].value()
	}
	return all
}

package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Summary returns the run's row in a list.
func Summary(in *Input) api.Summary {
	r := in.Run
	row := api.Summary{
		ID: in.ID, Name: r.Name, Status: r.Status(), Source: in.Source, Project: in.Project, SessionID: in.SessionID,
		StartedAt: r.StartedAt, EndedAt: r.EndedAt(), UnseenSince: in.UnseenSince, Counts: api.Counts{}, RewoundFrom: r.RewoundFrom,
	}
	total := useSum{uncounted: in.Source != FromClaude, atLeast: r.StepsMissing}
	var latest *run.Step
	for _, step := range r.Steps {
		judged := r.Judge(step, step.Latest(), in.Rules)
		if !step.Report.Obsolete {
			row.Counts[judged.Status]++
		}
		total.add(stepUse(in, step, judged.Status))
		if latest == nil || step.Latest().Began > latest.Latest().Began {
			latest = step
		}
	}
	row.Tokens, row.TokensAtLeast, row.Cost = total.value()
	if row.Tokens != nil {
		row.Unpriced = total.cost.Unpriced
	}
	titles := slices.DeleteFunc(phaseTitles(in), func(title string) bool { return title == "" })
	row.PhaseCount = len(titles)
	if latest != nil {
		row.Phase, row.PhaseNumber = latest.ShownPhase(), slices.Index(titles, latest.ShownPhase())+1
	}
	assess(in, &row)
	return row
}

// mostPhases bounds what every update repeats, should a script name a phase for each item.
const mostPhases = 200

// phaseTitles lists the planned phases, with each unplanned one after the furthest that ran before it.
func phaseTitles(in *Input) []string {
	planned := in.Planned
	if len(planned) == 0 {
		planned = in.Run.Phases
	}
	var titles []string
	known := map[string]bool{}
	for _, title := range planned {
		if !known[title] {
			titles, known[title] = append(titles, title), true
		}
	}
	furthest, seen := -1, map[string]bool{}
	for _, step := range in.Run.Steps {
		switch phase := step.ShownPhase(); {
		case seen[phase]:
		case known[phase]:
			furthest, seen[phase] = max(furthest, slices.Index(titles, phase)), true
		case len(titles) < mostPhases:
			furthest++
			titles, seen[phase] = slices.Insert(titles, furthest, phase), true
		}
	}
	return titles
}

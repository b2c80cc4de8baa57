// Package view turns the state of a run into what the page, the commands and the exports show. It is pure.
package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// The sources of runs.
const (
	FromClaude = "claude"
	FromPosts  = "posted"
)

// Identity tells whose run it is.
type Identity struct {
	ID, Source, Project, SessionID string
}

// Input is a run with all that showing it takes.
type Input struct {
	Identity
	Run   *run.Run
	Rules *verdict.Rules
	// Planned are the phases that the script announces.
	Planned []string
	// Placements tells where each step lies on the graph. A summary asks only if a verdict failed.
	Placements func() []overlay.Placement
}

// trouble is the steps with one kind of bad status.
type trouble struct {
	count int
	first *run.Step
	cause string
}

// Summary returns the run's row in a list.
func Summary(in *Input) api.Summary {
	r := in.Run
	row := api.Summary{
		ID: in.ID, Name: r.Name, Status: r.Status(), Source: in.Source, Project: in.Project, SessionID: in.SessionID,
		StartedAt: r.StartedAt, EndedAt: r.EndedAt(), Counts: api.Counts{},
	}
	troubles := map[run.Status]*trouble{run.Waiting: {}, run.Error: {}, run.Fail: {}, run.Interrupted: {}}
	var total run.Tokens
	counted := in.Source == FromClaude
	var latest *run.Step
	for _, step := range r.Steps {
		judged := r.Judge(step, step.Latest(), in.Rules)
		if !step.Report.Obsolete {
			row.Counts[judged.Status]++
		}
		tokens, ok := stepTokens(step)
		total, counted = total.Plus(tokens), counted && ok
		if latest == nil || step.Latest().Began > latest.Latest().Began {
			latest = step
		}
		t := troubles[judged.Status]
		if t == nil || step.Report.Obsolete || judged.Status == run.Fail && in.Placements()[step.Index].Superseded {
			continue
		}
		if t.count++; t.first == nil {
			t.first, t.cause = step, judged.Cause
		}
	}
	if troubles[run.Fail].count += r.UnkeptFailures; troubles[run.Fail].first == nil {
		troubles[run.Fail].first = new(run.Step)
	}
	if counted {
		row.Tokens = &total
	}
	titles := slices.DeleteFunc(phaseTitles(in), func(title string) bool { return title == "" })
	if row.PhaseCount = len(titles); latest != nil {
		row.Phase, row.PhaseNumber = latest.Phase, slices.Index(titles, latest.Phase)+1
	}
	var reading verdict.Reading
	if r.End != nil {
		reading = r.End.Result.Verdict(in.Rules)
	}
	row.Verdict, row.Outcome, row.Cause = reading.Word, outcome(r, reading, troubles), cause(r, row.Phase, reading, troubles)
	return row
}

func outcome(r *run.Run, result verdict.Reading, troubles map[run.Status]*trouble) run.Status {
	status := r.Status()
	switch {
	case status == run.Running && (troubles[run.Waiting].count > 0 || r.Wait != ""):
		return run.Waiting
	case status == run.Running:
		return run.Running
	case status == run.Stopped, status == run.Interrupted:
		return run.Interrupted
	case status == run.Failed, troubles[run.Error].count > 0, r.End != nil && r.End.Thrown > 0:
		return run.Error
	case result.Outcome == verdict.Fail, troubles[run.Fail].count > 0 && result.Outcome != verdict.Pass:
		return run.Fail
	case result.Outcome == verdict.Pass && troubles[run.Fail].count+troubles[run.Interrupted].count == 0:
		return run.Pass
	default:
		return run.Done
	}
}

func cause(r *run.Run, phase string, result verdict.Reading, troubles map[run.Status]*trouble) string {
	const longest = 240
	var parts []string
	switch waiting, status := troubles[run.Waiting], r.Status(); {
	case waiting.count == 1:
		parts = append(parts, cmp.Or(waiting.first.Title(), "an agent")+" waits for "+waiting.cause)
	case waiting.count > 1:
		parts = append(parts, textutil.Count(waiting.count, "agent")+" wait for you")
	case status == run.Running && r.Wait != "":
		parts = append(parts, "its session is at a "+r.Wait)
	case status == run.Failed, status == run.Stopped, status == run.Interrupted:
		parts = append(parts, string(status)+at(phase)+because(r.End.Cause))
	case result.Outcome == verdict.Fail:
		parts = append(parts, "ended "+result.Word+at(phase))
	}
	if died := troubles[run.Error]; died.count > 0 {
		parts = append(parts, textutil.Count(died.count, "agent")+" failed"+at(died.first.Phase)+because(died.cause))
	}
	if r.End != nil && r.End.Thrown > 0 {
		parts = append(parts, textutil.Count(r.End.Thrown, "parallel job")+" threw"+because(r.End.Cause))
	}
	if failed := troubles[run.Fail]; failed.count > 0 {
		parts = append(parts, textutil.Count(failed.count, "failed verdict")+at(cmp.Or(failed.first.Phase, failed.first.Title())))
	}
	if left := troubles[run.Interrupted]; left.count > 0 && r.Status() == run.Completed {
		parts = append(parts, textutil.Count(left.count, "agent")+" did not finish")
	}
	return textutil.OneLine(strings.Join(parts, "; "), longest)
}

func at(place string) string     { return prefixed(" at ", place) }
func because(text string) string { return prefixed(": ", strings.TrimSuffix(text, ".")) }

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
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
		switch {
		case seen[step.Phase]:
		case known[step.Phase]:
			furthest, seen[step.Phase] = max(furthest, slices.Index(titles, step.Phase)), true
		case len(titles) < mostPhases:
			furthest++
			titles, seen[step.Phase] = slices.Insert(titles, furthest, step.Phase), true
		}
	}
	return titles
}

// stepTokens sums a step's attempts. The sum is whole only once every transcript has been read.
func stepTokens(step *run.Step) (tokens run.Tokens, whole bool) {
	for _, attempt := range step.Attempts {
		if attempt.Activity == nil {
			return tokens, attempt.AgentID == ""
		}
		for _, usage := range attempt.Activity.Usage {
			tokens = tokens.Plus(usage.Tokens)
		}
	}
	return tokens, true
}

package view

import (
	"cmp"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// trouble is the steps with one kind of bad status.
type trouble struct {
	count int
	first *run.Step
	cause string
}

// assess fills in the row's verdict, outcome and cause. Its phase must be set.
func assess(in *Input, row *api.Summary) {
	r := in.Run
	troubles := map[run.Status]*trouble{run.Waiting: {}, run.Error: {}, run.Fail: {}, run.Interrupted: {}}
	for _, step := range r.Steps {
		judged := r.Judge(step, step.Latest(), in.Rules)
		t := troubles[judged.Status]
		if t == nil || step.Report.Obsolete || judged.Status == run.Fail && in.Placements()[step.Index].Superseded {
			continue
		}
		t.count++
		if t.first == nil {
			t.first, t.cause = step, judged.Cause
		}
	}
	troubles[run.Fail].count += r.UnkeptFailures
	if troubles[run.Fail].first == nil {
		troubles[run.Fail].first = new(run.Step)
	}
	var reading verdict.Reading
	if r.End != nil {
		reading = r.End.Result.Verdict(in.Rules)
	}
	row.Verdict, row.Outcome, row.Cause = reading.Word, outcome(r, reading, troubles), cause(r, row.Phase, reading, troubles)
	row.SearchText = row.Cause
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

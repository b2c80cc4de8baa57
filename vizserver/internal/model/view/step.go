package view

import (
	"cmp"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// QuietAfter is how long a running agent writes nothing before it is pointed out. It still counts as running.
const QuietAfter = 3 * time.Minute

// newStep returns all that is shown of a step but its tokens.
func newStep(in *Input, step *run.Step, placed overlay.Placement, now run.Millis) api.Step {
	latest := step.Latest()
	judged := in.Run.Judge(step, latest, in.Rules)
	shown := api.Step{StepState: api.StepState{
		Index: step.Index, AgentID: latest.AgentID, Label: step.Title(), Name: step.Name, Phase: step.ShownPhase(), Node: placed.Node,
		Status: judged.Status, Verdict: judged.Verdict, Cause: cmp.Or(shortCause(judged.Cause), latest.Summary),
		ByUser: judged.ByUser, WaitsUntil: judged.WaitsUntil,
		Round: placed.Round, Slice: placed.Slice, Superseded: placed.Superseded, Replaced: step.Report.Obsolete,
		Held: latest.Hold != "" && judged.Status == run.Waiting, Cached: in.Run.IsCached(step), Model: step.Report.Model,
	}}
	shown.Placing, shown.Accepted = placed.Placing, judged.Status == run.Fail && !placed.Superseded && in.isAccepted(step)
	if call := in.Trace.CallOf(step); call != nil {
		shown.Line = call.Line
	}
	shown.PhaseOfNode = shown.Phase != step.Phase
	if latest.Result != nil && latest.Result.Counts != nil && !judged.ByUser {
		shown.Found, shown.Grave = latest.Result.Counts.Found, latest.Result.Counts.Grave
	}
	shown.StartedAt, shown.EndedAt = step.Span(latest)
	if len(step.Attempts) == 1 && step.Report.QueuedAt <= shown.StartedAt {
		shown.QueuedAt = step.Report.QueuedAt
	}
	for _, attempt := range step.Attempts {
		if attempt.Trip == latest.Trip {
			shown.Attempts++
		}
		if did := attempt.Activity; did != nil {
			shown.Turns, shown.ToolCalls, shown.ToolErrors = shown.Turns+did.Turns, shown.ToolCalls+did.ToolCalls, shown.ToolErrors+did.ToolErrors
		}
		if attempt != latest {
			earlier := in.Run.Judge(step, attempt, in.Rules)
			started, ended := step.Span(attempt)
			shown.Earlier = append(shown.Earlier, api.Attempt{
				AgentID: attempt.AgentID, Status: earlier.Status, Cause: shortCause(earlier.Cause), StartedAt: started, EndedAt: ended,
				Stalled: run.IsStall(earlier.Cause),
			})
		}
	}
	shown.Stalls = stalls(&shown)
	if activity := latest.Activity; activity != nil {
		addLastAction(&shown, activity)
		shown.Model = cmp.Or(activity.Model, shown.Model)
		if shown.Status.Open() || shown.Status == run.Interrupted {
			shown.Tool = activity.Tool
		}
		if shown.Status == run.Error || shown.Status == run.Interrupted {
			shown.LastCall = activity.LastCall
		}
	}
	if shown.Status == run.Fail && latest.Result != nil {
		shown.Reason = latest.Result.Grounds
	}
	if shown.Status.Open() {
		shown.ActiveAt, shown.EndedAt = shown.EndedAt, 0
	} else if shown.Status == run.Interrupted && step.Report.StartedAt != 0 && !step.Report.Cached {
		// The record lists it as open, so it ran until the run ended.
		shown.EndedAt = max(shown.EndedAt, in.Run.EndedAt())
	}
	shown.DurationMS = step.Duration(max(shown.EndedAt, shown.ActiveAt))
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
	case step.Status == run.Error && !step.Superseded:
		return api.AttentionError
	case step.Status == run.Fail && !step.Superseded:
		return api.AttentionFail
	case step.Repeating != nil:
		return api.AttentionRepeating
	case step.ActiveAt != 0 && now.Time().Sub(step.ActiveAt.Time()) > QuietAfter:
		return api.AttentionQuiet
	case step.Attempts > 1:
		return api.AttentionRestarted
	default:
		return ""
	}
}

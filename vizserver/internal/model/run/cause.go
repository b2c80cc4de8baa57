package run

import (
	"cmp"
	"strings"
)

// CauseStalled and CauseUserRestart are why an attempt was replaced by another within one launch.
const (
	CauseStalled     = "stalled: it made no progress, so Claude Code ended it"
	CauseUserRestart = "restarted by the user"
)

// IsStall reports whether a cause is a stall: in cwviz's words, or in the record's for a step that stalled every time.
func IsStall(cause string) bool {
	return cause == CauseStalled || strings.HasPrefix(cause, "agent stalled")
}

// CauseSkipped is the cause of a step that the user skipped in Claude Code.
const CauseSkipped = "skipped by the user"

// longestRestart is the most time that passes between an interruption and the next attempt of the same launch.
const longestRestart Millis = 2000

// failure judges an attempt that is known to have failed. The runner's own words come first, then the transcript's end.
func failure(step *Step, attempt *Attempt, ending Ending) Judgement {
	var report Report
	if attempt == step.Latest() {
		report = step.Report
	}
	judged := Judgement{Status: Error}
	switch {
	case report.Cause != "":
		judged.Cause, judged.ByUser = report.Cause, report.ByUser
	case ending.Kind == EndedByAPI:
		judged.Cause = ending.Text
	case ending.Kind == EndedByClient:
		judged.Cause = CauseStalled
	case ending.Kind == EndedByUser:
		judged.Cause, judged.ByUser = CauseSkipped, true
	case ending.Kind == EndedByUserOrClient:
		judged.Cause = "interrupted: it stalled or was skipped, and this version of Claude Code does not write which"
	case ending.Kind == EndedWithBadOutput:
		judged.Cause = "its structured output was refused: " + ending.Text
	case ending.Kind == EndedInToolUse && attempt.noAnswer:
		judged.Cause = "reached its turn limit, or was ended by a hook, before it gave an answer"
	case ending.Kind == EndedInToolUse && report.Finished:
		judged.Cause = "reached its turn limit, or was ended by a hook, before it gave its structured output"
	case ending.Kind == EndedWithoutOutput, report.Finished:
		judged.Cause = "gave no structured output: it finished without calling StructuredOutput"
	case ending.Kind == EndedInToolUse:
		judged.Cause = cmp.Or(attempt.Summary, "ended after a tool call, without a result")
	default:
		judged.Cause = cmp.Or(attempt.Summary, "ended without a result")
	}
	return judged
}

// restartCause says why an attempt that never ended was followed by the next one.
func (r *Run) restartCause(step *Step, attempt, next *Attempt) string {
	if attempt.Trip != next.Trip {
		return ""
	}
	activity, nextStart := attempt.activity(), next.activity().StartedAt
	inCurrentLaunch := activity.ContinuedAt() > r.launchedAt
	switch kind := activity.Ending.Kind; {
	case kind == EndedByAPI:
		return activity.Ending.Text
	case !inCurrentLaunch && activity.StartedAt != 0 && (nextStart > r.launchedAt || nextStart-activity.LastAt > longestRestart):
		// A stop of the run leaves the same rows as a stall or a restart, so only the times tell them apart.
		return "the run was stopped or interrupted, and then resumed"
	case kind == EndedByClient:
		return CauseStalled
	case kind == EndedByUser:
		return CauseUserRestart
	case step.Report.RestartCause != "":
		return step.Report.RestartCause
	case kind == EndedByUserOrClient:
		return "restarted after a stall or on request; this version of Claude Code does not write which"
	default:
		return "restarted, and the files do not say why"
	}
}

package run

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// Judgement is the state of one attempt.
type Judgement struct {
	Status Status
	// Verdict is the word in the result, known to the rules or not.
	Verdict string
	// Cause says why an attempt died or what it waits for.
	Cause string
	// ByUser marks an Error that is no death: the user stopped or skipped the attempt.
	ByUser bool
	// ForLimit marks a wait for a usage limit, which needs nothing of the user. The limit resets at WaitsUntil.
	ForLimit   bool
	WaitsUntil Millis
}

// Judge decides the status of an attempt of a step. A step's status is that of its latest attempt.
func (r *Run) Judge(step *Step, attempt *Attempt, rules *verdict.Rules) Judgement {
	ending := attempt.activity().Ending
	justContinued := r.isJustContinued(attempt)
	if justContinued && attempt.activity().LastAt <= r.launchedAt+longestRestart {
		ending = Ending{}
	}
	isLimited := ending.ResetsAt != 0
	switch {
	case attempt.abort != "":
		return Judgement{Status: Error, Cause: attempt.abort, ByUser: true}
	case attempt.outcome == Error, attempt.Ended == 0 && ending.Unreported && !isLimited, attempt.noAnswer && isCutShort(ending):
		return failure(step, attempt, ending)
	case attempt.Ended != 0:
		return attempt.Result.Judge(attempt.outcome, rules)
	case attempt != step.Latest():
		next := step.Attempts[slices.Index(step.Attempts, attempt)+1]
		return Judgement{Status: Interrupted, Cause: r.restartCause(step, attempt, next)}
	case r.End != nil, !justContinued && r.isOfEarlierLaunch(attempt):
		if ending.Kind != EndedByAPI {
			return Judgement{Status: Interrupted}
		}
		return Judgement{Status: Interrupted, Cause: ending.Text}
	case isLimited:
		return Judgement{Status: Waiting, Cause: "the usage limit to reset", ForLimit: true, WaitsUntil: ending.ResetsAt}
	case attempt.Hold != "", attempt.Wait != "":
		return Judgement{Status: Waiting, Cause: cmp.Or(attempt.Hold, attempt.Wait)}
	default:
		return Judgement{Status: Running}
	}
}

// isCutShort reports whether a transcript ends where an agent that returned nothing cannot have meant to end.
func isCutShort(ending Ending) bool {
	return ending.Kind == EndedInToolUse || ending.Kind == EndedWithoutOutput || ending.Kind == EndedWithBadOutput
}

// isJustContinued reports whether a resume has taken the agent up, while its transcript still ends in the earlier launch.
func (r *Run) isJustContinued(attempt *Attempt) bool {
	return attempt.Ended == 0 && attempt.continued > len(attempt.activity().Pauses) && r.isOfEarlierLaunch(attempt)
}

// isOfEarlierLaunch reports whether the transcript shows that the agent last began to work before the current launch.
func (r *Run) isOfEarlierLaunch(attempt *Attempt) bool {
	began := attempt.activity().ContinuedAt()
	return began != 0 && began <= r.launchedAt
}

// IsCached reports whether a step's result comes from an earlier launch. The runner says so only when the launch ends.
// Until then, a step that succeeded before the launch counts as cached for as long as it has not been started again.
func (r *Run) IsCached(step *Step) bool {
	latest := step.Latest()
	lastAt := latest.activity().LastAt
	return step.Report.Cached || r.End == nil && latest.outcome == Done && latest.continued == 0 && lastAt != 0 && lastAt <= r.launchedAt
}

// Judge decides the status of a step that stopped with this result, which may be nil, and with a status of its own.
func (result *Result) Judge(posted Status, rules *verdict.Rules) Judgement {
	reading := result.Verdict(rules)
	return Judgement{Status: cmp.Or(Status(reading.Outcome), posted), Verdict: reading.Word}
}

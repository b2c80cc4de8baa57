package run

import (
	"cmp"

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
	activity := cmp.Or(attempt.Activity, &noActivity)
	latest := attempt == step.Latest()
	switch {
	case attempt.abort != "":
		return Judgement{Status: Error, Cause: attempt.abort, ByUser: true}
	case attempt.outcome == Error && latest:
		return Judgement{Status: Error, Cause: cmp.Or(step.Report.Cause, activity.Failure, attempt.Summary, noCause), ByUser: step.Report.ByUser}
	case attempt.outcome == Error, attempt.Ended == 0 && activity.Fatal:
		return Judgement{Status: Error, Cause: cmp.Or(activity.Failure, attempt.Summary, noCause)}
	case attempt.Ended != 0:
		return attempt.Result.Judge(attempt.outcome, rules)
	case !latest, r.End != nil, activity.StartedAt != 0 && activity.StartedAt <= r.launchedAt:
		return Judgement{Status: Interrupted}
	case attempt.Hold != "", attempt.Wait != "":
		return Judgement{Status: Waiting, Cause: cmp.Or(attempt.Hold, attempt.Wait)}
	default:
		return Judgement{Status: Running}
	}
}

const noCause = "ended without a result"

var noActivity Activity

// Judge decides the status of a step that stopped with this result, which may be nil, and with a status of its own.
func (result *Result) Judge(posted Status, rules *verdict.Rules) Judgement {
	reading := result.Verdict(rules)
	return Judgement{Status: cmp.Or(Status(reading.Outcome), posted), Verdict: reading.Word}
}

// Span returns when an attempt started and when it last did anything, which is its end once it is over.
// The runner's report comes first, where it is about this attempt alone.
func (s *Step) Span(attempt *Attempt) (started, last Millis) {
	activity := cmp.Or(attempt.Activity, &noActivity)
	started, last = cmp.Or(attempt.startedAt, activity.StartedAt), cmp.Or(attempt.endedAt, activity.LastAt)
	if attempt == s.Latest() && !s.Report.Cached {
		last = cmp.Or(s.Report.EndedAt, last)
		if len(s.Attempts) == 1 || started == 0 {
			started = cmp.Or(s.Report.StartedAt, started)
		}
	}
	return started, max(started, last)
}

package trace

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// At returns the trace that a run had at an earlier moment. then is the run at that moment, and now the one that t is of.
// Calls keep their indexes: one that the script had not made yet is left blank. Logs and throws have no times, and are left out.
func (t *Trace) At(then, now *run.Run) *Trace {
	if t == nil {
		return nil
	}
	isAnswered := make([]bool, len(t.Calls))
	for i := range t.Calls {
		if step := then.StepOfCall(t.Calls[i].Key); step != nil {
			// A call that was tried again after a resume has the answer of its last attempt.
			isAnswered[i] = step.Latest().Ended != 0 && len(step.Attempts) == len(now.Steps[step.Index].Attempts)
		}
	}
	// A call has to wait for its turn only while others run. With none, it was the script that took its time.
	mayQueue := slices.ContainsFunc(then.Steps, func(step *run.Step) bool { return step.Latest().Ended == 0 })
	wasMade := func(i int) bool {
		call := &t.Calls[i]
		return then.StepOfCall(call.Key) != nil ||
			mayQueue && call.WaitedFor != nil && !slices.ContainsFunc(call.WaitedFor, func(waited int) bool { return !isAnswered[waited] })
	}
	past := &Trace{Retrace: t.Retrace, Calls: make([]Call, len(t.Calls)), byKey: t.byKey}
	for i, call := range t.Calls {
		if !wasMade(i) {
			past.Calls[i] = Call{Site: None, RedoneBy: None}
			continue
		}
		step := then.StepOfCall(call.Key)
		call.Queued, call.Open = step == nil, step == nil || step.Latest().Ended == 0 && call.WaitedFor != nil
		call.Failed, call.VerdictRead, call.Repeats = call.Failed && isAnswered[i], call.VerdictRead && isAnswered[i], false
		if call.Queued {
			call.Key = ""
		}
		// Only the redo of a failure is proved by itself. The others follow from those, and are found again below.
		if !call.Failed || call.RedoneBy != None && !wasMade(call.RedoneBy) {
			call.RedoneBy = None
		}
		past.Calls[i] = call
	}
	past.followRedos()
	return past
}

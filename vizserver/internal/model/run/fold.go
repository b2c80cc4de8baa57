package run

import (
	"cmp"
	"slices"
)

// mostAttempts bounds a step that a runner reopens without end.
const mostAttempts = 100

// Apply folds one event into the run, and returns the step that it was about, if any.
func (r *Run) Apply(e *Event) *Step {
	r.Name = cmp.Or(e.Workflow, r.Name)
	switch e.Kind {
	case RunStart:
		r.Phases, r.StepsMissing, r.RewoundFrom = e.Phases, e.StepsMissing, e.RewoundFrom
		r.noteTime(e.At)
	case RunStop:
		r.StartedAt = cmp.Or(r.StartedAt, e.At)
		if r.End == nil {
			r.End = &End{Status: e.Status, At: e.At, Cause: e.Summary, Line: e.Line, ThrownCauses: e.ThrownCauses, LogsFull: e.LogsFull, Result: e.Result}
		}
	case RunLaunch:
		r.launchedAt = e.At
	case RunWait:
		r.Wait = e.Summary
	case StepStart:
		return r.start(e)
	case StepContinue:
		return r.reopen(e)
	case StepStop:
		return r.stop(e)
	case StepWait, StepHold, StepAbort, StepActivity, StepReport:
		return r.detail(e)
	}
	return nil
}

// Knows reports whether a step event is about a step that the run already has.
func (r *Run) Knows(e *Event) bool { return r.stepOf(e) != nil }

// noteTime widens the run's known time to include a moment.
func (r *Run) noteTime(at Millis) {
	r.StartedAt = Earliest(r.StartedAt, at)
	r.lastAt = max(r.lastAt, at)
}

func (r *Run) start(e *Event) *Step {
	r.noteTime(e.At)
	step := r.stepOf(e)
	switch _, seen := r.Find(e.AgentID); {
	case step == nil:
		step = r.addStep(e)
	case seen != nil:
		// The start is a repeat, or arrived after its stop.
		seen.startedAt = Earliest(seen.startedAt, e.At)
	case e.Call != "":
		r.addAttempt(step, e, 0)
	case step.Latest().Ended != 0:
		step.Round = 0
		if earlier := step.Latest().Result; earlier != nil {
			step.Latest().Result = &Result{Facts: earlier.Facts}
		}
		r.addAttempt(step, e, step.Latest().Trip+1)
	}
	step.describe(e)
	if latest := step.Latest(); latest.Ended == 0 {
		latest.Summary = cmp.Or(e.Summary, latest.Summary)
	}
	return step
}

// reopen makes an attempt open again, whatever had become of it in the earlier launch.
func (r *Run) reopen(e *Event) *Step {
	step, attempt := r.Find(e.AgentID)
	if step == nil {
		return r.start(e)
	}
	if attempt.Ended != 0 && attempt == step.Latest() {
		r.open++
	}
	attempt.continued++
	attempt.Ended, attempt.outcome, attempt.Result, attempt.Summary = 0, "", nil, ""
	step.Report = Report{}
	return step
}

func (r *Run) stop(e *Event) *Step {
	r.noteTime(e.At)
	step := r.stepOf(e)
	_, attempt := r.Find(e.AgentID)
	switch {
	case step == nil:
		step = r.addStep(e)
	case attempt == nil && e.Call != "" && e.AgentID != "":
		r.addAttempt(step, e, 0)
	}
	step.describe(e)
	if attempt == nil {
		attempt = step.Latest()
	}
	if attempt.AgentID == "" && e.AgentID != "" {
		attempt.AgentID, r.byAgent[e.AgentID] = e.AgentID, step
	}
	if attempt.Ended == 0 {
		r.sequence++
		attempt.Ended = r.sequence
		if attempt == step.Latest() {
			r.open--
		}
	}
	// A posted stop that only says "done" does not erase the pass or fail of an earlier stop.
	if e.Status != Done || attempt.outcome == "" || e.Call != "" {
		attempt.outcome = e.Status
	}
	if e.Result != nil || e.Status != Done {
		attempt.Result = e.Result
	}
	attempt.noAnswer = e.NoAnswer
	attempt.endedAt, attempt.Summary = e.At, cmp.Or(e.Summary, attempt.Summary)
	return step
}

func (r *Run) detail(e *Event) *Step {
	step, attempt := r.Find(e.AgentID)
	if step == nil && e.Kind == StepReport {
		step = r.byCall[e.Call]
	}
	if step == nil {
		return nil
	}
	switch e.Kind {
	case StepWait:
		attempt.Wait = e.Summary
	case StepHold:
		attempt.Hold = e.Summary
	case StepAbort:
		attempt.abort = e.Summary
	case StepActivity:
		attempt.Activity = e.Activity
		r.lastAt = max(r.lastAt, e.Activity.LastAt)
	default:
		step.describe(e)
		step.Report = *e.Report
	}
	return step
}

// stepOf pairs an event with its step: by agent, else by call, else by label.
func (r *Run) stepOf(e *Event) *Step {
	if step := r.byAgent[e.AgentID]; step != nil {
		return step
	}
	if e.Call != "" {
		return r.byCall[e.Call]
	}
	same := r.byLabel[e.Label]
	if len(same) == 0 || e.AgentID != "" && e.Kind == StepStart {
		return nil
	}
	for _, step := range slices.Backward(same) {
		if latest := step.Latest(); latest.Ended == 0 && (e.AgentID == "" || latest.AgentID == "") {
			return step
		}
	}
	if e.AgentID != "" {
		return nil
	}
	return same[len(same)-1]
}

func (r *Run) addStep(e *Event) *Step {
	if r.byAgent == nil {
		r.byAgent, r.byCall, r.byLabel = map[string]*Step{}, map[string]*Step{}, map[string][]*Step{}
	}
	step := &Step{Index: len(r.Steps), Call: e.Call}
	r.Steps = append(r.Steps, step)
	if e.Call != "" {
		r.byCall[e.Call] = step
	} else {
		r.byLabel[e.Label] = append(r.byLabel[e.Label], step)
	}
	r.addAttempt(step, e, 0)
	return step
}

func (r *Run) addAttempt(step *Step, e *Event, trip int) {
	if len(step.Attempts) == 0 || step.Latest().Ended != 0 {
		r.open++
	}
	if len(step.Attempts) == mostAttempts && e.Call == "" {
		delete(r.byAgent, step.Attempts[0].AgentID)
		step.Attempts = append(step.Attempts[:0], step.Attempts[1:]...)
	}
	r.sequence++
	step.Report = Report{}
	step.Attempts = append(step.Attempts, &Attempt{AgentID: e.AgentID, Trip: trip, Began: r.sequence, startedAt: e.At})
	if e.AgentID != "" {
		r.byAgent[e.AgentID] = step
	}
}

// describe fills in what the step lacks. The first value is kept, as a stop may name the step differently from its start.
func (s *Step) describe(e *Event) {
	s.Label = cmp.Or(s.Label, e.Label)
	s.Phase = cmp.Or(s.Phase, e.Phase)
	s.Slice = cmp.Or(s.Slice, e.Slice)
	s.Stage = cmp.Or(s.Stage, e.Stage)
	s.Round = cmp.Or(s.Round, e.Round)
}

package run

import (
	"cmp"
	"slices"
)

// Launch is one start of a run: the first, or a resume.
type Launch struct {
	At Millis
	// End is nil if nothing tells how the launch ended.
	End *End
}

// Witness tells what a run's steps keep only for the present.
type Witness interface {
	// ActivityAt returns what an agent's transcript showed at a moment, or nil if that is not known.
	ActivityAt(attempt *Attempt, at Millis) *Activity
	// HoldAt returns what an agent was held for at a moment, in a hold that has ended since.
	HoldAt(agentID string, at Millis) string
}

// Past gives a run as it was at any moment, so that the past is judged and shown by the same code as the present.
// The run must not change while its Past is in use.
type Past struct {
	run *Run
	// times has the time of each start and stop, by Attempt.Began and Attempt.Ended.
	times []Millis
	// launches has at least one entry. Each but the last has an end.
	launches []Launch
}

// WasResumed reports whether an agent worked on the run before its current launch.
func (r *Run) WasResumed() bool { return r.hasStartBetween(1, r.launchedAt) }

func (r *Run) hasStartBetween(from, to Millis) bool {
	return slices.ContainsFunc(r.Steps, func(step *Step) bool {
		started, _ := step.Span(step.Attempts[0])
		return started >= from && started <= to
	})
}

// NewPast takes the launches that are known, the oldest first. A run that was not resumed needs none.
func NewPast(r *Run, launches []Launch) *Past {
	p := &Past{run: r, times: make([]Millis, r.sequence+1), launches: slices.Clone(launches)}
	for _, step := range r.Steps {
		for _, attempt := range step.Attempts {
			p.times[attempt.Began], p.times[attempt.Ended] = step.Span(attempt)
		}
	}
	// The order is the journal's. Times do not go backwards in it, though clocks disagree and an unknown time is zero.
	p.times[0] = r.StartedAt
	for i := 1; i < len(p.times); i++ {
		p.times[i] = max(p.times[i], p.times[i-1])
	}
	p.completeLaunches()
	return p
}

// completeLaunches adds the launches and the ends that the run's own times prove.
func (p *Past) completeLaunches() {
	r := p.run
	if len(p.launches) == 0 {
		p.launches = []Launch{{At: r.StartedAt}}
	}
	if last := p.launches[len(p.launches)-1]; r.hasStartBetween(max(last.At, 1), r.launchedAt) {
		p.launches = append(p.launches, Launch{At: r.launchedAt + 1})
	}
	for i := range p.launches[1:] {
		if launch := &p.launches[i]; launch.End == nil {
			at := max(launch.At, r.lastSignBefore(p.launches[i+1].At)+1)
			launch.End = &End{Status: Interrupted, At: at, Cause: "Claude Code's files no longer tell how this launch ended"}
		}
	}
}

func (r *Run) lastSignBefore(until Millis) (last Millis) {
	note := func(at Millis) {
		if at < until {
			last = max(last, at)
		}
	}
	for _, step := range r.Steps {
		for _, attempt := range step.Attempts {
			started, ended := step.Span(attempt)
			note(started)
			note(ended)
			for _, pause := range attempt.activity().Pauses {
				note(pause.From)
			}
		}
	}
	return last
}

// EarlierEnds returns how each launch but the latest ended.
func (p *Past) EarlierEnds() (ends []*End) {
	for _, launch := range p.launches[:len(p.launches)-1] {
		ends = append(ends, launch.End)
	}
	return ends
}

// EndOf returns the moment from which an attempt that is over shows as over.
func (p *Past) EndOf(step *Step, attempt *Attempt) Millis {
	if attempt.Ended != 0 {
		return p.times[attempt.Ended]
	}
	_, last := step.Span(attempt)
	return max(last, p.times[attempt.Began])
}

// Changes returns the moments at which an agent or a launch began or ended, in order.
func (p *Past) Changes() []Millis {
	moments := slices.Clone(p.times)
	for i, end := range p.EarlierEnds() {
		moments = append(moments, end.At, p.launches[i+1].At)
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}

// At returns the run as it was at a moment before its end. Its steps keep their indexes.
func (p *Past) At(at Millis, witness Witness) *Run {
	r := p.run
	then := &Run{
		Name: r.Name, StartedAt: r.StartedAt, Phases: r.Phases, Unattended: r.Unattended, StepsMissing: r.StepsMissing,
		byCall: map[string]*Step{}, byAgent: map[string]*Step{},
	}
	then.sequence, _ = slices.BinarySearch(p.times[1:], at+1)
	launch := 0
	for ; launch+1 < len(p.launches) && p.launches[launch+1].At <= at; launch++ {
		then.launchedAt = p.launches[launch].End.At
	}
	if launch+1 < len(p.launches) && p.launches[launch].End.At <= at {
		then.End = p.launches[launch].End
	}
	then.lastAt = p.times[then.sequence]
	for _, step := range r.Steps {
		if step.Attempts[0].Began > then.sequence {
			break
		}
		then.addPastStep(step, at, witness)
	}
	return then
}

func (r *Run) addPastStep(step *Step, at Millis, witness Witness) {
	then := new(*step)
	then.Attempts = nil
	for _, attempt := range step.Attempts {
		if attempt.Began <= r.sequence {
			then.Attempts = append(then.Attempts, r.pastAttempt(step, attempt, at, witness))
			r.byAgent[attempt.AgentID] = then
		}
	}
	delete(r.byAgent, "")
	latest := then.Latest()
	r.lastAt = max(r.lastAt, latest.activity().LastAt)
	if latest.Ended == 0 {
		r.open++
	}
	// The runner's report is about the last attempt, once that is over, and about the last launch.
	if latest != step.Latest() || latest.Ended == 0 || step.Report.Cached {
		then.Report = Report{}
	}
	isOfEarlierLaunch := r.isOfEarlierLaunch(latest)
	then.Report.Cached, then.Report.Obsolete = isOfEarlierLaunch && latest.outcome == Done, isOfEarlierLaunch && latest.outcome != Done
	r.Steps, r.byCall[step.Call] = append(r.Steps, then), then
	delete(r.byCall, "")
}

// pastAttempt returns the attempt itself if it was over by then.
func (r *Run) pastAttempt(step *Step, attempt *Attempt, at Millis, witness Witness) *Attempt {
	if attempt.Ended != 0 && attempt.Ended <= r.sequence {
		return attempt
	}
	started, _ := step.Span(attempt)
	then := &Attempt{
		AgentID: attempt.AgentID, Trip: attempt.Trip, Began: attempt.Began, Activity: attempt.Activity,
		Hold: witness.HoldAt(attempt.AgentID, at), startedAt: started,
	}
	switch final := attempt.Activity; {
	case final == nil:
	case final.LastAt > at:
		then.Activity = cmp.Or(witness.ActivityAt(attempt, at), &Activity{Prompt: final.Prompt})
	case final.LastAt != 0:
		// The agent wrote nothing more, so what it waits for now, or was ended by, had already happened.
		then.Wait, then.Hold, then.abort = attempt.Wait, cmp.Or(then.Hold, attempt.Hold), attempt.abort
	}
	then.continued = len(then.activity().Pauses)
	return then
}

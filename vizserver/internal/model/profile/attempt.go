package profile

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// attempt is one agent as the rules see it. Its activity and work are empty where it has no transcript.
type attempt struct {
	// EndedAt is now for an attempt that is open.
	api.Attempt
	step     *api.Step
	activity *run.Activity
	work     *run.Work
	holds    []run.Interval
	// claimed has for each turn the dollars that findings have taken. It is nil until the first does.
	claimed []float64
}

func attemptsOf(in *Input, step *api.Step) []*attempt {
	latest := api.Attempt{AgentID: step.AgentID, Status: step.Status, StartedAt: step.StartedAt, EndedAt: in.endOf(step), Stalled: run.IsStall(step.Cause)}
	all := make([]*attempt, 0, len(step.Earlier)+1)
	for i, shown := range append(slices.Clip(step.Earlier), latest) {
		read := in.Steps[step.Index].Attempts[i]
		all = append(all, &attempt{
			Attempt: shown, step: step, activity: cmp.Or(read.Activity, &noActivity), work: cmp.Or(read.Work, &noWork), holds: read.Holds,
		})
	}
	return all
}

var (
	noActivity run.Activity
	noWork     run.Work
)

func (in *Input) endOf(step *api.Step) run.Millis {
	if step.Status.Open() && step.StartedAt != 0 {
		return max(in.Now, step.ActiveAt, step.StartedAt)
	}
	return step.EndedAt
}

// intervals returns when the attempt was at work: from its start to its end, less its pauses.
func (a *attempt) intervals() (all []run.Interval) {
	if a.StartedAt == 0 {
		return nil
	}
	from := a.StartedAt
	add := func(to run.Millis) {
		if to = min(to, a.EndedAt); to > from {
			all = append(all, run.Interval{From: from, To: to})
		}
	}
	for _, pause := range a.activity.Pauses {
		add(pause.From)
		from = max(from, pause.To)
	}
	add(a.EndedAt)
	return all
}

func (a *attempt) peakContext() (peak int64) {
	for i := range a.work.Turns {
		peak = max(peak, a.work.Turns[i].Context())
	}
	return peak
}

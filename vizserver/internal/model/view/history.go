package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// StepHistory lists each step's changes of status, by the step's index, so that a replay only has to look a moment up.
// A step has none if it is of another slice, or if none of its times is known.
func StepHistory(steps []api.Step, slice string) [][]api.Change {
	histories := make([][]api.Change, len(steps))
	for i, step := range steps {
		histories[i] = []api.Change{}
		if slice == "" || step.Slice == "" || step.Slice == slice {
			histories[i] = changesOf(step)
		}
	}
	return histories
}

func changesOf(step api.Step) []api.Change {
	changes := []api.Change{}
	add := func(at run.Millis, status run.Status) {
		// The clocks of different files disagree, and an unknown time is zero. Neither may take a history backwards.
		if n := len(changes); n > 0 && at <= changes[n-1].At {
			changes[n-1].Status = status
		} else if at != 0 {
			changes = append(changes, api.Change{At: at, Status: status})
		}
	}
	latest := api.Attempt{Status: step.Status, StartedAt: step.StartedAt, EndedAt: step.EndedAt}
	for _, attempt := range append(slices.Clip(step.Earlier), latest) {
		if attempt.StartedAt != 0 {
			add(attempt.StartedAt, run.Running)
		}
		if !attempt.Status.Open() {
			add(attempt.EndedAt, attempt.Status)
		}
	}
	if step.Status == run.Waiting {
		// A wait has no time of its own. It began no earlier than the agent's last write.
		add(step.ActiveAt, run.Waiting)
	}
	return changes
}

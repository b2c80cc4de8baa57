package view

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// RepeatsToPointOut is how often a call fails before its agent is pointed out. One more try after a failure is usual.
const RepeatsToPointOut = 3

// addLastAction says what a running step did last, and whether it keeps making a call that fails.
func addLastAction(step *api.Step, activity *run.Activity) {
	if step.Status != run.Running {
		return
	}
	if activity.Last != (run.LastAction{}) {
		step.LastAction = &activity.Last
	}
	if activity.Repeating.Times >= RepeatsToPointOut {
		step.Repeating = &activity.Repeating
	}
}

// stalls counts the attempts of a step that stalled, the latest too.
func stalls(step *api.Step) (count int) {
	for _, attempt := range step.Earlier {
		if attempt.Stalled {
			count++
		}
	}
	if run.IsStall(step.Cause) {
		count++
	}
	return count
}

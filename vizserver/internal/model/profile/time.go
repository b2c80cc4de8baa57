package profile

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// timeAtWork returns for how long any of some attempts was at work.
func timeAtWork(attempts []*attempt) (total run.Millis) {
	var intervals []run.Interval
	for _, a := range attempts {
		intervals = append(intervals, a.intervals()...)
	}
	slices.SortFunc(intervals, func(a, b run.Interval) int { return cmp.Compare(a.From, b.From) })
	var reached run.Millis
	for _, interval := range intervals {
		total += max(0, interval.To-max(interval.From, reached))
		reached = max(reached, interval.To)
	}
	return total
}

// workOf sums up a step's transcripts, or returns nil if it has none.
func (p *profiler) workOf(step *api.Step) *api.AgentWork {
	var sum *api.AgentWork
	attempts := p.ofStep[step.Index]
	for i, a := range attempts {
		if a.activity.LastAt == 0 {
			continue
		}
		sum = cmp.Or(sum, new(api.AgentWork))
		sum.Turns += a.activity.Turns
		sum.ToolCalls += a.activity.ToolCalls
		sum.ToolErrors += a.activity.ToolErrors
		sum.PeakContext = max(sum.PeakContext, a.peakContext())
		spent := a.timeSpent()
		if a.activity.Ending.ResetsAt != 0 && i+1 < len(attempts) {
			spent.waiting += max(0, attempts[i+1].StartedAt-a.EndedAt)
		}
		sum.ModelMS += int64(spent.model)
		sum.ToolMS += int64(spent.tools)
		sum.StalledMS += int64(spent.stalled)
		sum.WaitingMS += int64(spent.waiting)
	}
	return sum
}

type timeSpent struct{ model, tools, stalled, waiting run.Millis }

func (a *attempt) timeSpent() timeSpent {
	held := min(a.work.ToolTime, lengthOf(a.holds))
	spent := timeSpent{model: a.work.ModelTime, tools: a.work.ToolTime - held, waiting: held + lengthOf(a.activity.Pauses)}
	if a.Stalled {
		spent.model, spent.stalled = spent.model-a.work.Silence, a.work.Silence
	}
	switch sinceLastRow := max(0, a.EndedAt-a.activity.LastAt); {
	case a.Status == run.Waiting:
		spent.waiting += sinceLastRow
	case a.Status != run.Running:
	case a.activity.Tool != nil:
		spent.tools += sinceLastRow
	default:
		spent.model += sinceLastRow
	}
	return spent
}

func lengthOf(intervals []run.Interval) (total run.Millis) {
	for _, interval := range intervals {
		total += interval.To - interval.From
	}
	return total
}

// queueTime is known only from the runner's record. A gap before a step can also be a timer of the script, or a stop.
func queueTime(step *api.Step) *int64 {
	if step.QueuedAt == 0 || step.StartedAt == 0 {
		return nil
	}
	return new(int64(step.StartedAt - step.QueuedAt))
}

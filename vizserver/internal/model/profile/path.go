package profile

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	// handOver is the most time that passes between one agent's end and the first row of the next in the queue.
	handOver run.Millis = 15_000
	// sameMoment is how close two ends are that count as one.
	sameMoment run.Millis = 1000
)

// CriticalPath goes back from the step that ended last, each time to the step that the current one waited for longest:
// for its result, or for its place. It needs nothing of the steps' Attempts.
func CriticalPath(in *Input) api.CriticalPath {
	path, order := api.CriticalPath{Steps: []int{}}, newOrder(in)
	for current, seen := order.last(), make([]bool, len(in.Steps)); current >= 0 && !seen[current]; {
		seen[current], path.Steps = true, append(path.Steps, current)
		waitedFor, before, needed := in.Steps[current].WaitedFor, order.stoppedBefore(current), -1
		if len(waitedFor) > 0 {
			needed = slices.MaxFunc(waitedFor, order.byStop)
		}
		switch {
		case waitedFor == nil:
			current, path.Inferred = before, path.Inferred || before >= 0
		case before >= 0 && order.tookPlaceOf(current, before, needed):
			current = before
		default:
			current = needed
		}
	}
	slices.Reverse(path.Steps)
	return path
}

// order is that of the starts and stops of a run's steps, without those that a resume replaced.
type order struct {
	*Input
	// stopped has the steps that have stopped, in the order in which they did.
	stopped []int
	// atWork has for each of those how many steps were at work up to its stop, and mostAtWork is the most of them.
	atWork     map[int]int
	mostAtWork int
}

func newOrder(in *Input) *order {
	o := &order{Input: in, atWork: map[int]int{}}
	var starts []int
	for i := range in.Steps {
		if in.Run.Steps[i].Replaced {
			continue
		}
		starts = append(starts, in.Steps[i].Began)
		if in.Steps[i].Ended != 0 {
			o.stopped = append(o.stopped, i)
		}
	}
	slices.Sort(starts)
	slices.SortFunc(o.stopped, o.byStop)
	for earlier, i := range o.stopped {
		begun, _ := slices.BinarySearch(starts, in.Steps[i].Ended)
		o.atWork[i] = begun - earlier
		o.mostAtWork = max(o.mostAtWork, o.atWork[i])
	}
	return o
}

func (o *order) byStop(a, b int) int { return cmp.Compare(o.Steps[a].Ended, o.Steps[b].Ended) }

// last returns the step that ended last, or -1.
func (o *order) last() int {
	last, lastEnd := -1, run.Millis(0)
	for i := range o.Run.Steps {
		step := &o.Run.Steps[i]
		if end := o.endOf(step); end != 0 && !step.Replaced && (end > lastEnd || end == lastEnd && o.byStop(i, last) > 0) {
			last, lastEnd = i, end
		}
	}
	return last
}

// stoppedBefore returns the last step to stop before one began, or -1.
func (o *order) stoppedBefore(step int) int {
	count, _ := slices.BinarySearchFunc(o.stopped, o.Steps[step].Began, func(i, began int) int { return cmp.Compare(o.Steps[i].Ended, began) })
	if count == 0 {
		return -1
	}
	return o.stopped[count-1]
}

// tookPlaceOf reports whether a step was in the queue until another stopped: it had had what it needed for a while, the
// run was as full as it gets, and it started at once. needed is -1 for a step that needed no result.
func (o *order) tookPlaceOf(step, other, needed int) bool {
	steps := o.Run.Steps
	readyAt, startedAt, freedAt := o.Run.StartedAt, steps[step].StartedAt, steps[other].EndedAt
	if needed >= 0 {
		readyAt = steps[needed].EndedAt
	}
	if len(steps[step].Earlier) > 0 {
		startedAt = steps[step].Earlier[0].StartedAt
	}
	// Steps that end together leave the run less full for the last of them.
	wasFull := slices.ContainsFunc(o.stopped, func(i int) bool {
		return o.atWork[i] == o.mostAtWork && o.byStop(i, other) <= 0 && freedAt-steps[i].EndedAt <= sameMoment
	})
	return freedAt-readyAt > sameMoment && startedAt != 0 && startedAt-freedAt <= handOver && wasFull
}

package profile

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// CriticalPath goes back from the step that ended last, each time to the step that the current one waited for longest.
// It needs nothing of the steps' Attempts.
func CriticalPath(in *Input) api.CriticalPath {
	path := api.CriticalPath{Steps: []int{}}
	current := -1
	// stopped has the steps that have stopped, in the order in which they did.
	var stopped []int
	byStop := func(a, b int) int { return cmp.Compare(in.Steps[a].Ended, in.Steps[b].Ended) }
	for i := range in.Run.Steps {
		step := &in.Run.Steps[i]
		if step.Replaced {
			continue
		}
		if in.Steps[i].Ended != 0 {
			stopped = append(stopped, i)
		}
		if end := in.endOf(step); end != 0 && (current < 0 || cmp.Or(cmp.Compare(end, in.endOf(&in.Run.Steps[current])), byStop(i, current)) > 0) {
			current = i
		}
	}
	slices.SortFunc(stopped, byStop)
	for seen := make([]bool, len(in.Steps)); current >= 0 && !seen[current]; {
		seen[current], path.Steps = true, append(path.Steps, current)
		step := &in.Steps[current]
		current = -1
		if len(step.WaitedFor) > 0 {
			current = slices.MaxFunc(step.WaitedFor, byStop)
		} else if step.WaitedFor == nil {
			before, _ := slices.BinarySearchFunc(stopped, step.Began, func(i, began int) int { return cmp.Compare(in.Steps[i].Ended, began) })
			if before > 0 {
				current, path.Inferred = stopped[before-1], true
			}
		}
	}
	slices.Reverse(path.Steps)
	return path
}

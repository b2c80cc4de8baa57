package digest

import (
	"cmp"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// RewindCost says about what a rewind will cost.
func RewindCost(plan *api.RewindPlan) string {
	switch {
	case len(plan.First) == 0:
		return "nothing, as no agent runs"
	case plan.CostUSD == nil:
		return "not known"
	case plan.CostAtLeast:
		return "about " + USD(plan.USD()) + ", and more for work that the old run did not finish or has no price for"
	default:
		return "about " + USD(plan.USD())
	}
}

// StepNames names some steps of a run, each name once: "test ×3".
func StepNames(shown *api.Run, indexes []int) []string {
	names, counts := []string{}, map[string]int{}
	for _, index := range indexes {
		name := cmp.Or(shown.Steps[index].Name, shown.Steps[index].Label)
		if counts[name]++; counts[name] == 1 {
			names = append(names, name)
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] += " ×" + strconv.Itoa(counts[name])
		}
	}
	return names
}

package forecast

import (
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// AgentsAtOnce is how many agents Claude Code usually runs at a time.
const AgentsAtOnce = 16

// A PastRun is a run of the same workflow that has ended.
type PastRun struct {
	// Elsewhere marks a run of another project, where the name may belong to another script.
	Elsewhere bool
	// Completed tells that the script came to its end, so that the steps show a whole route.
	Completed bool
	Steps     []PastStep
	// Unpriced names the models that have no price.
	Unpriced []string
}

// A PastStep is a step that gave a result, with all its attempts.
type PastStep struct {
	Node, Model string
	Round       int
	// USD and Took are zero when they are not known.
	USD  float64
	Took time.Duration
	// UseMissing tells that some of the use is missing from the files.
	UseMissing bool
	EndedAt    run.Millis
}

// PastRunOf keeps the steps that gave a result. One that died or was cut off says little of what its work takes.
func PastRunOf(shown *api.Run) PastRun {
	past := PastRun{Completed: shown.Status == run.Completed, Unpriced: shown.Unpriced}
	for i := range shown.Steps {
		step := &shown.Steps[i]
		// A step that a rewind reused took no time and cost nothing, which says nothing of the next one on its node.
		isReused := step.Cached && shown.RewoundFrom != ""
		if !isReused && step.Status != run.Error && step.Status != run.Interrupted && !step.Status.Open() && !step.Replaced {
			past.Steps = append(past.Steps, PastStep{
				Node: step.Node, Model: step.Model, Round: step.Round, USD: step.USD(), Took: time.Duration(step.DurationMS) * time.Millisecond,
				UseMissing: step.TokensAtLeast, EndedAt: step.EndedAt,
			})
		}
	}
	return past
}

// Fits reports whether the run can be taken for one of the script that has certain nodes.
func (p *PastRun) Fits(hasNode func(id string) bool) bool {
	return !p.Elsewhere || !slices.ContainsFunc(p.Steps, func(step PastStep) bool { return !hasNode(step.Node) })
}

// nodeModel is a node with a model that has worked on it.
type nodeModel struct{ node, model string }

// onSameModels returns the runs that used the same models as some steps, on the nodes that both have reached.
// Another model works at another pace.
func onSameModels(pastRuns []PastRun, steps []api.Step) []PastRun {
	used, reached := map[nodeModel]bool{}, map[string]bool{}
	for i := range steps {
		if step := &steps[i]; step.Turns > 0 && len(pastRuns) > 0 {
			used[nodeModel{step.Node, step.Model}], reached[step.Node] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(pastRuns), func(past PastRun) bool {
		agrees := map[string]bool{}
		for _, step := range past.Steps {
			if reached[step.Node] {
				agrees[step.Node] = agrees[step.Node] || used[nodeModel{step.Node, step.Model}]
			}
		}
		return slices.Contains(slices.Collect(maps.Values(agrees)), false)
	})
}

// mostAtOnce returns the greatest number of the steps that were at work at one time.
func mostAtOnce(steps []PastStep) (most int) {
	var starts, ends []run.Millis
	for _, step := range steps {
		starts, ends = append(starts, step.EndedAt-run.Millis(step.Took.Milliseconds())), append(ends, step.EndedAt)
	}
	slices.Sort(starts)
	slices.Sort(ends)
	ended := 0
	for i, start := range starts {
		for ended < i && ends[ended] <= start {
			ended++
		}
		most = max(most, i+1-ended)
	}
	return most
}

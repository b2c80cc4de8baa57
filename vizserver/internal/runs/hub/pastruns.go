package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/rehearsal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

// mostPastRuns bounds the runs whose transcripts are read for an estimate.
const mostPastRuns = 5

// PastRuns returns the newest runs of a workflow that have ended: those of a project, or if it has none, those of others.
// A run that cannot be read is left out.
func (h *Hub) PastRuns(workflow, project string) []rehearsal.PastRun {
	if workflow == "" {
		return nil
	}
	// More are listed than are needed, since some may be running or belong to other projects.
	list, _ := h.Catalog.List(catalog.Query{Name: workflow, Limit: 20 * mostPastRuns})
	for _, elsewhere := range []bool{false, true} {
		var past []rehearsal.PastRun
		for _, row := range list.Runs {
			if len(past) == mostPastRuns || row.Status.Open() || (row.Project != project) != elsewhere {
				continue
			}
			if found, err := h.Find(row.ID); err == nil {
				if steps := found.pastSteps(); len(steps) > 0 {
					past = append(past, rehearsal.PastRun{Elsewhere: elsewhere, Steps: steps})
				}
			}
		}
		if len(past) > 0 {
			return past
		}
	}
	return nil
}

// pastSteps returns the steps that gave a result. One that died or was cut off says little of what its work takes.
func (r *Run) pastSteps() (steps []rehearsal.PastStep) {
	_ = r.readCounted(func(m *model) { // a run that cannot be read has none
		for i, shown := range r.view(m).Steps {
			if shown.Status == run.Error || shown.Status == run.Interrupted || shown.Status.Open() || shown.Replaced {
				continue
			}
			step := rehearsal.PastStep{Node: shown.Node, UsageAtLeast: shown.TokensAtLeast, Took: time.Duration(shown.DurationMS) * time.Millisecond}
			for _, attempt := range m.run.Steps[i].Attempts {
				if attempt.Activity != nil {
					step.Usage = append(step.Usage, attempt.Activity.Usage...)
				}
			}
			steps = append(steps, step)
		}
	})
	return steps
}

package hub

import (
	"cmp"
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// View returns the run without waiting for its tokens. The caller must not change it.
func (r *Run) View() (shown *api.Run, err error) {
	err = r.readRetraced(r.patience(), always, func(m *model) { shown = r.view(m) })
	return shown, err
}

func always(*model) bool { return true }

// ViewWithTokens is View, having waited for every token to be counted and for the past runs of its forecast.
func (r *Run) ViewWithTokens() (shown *api.Run, err error) {
	err = r.readCounted(func(m *model) { shown = r.view(m) })
	if err == nil && r.findPast() {
		err = r.readCounted(func(m *model) { shown = r.view(m) })
	}
	return shown, err
}

// ViewWithPlacement is View with how sure each step's node is. It is what controls decide by. It waits for a retrace only
// if needsProof, which may be nil, says so of the run as it stands.
func (r *Run) ViewWithPlacement(needsProof func(view.Placed) bool) (placed view.Placed, site source.Site, err error) {
	place := func(m *model) view.Placed {
		if len(m.overlay().WantsPrompts) > 0 {
			r.countAll(m)
		}
		return view.Placed{Run: m.view(r.entry.State().Revision), Overlay: m.overlay()}
	}
	waits := func(m *model) bool { return needsProof != nil && needsProof(place(m)) }
	err = r.readRetraced(hookPatience, waits, func(m *model) { placed, site = place(m), m.facts.Site })
	return placed, site, err
}

// Graph returns the run's graph with the history of each node and edge, for one slice or for all.
func (r *Run) Graph(slice string) (graph api.Graph, err error) {
	err = r.readCounted(func(m *model) { graph, _ = m.history(r.view(m).Steps, slice) })
	return graph, err
}

// Details returns the run's large texts.
func (r *Run) Details() (details api.Details, err error) {
	err = r.readRetraced(r.patience(), always, func(m *model) { details = m.details() })
	return details, err
}

// details adds to the source's texts what only the retrace knows: the queue, and the log of a run that has no record.
func (m *model) details() api.Details {
	details := m.source.Details()
	if made := m.retrace.trace; made != nil && len(made.Logs) > 0 && len(details.Logs) == 0 {
		details.Logs = made.Logs
	}
	details.Queue = m.overlay().Queue
	return details
}

// Step returns the large texts of the step with an index.
func (r *Run) Step(index int) (details api.StepDetails, err error) {
	missing := fmt.Errorf("step %d: %w", index, api.ErrNotFound)
	err = r.readRetraced(r.patience(), always, func(m *model) {
		if steps := r.view(m).Steps; index >= 0 && index < len(steps) {
			details, missing = m.stepDetails(steps[index]), nil
		}
	})
	return details, cmp.Or(err, missing)
}

func (m *model) stepDetails(step api.Step) api.StepDetails {
	folded := m.run.Steps[step.Index]
	details := m.source.Step(folded)
	details.Step, details.WaitedFor = step, m.retrace.trace.WaitedFor(m.run, folded)
	if redo := m.retrace.trace.RedoOf(m.run, folded); redo != nil && step.Superseded {
		details.RedoneBy = new(redo.Index)
	}
	return details
}

// Transcript returns the transcript of one of the run's agents.
func (r *Run) Transcript(agentID string) (transcript source.Transcript, err error) {
	found := false
	err = r.read(func(m *model) { transcript, found = m.source.Transcript(agentID) })
	if err == nil && !found {
		err = fmt.Errorf("transcript of agent %q: %w", agentID, api.ErrNotFound)
	}
	return transcript, err
}

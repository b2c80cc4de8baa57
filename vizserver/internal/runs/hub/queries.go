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
	err = r.read(func(m *model) { shown = r.view(m) })
	return shown, err
}

// ViewWithTokens is View, having waited for every token to be counted.
func (r *Run) ViewWithTokens() (shown *api.Run, err error) {
	err = r.readCounted(func(m *model) { shown = r.view(m) })
	return shown, err
}

// ViewWithPlacement is View, having read the prompts that placing the steps needs. It is what controls decide by.
func (r *Run) ViewWithPlacement() (placed view.Placed, site source.Site, err error) {
	err = r.read(func(m *model) {
		if len(m.overlay().WantsPrompts) > 0 {
			r.countAll(m)
		}
		placed, site = view.Placed{Run: r.view(m), Overlay: m.overlay()}, m.facts.Site
	})
	return placed, site, err
}

// Graph returns the run's graph with the history of each node and edge, for one slice or for all.
func (r *Run) Graph(slice string) (graph api.Graph, err error) {
	err = r.readCounted(func(m *model) { graph, _ = m.history(r.view(m).Steps, slice) })
	return graph, err
}

// Details returns the run's large texts.
func (r *Run) Details() (details api.Details, err error) {
	err = r.read(func(m *model) { details = m.source.Details() })
	return details, err
}

// Step returns the large texts of the step with an index.
func (r *Run) Step(index int) (details api.StepDetails, err error) {
	missing := fmt.Errorf("step %d: %w", index, api.ErrNotFound)
	err = r.read(func(m *model) {
		if steps := r.view(m).Steps; index >= 0 && index < len(steps) {
			details, missing = m.stepDetails(steps[index]), nil
		}
	})
	return details, cmp.Or(err, missing)
}

func (m *model) stepDetails(step api.Step) api.StepDetails {
	details := m.source.Step(m.run.Steps[step.Index])
	details.Step = step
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

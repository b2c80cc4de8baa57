package hub

import (
	"encoding/json"
	"fmt"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Exact returns the whole run, having waited for every token to be counted. The caller must not change it.
func (r *Run) Exact() (shown *api.Run, err error) {
	err = r.readCounted(func(m *model) { shown = r.view(m) })
	return shown, err
}

// Current returns the run without waiting for its tokens. The caller must not change it.
func (r *Run) Current() (shown *api.Run, err error) {
	err = r.read(func(m *model) { shown = r.view(m) })
	return shown, err
}

// Graph returns the run's graph with the history of each node and edge, for one slice or for all.
func (r *Run) Graph(slice string) (graph api.Graph, err error) {
	err = r.readCounted(func(m *model) { graph, _ = m.history(r.view(m).Steps, slice) })
	return graph, err
}

func (m *model) history(steps []api.Step, slice string) (api.Graph, *vizgraph.Graph) {
	lit, plan := m.light(overlay.Options{Slice: slice, History: true})
	return view.WithTokens(lit.Graph, steps, slice), plan
}

// Details returns the run's large texts.
func (r *Run) Details() (details api.Details, err error) {
	err = r.read(func(m *model) { details = m.source.details(m.run) })
	return details, err
}

// Step returns the large texts of the step with an index.
func (r *Run) Step(index int) (details api.StepDetails, err error) {
	found := false
	err = r.read(func(m *model) {
		steps := r.view(m).Steps
		if found = index >= 0 && index < len(steps); found {
			details = m.stepDetails(steps[index])
		}
	})
	if err == nil && !found {
		err = fmt.Errorf("step %d: %w", index, ErrNotFound)
	}
	return details, err
}

func (m *model) stepDetails(step api.Step) (details api.StepDetails) {
	if source, ok := m.source.(*files); ok {
		details = source.reader.StepDetails(step.AgentID)
	} else {
		details.Result, details.ResultCut = keptResult(m.run.Steps[step.Index].Latest().Result)
	}
	details.Step = step
	return details
}

func keptResult(result *run.Result) (value json.RawMessage, cut bool) {
	if result == nil {
		return nil, false
	}
	return json.RawMessage(result.JSON), result.Cut
}

// Transcript returns the pages of one of the run's agents.
func (r *Run) Transcript(agentID string) (pages claudecode.Pages, err error) {
	found := false
	err = r.read(func(m *model) {
		if source, ok := m.source.(*files); ok {
			pages, found = source.reader.Pages(agentID)
		}
	})
	if err == nil && !found {
		err = fmt.Errorf("transcript of agent %q: %w", agentID, ErrNotFound)
	}
	return pages, err
}

// NamedGraph returns the graph that runs of a workflow get, or the linear one of its newest run.
func (h *Hub) NamedGraph(workflow string) api.NamedGraph {
	choice := h.Graphs.Named(workflow)
	named := api.NamedGraph{Graph: choice.Graph, Source: choice.Source, Note: choice.Note, Rules: choice.Rules}
	if named.Graph != nil {
		return named
	}
	named.Graph = graphs.Linear(workflow, nil, new(run.Run))
	if newest := h.newestOf(Query{Name: workflow}); newest != nil {
		_ = newest.read(func(m *model) {
			if named.Graph = graphs.Linear(m.run.Name, m.run.Phases, m.run); workflow != "" && m.chosen().Graph != nil {
				named.Graph, named.Source, named.Rules = m.choice.Graph, m.choice.Source, m.choice.Rules
			}
		})
	}
	return named
}

package hub

import (
	"cmp"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

func (m *model) subject() graphs.Subject {
	subject := graphs.Subject{
		Name: m.run.Name, Project: m.facts.Project, Cwd: m.facts.Cwd, ConfigDir: m.facts.ConfigDir,
		LaunchedAt: m.run.StartedAt.Time(), Posted: m.source.Traits().Kind == view.FromPosts, Kept: m.keeping().Graph,
	}
	if m.retrace.from != nil {
		subject.Carried = m.retrace.from.Rewound().ChildScripts()
	}
	return subject
}

// chosen returns the graph that the run is shown on.
func (m *model) chosen() *graphs.Choice {
	if m.choice == nil {
		m.choice = new(m.choose())
	}
	return m.choice
}

func (m *model) choose() graphs.Choice {
	if m.facts.Graph != nil {
		return *m.facts.Graph
	}
	script := m.source.Script()
	choice := m.graphs.Choose(m.subject(), script.Source)
	switch {
	case choice.Source == graphs.SourceConfig:
		// A graph file stands whatever became of the script.
	case script.Source == "":
		choice.Note = cmp.Or(script.Doubt, choice.Note)
	default:
		choice.Note = strings.TrimSpace(script.Doubt + " " + choice.Note)
	}
	return choice
}

// rules returns the run's verdict rules. A list needs them for every stored run, so they are had without a script.
func (m *model) rules() *verdict.Rules {
	if m.choice == nil && m.source.Traits().Stored {
		return m.graphs.Rules(m.subject())
	}
	return m.chosen().Rules
}

// layOver lays the run over its graph, and returns that graph too.
func (m *model) layOver(options overlay.Options) (overlay.Result, *vizgraph.Graph) {
	if m.facts.Graph != nil && m.facts.Graph.Graph == nil && len(m.run.Steps) == 0 {
		// The source's own file could not be drawn, and it has no steps to make a line of.
		return overlay.Result{Graph: api.Graph{Groups: []api.Group{}, Nodes: []api.Node{}, Edges: []api.Edge{}}}, nil
	}
	options.Rehearsed = m.source.Traits().Kind == view.FromPreview
	options.Trace, options.TraceIsBehind = m.retrace.trace, m.retrace.isBehind()
	return m.overlays.Apply(*m.chosen(), m.run, options)
}

func (m *model) overlay() *overlay.Result {
	if m.overlaid == nil {
		result, _ := m.layOver(overlay.Options{})
		m.overlaid = &result
		m.namer.Apply(m.run, m.overlaid, m.chosen().Phases, func(step *run.Step) string { return m.source.Step(step).Prompt })
	}
	return m.overlaid
}

// history returns the graph with each node's and step's changes and the nodes' tokens, for one slice or for all, and the plan under it.
func (m *model) history(steps []api.Step, slice string) (api.Graph, *vizgraph.Graph) {
	result, plan := m.layOver(overlay.Options{Slice: slice, History: true})
	graph := view.WithTokens(result.Graph, steps, slice)
	if m.source.Traits().Kind == view.FromPreview {
		return view.PreviewGraph(graph), plan
	}
	graph.StepHistory = view.StepHistory(steps, slice)
	return graph, plan
}

// NamedGraph returns the graph that runs of a workflow get, or the linear one of its newest run.
func (h *Hub) NamedGraph(workflow string) api.NamedGraph {
	choice := h.Graphs.Named(workflow)
	named := api.NamedGraph{Graph: choice.Graph, Source: choice.Source, Note: choice.Note, Rules: choice.Rules}
	if named.Graph != nil {
		return named
	}
	named.Graph = graphs.Linear(workflow, nil, new(run.Run))
	newest := h.Catalog.Newest(workflow, "")
	if newest == nil {
		return named
	}
	_ = h.runOf(newest).read(func(m *model) {
		if workflow == "" || m.chosen().Graph == nil {
			named.Graph = graphs.Linear(m.run.Name, m.run.Phases, m.run)
			return
		}
		named.Graph, named.Source, named.Rules = m.choice.Graph, m.choice.Source, m.choice.Rules
	})
	return named
}

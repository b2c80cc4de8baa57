package hub

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// source is where a run comes from: Claude Code's files, posted events, or a script with no run.
type source interface {
	// refresh folds what is new into the model.
	refresh(m *model, since time.Time) (changed, exists bool)
	choose(m *model) graphs.Choice
	// rules is cheaper than choose, as it parses no script.
	rules(m *model) *verdict.Rules
	details(state *run.Run) api.Details
}

// model is an open run, with what has been worked out from it since it last changed.
type model struct {
	view.Identity
	source    source
	run       *run.Run
	problems  []string
	refreshed bool
	isPreview bool

	lighter *graphs.Lighter
	// choice is nil until a graph has been needed.
	choice *graphs.Choice
	lit    *overlay.Result
	shown  *api.Run
}

func newModel(id string, from source) *model {
	return &model{Identity: view.Identity{ID: id}, source: from, run: new(run.Run), lighter: graphs.NewLighter()}
}

func (m *model) refresh(since time.Time) (changed, exists bool) {
	changed, exists = m.source.refresh(m, since)
	m.refreshed = true
	if last := m.choice; exists && last != nil {
		m.choice = nil
		now := m.chosen()
		changed = changed || now.Graph != last.Graph || now.Note != last.Note || !slices.Equal(now.Findings, last.Findings)
	}
	if changed {
		m.invalidate()
	}
	return changed, exists
}

func (m *model) invalidate() { m.lit, m.shown = nil, nil }

func (m *model) chosen() *graphs.Choice {
	if m.choice == nil {
		m.choice = new(m.source.choose(m))
	}
	return m.choice
}

func (m *model) rules() *verdict.Rules {
	if m.choice != nil {
		return m.choice.Rules
	}
	return m.source.rules(m)
}

func (m *model) light(options overlay.Options) (overlay.Result, *vizgraph.Graph) {
	if m.isPreview && m.chosen().Graph == nil {
		return overlay.Result{Graph: api.Graph{Groups: []api.Group{}, Nodes: []api.Node{}, Edges: []api.Edge{}}}, nil
	}
	return m.lighter.Apply(*m.chosen(), m.run, options)
}

func (m *model) overlay() *overlay.Result {
	if m.lit == nil {
		lit, _ := m.light(overlay.Options{})
		m.lit = &lit
	}
	return m.lit
}

func (m *model) input() *view.Input {
	in := &view.Input{Identity: m.Identity, Run: m.run, Placements: func() []overlay.Placement { return m.overlay().Steps }}
	if m.choice != nil || m.run.Phases == nil && m.run.Status() != run.Completed {
		in.Planned = m.chosen().Phases
	}
	in.Rules = m.rules()
	return in
}

func (m *model) summary() api.Summary {
	if m.shown != nil {
		return m.shown.Summary
	}
	return view.Summary(m.input())
}

func (m *model) build(revision int64) {
	graph, choice := m.overlay().Graph, m.chosen()
	shown := view.Run(m.input(), graph, run.MillisOf(time.Now()))
	shown.Revision, shown.Problems, shown.Description = revision, m.problems, choice.Description
	shown.GraphSource, shown.GraphNote, shown.GraphFile, shown.Findings = choice.Source, choice.Note, choice.File, choice.Findings
	if m.isPreview {
		shown.Status, shown.Outcome = api.Preview, run.Pending
	}
	if source, ok := m.source.(*files); ok && source.annotations != nil {
		source.annotations.Decorate(shown, source.site(m))
	}
	m.shown = shown
}

package hub

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/model/naming"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// ControlLog is what the user has done to one run with controls. It is used under that run's lock.
type ControlLog interface {
	// Poll reads the log again, and reports whether it has changed.
	Poll() (changed bool)
	// Events tell which agents are held or were stopped. They can be applied again and again.
	Events() []run.Event
	// State is the rest, for a run at a site.
	State(site source.Site, running bool) view.Controls
	// UseKept starts afresh: with isKept from the text of a log that was kept with the run, and else from the state folder.
	UseKept(text []byte, isKept bool)
}

// model is an open run: the fold of its source's events, and what has been worked out from that since it last changed.
type model struct {
	id     string
	source source.Source
	graphs *graphs.Chooser
	// controls is nil for a run that cannot be controlled.
	controls ControlLog
	// copy tells which kept copy the controls go by, and is nil for none.
	copy   *graphs.Kept
	prices *price.Table

	run    *run.Run
	facts  source.Facts
	polled bool
	// counting has every refresh read some more transcripts.
	counting bool
	// countUntold tells that a batch of transcripts has changed the run, and that subscribers have not been told yet.
	countUntold bool
	// unpublished is what the feed has not heard yet.
	unpublished unpublished

	// works is what profiles have read of the transcripts.
	works map[*run.Activity]*run.Work
	// forecaster is nil until a running run is shown. hasPast tells that its past runs have been looked up.
	forecaster *forecast.Forecaster
	hasPast    bool

	retrace  retraceState
	overlays graphs.OverlayCache
	namer    naming.Namer
	// pastFiles is what moments have read.
	pastFiles pastFiles
	// These three are nil until they are needed. The last two are dropped at every change.
	choice   *graphs.Choice
	overlaid *overlay.Result
	shown    *api.Run
	// shownAt is when shown was made.
	shownAt run.Millis
}

func newModel(id string, from source.Source, options *Options) *model {
	traits := from.Traits()
	m := &model{id: id, source: from, graphs: options.Graphs, run: &run.Run{Unattended: traits.Kind == view.FromPosts}}
	m.retrace = retraceState{from: traits.Journal, runChanged: true}
	if traits.Stored && options.OpenControls != nil {
		m.controls = options.OpenControls(id)
	}
	return m
}

// refresh folds in what the source has learned, and looks whether the run's graph has been edited.
func (m *model) refresh(since time.Time) (changed, exists bool) {
	update := m.source.Poll(since)
	m.polled = true
	if update.Gone {
		return false, false
	}
	m.followCopy()
	changed = m.fold(update)
	if m.counting && m.source.Uncounted() > 0 {
		changed = m.fold(m.source.Count(countBatch)) || changed
	}
	changed = m.updateFacts() || changed
	changed = m.updateChoice() || changed
	return changed, true
}

// fold applies an update, and reports whether the run changed.
func (m *model) fold(update source.Update) (changed bool) {
	if update.Reset {
		m.run = new(run.Run)
		m.unpublished.noteReset()
	}
	// The control log is read after the source, so that an agent that the user stopped is never seen to be done.
	if m.controls != nil {
		changed = m.controls.Poll()
		if changed || update.Reset || len(update.Events) > 0 {
			update.Events = append(update.Events, m.controls.Events()...)
		}
	}
	for i := range update.Events {
		m.unpublished.noteStep(m.run.Apply(&update.Events[i]))
	}
	if !changed && !update.Reset && len(update.Events) == 0 {
		return false
	}
	m.retrace.trace.Name(m.run)
	m.retrace.runChanged = true
	m.invalidate()
	return true
}

func (m *model) updateFacts() (changed bool) {
	last := m.facts
	m.facts = m.source.Facts()
	if m.retrace.from == nil {
		m.retrace.trace = m.facts.Trace
	}
	m.unpublished.noteLive(m.run.End == nil || m.facts.Announced)
	if m.facts.Site == last.Site && m.facts.UnseenSince == last.UnseenSince && slices.Equal(m.facts.Problems, last.Problems) {
		return false
	}
	m.invalidate()
	return true
}

// updateChoice chooses the graph again, if one has been needed before.
func (m *model) updateChoice() (changed bool) {
	last := m.choice
	if last == nil {
		return false
	}
	m.choice = nil
	if now := m.chosen(); now.Graph == last.Graph && now.Note == last.Note && slices.Equal(now.Findings, last.Findings) {
		return false
	}
	// Other rules can fail other results.
	m.retrace.runChanged = true
	m.invalidate()
	return true
}

func (m *model) invalidate() { m.overlaid, m.shown = nil, nil }

func (m *model) input() *view.Input {
	in := &view.Input{
		Identity: view.Identity{ID: m.id, Source: m.source.Traits().Kind, Project: m.facts.Project, SessionID: m.facts.SessionID},
		Run:      m.run, Problems: m.facts.Problems, UnseenSince: m.facts.UnseenSince,
		Trace: m.retrace.trace, TraceIsBehind: m.retrace.isBehind(), Prices: m.prices,
		Placements: func() []overlay.Placement { return m.overlay().Steps },
	}
	// A list parses a script only for the phases of a run that has no record of them.
	if m.choice != nil || m.run.Phases == nil && m.run.Status() != run.Completed {
		in.Planned = m.chosen().Phases
	}
	if len(in.Planned) > 0 && slices.ContainsFunc(m.run.Steps, (*run.Step).LacksPhase) {
		// Laying the run over its graph gives those steps the phases of their nodes.
		m.overlay()
	}
	in.Rules = m.rules()
	return in
}

// fullInput is input with what only the run in full shows, less its controls.
func (m *model) fullInput(revision int64) *view.Input {
	choice := m.chosen()
	in := m.input()
	in.Revision, in.Rehearsal = revision, m.facts.Rehearsal
	in.Graph = view.GraphOrigin{Source: choice.Source, File: choice.File, Note: choice.Note, Description: choice.Description, Findings: choice.Findings}
	return in
}

func (m *model) summary() api.Summary {
	if m.shown != nil {
		return m.shown.Summary
	}
	row := view.Summary(m.input())
	m.markKept(&row)
	return row
}

// view returns the run in full. revision is used only if the run has changed since the last call.
func (m *model) view(revision int64) *api.Run {
	if m.shown != nil {
		return m.shown
	}
	graph, in := m.overlay().Graph, m.fullInput(revision)
	if m.controls != nil {
		in.Controls = new(m.controls.State(m.facts.Site, m.run.Status() == run.Running))
	}
	m.shownAt = run.MillisOf(time.Now())
	m.shown = view.Run(in, graph, m.shownAt)
	m.markKept(&m.shown.Summary)
	m.shown.ExpiresAt = m.expiry(&m.shown.Summary)
	m.shown.Queued = len(m.overlay().Queue)
	if m.forecaster != nil {
		m.shown.Forecast = m.forecaster.Update(m.shown, m.shownAt)
	}
	return m.shown
}

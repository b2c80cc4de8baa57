package hub

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// countBatch is how many transcripts are read under one hold of a run's lock.
const countBatch = 64

// files is the source of a Claude Code run.
type files struct {
	hub    *Hub
	reader *claudecode.Reader
	// annotations may be nil.
	annotations Annotations
	// sighted are the sessions last passed to the reader, which drops those that the run has left.
	sighted []claudecode.Session
	// counting has every refresh read some more transcripts.
	counting bool
	// fed tells that the run has been live while this hub served, so that the feed hears of it.
	fed bool
	// launched tells that a hook announced the run, which counts as live however soon it ended.
	launched bool
	// saved is the script graph that was last written to the state folder.
	saved *vizgraph.Graph
}

func newFiles(h *Hub, id string, launcher *claudecode.Client) *files {
	f := &files{hub: h, reader: claudecode.NewReader(id, &h.clients, launcher)}
	if h.Annotate != nil {
		f.annotations = h.Annotate(id)
	}
	return f
}

func (f *files) include(sessions []claudecode.Session) {
	if !slices.Equal(sessions, f.sighted) {
		f.sighted = sessions
		f.reader.Include(sessions...)
	}
}

func (f *files) refresh(m *model, since time.Time) (changed, exists bool) {
	update := f.reader.Poll(since)
	if !f.reader.Exists() {
		return false, false
	}
	identity := view.Identity{ID: m.ID, Source: view.FromClaude, Project: f.hub.projectOf(f.reader.Cwd()), SessionID: f.reader.Session().ID()}
	changed, m.Identity = identity != m.Identity, identity
	changed = f.apply(m, update) || changed
	if f.counting && f.reader.Uncounted() > 0 {
		changed = f.apply(m, f.reader.Count(countBatch)) || changed
	}
	if problems := f.reader.Problems(); !slices.Equal(problems, m.problems) {
		changed, m.problems = true, problems
	}
	return changed, true
}

func (f *files) apply(m *model, update claudecode.Update) (changed bool) {
	if update.Reset {
		m.run = new(run.Run)
	}
	// These are read after the journal, so that a stopped agent is never seen to be done.
	if f.annotations != nil && (f.annotations.Refresh() || len(update.Events) > 0) {
		changed, update.Events = true, append(update.Events, f.annotations.Events()...)
	}
	var touched []*run.Step
	for i := range update.Events {
		if step := m.run.Apply(&update.Events[i]); step != nil && f.fed && !update.Reset {
			touched = append(touched, step)
		}
	}
	joins := !f.fed && (m.run.End == nil || f.launched) && f.hub.serving()
	if update.Reset || joins {
		touched = m.run.Steps
	}
	if joins {
		f.saved = nil
	}
	if f.fed = f.fed || joins; f.fed && (update.Reset || joins || len(touched) > 0) {
		f.hub.Feed.Follow(&feed.Followed{SessionID: m.SessionID, RunID: m.ID, Run: m.run, Rules: m.rules(), Result: f.reader.Result}, touched)
	}
	return changed || len(update.Events) > 0
}

func (f *files) subject(m *model) graphs.Subject {
	return graphs.Subject{Name: m.run.Name, Project: m.Project, Cwd: f.reader.Cwd(), ConfigDir: f.reader.Config(), LaunchedAt: m.run.StartedAt.Time()}
}

func (f *files) rules(m *model) *verdict.Rules { return f.hub.Graphs.Rules(f.subject(m)) }

func (f *files) choose(m *model) graphs.Choice {
	script := f.reader.Script()
	choice := f.hub.Graphs.Choose(f.subject(m), script.Source)
	switch {
	case choice.Source == graphs.SourceConfig:
	case script.Source == "":
		choice.Note = cmp.Or(script.Doubt, choice.Note)
	default:
		choice.Note = strings.TrimSpace(script.Doubt + " " + choice.Note)
	}
	if choice.Source == graphs.SourceScript && f.saved != choice.Graph && f.hub.serving() {
		f.save(choice)
	}
	return choice
}

// save writes the graph to the state folder. A past run's does not replace one that is there, which may be a newer script's.
func (f *files) save(choice graphs.Choice) {
	f.saved = choice.Graph
	if !f.fed && f.hub.Graphs.Named(choice.Graph.Name).Graph != nil {
		return
	}
	if err := f.hub.Graphs.Save(choice); err != nil {
		f.hub.Log.Warn("the graph could not be saved", "workflow", choice.Graph.Name, "error", err)
	}
}

func (f *files) details(*run.Run) api.Details { return f.reader.Details() }

func (h *Hub) serving() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.done != nil
}

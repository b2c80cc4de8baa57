package hub

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
)

// posted is the source of a run that lives in memory only.
type posted struct {
	graphs *graphs.Chooser
}

var overLimit = []string{fmt.Sprintf("Some steps were not kept: a session holds at most %d steps, and posted runs %d MiB in all.", feed.MaxSteps, feed.MaxBytes>>20)}

func (posted) refresh(*model, time.Time) (changed, exists bool) { return false, true }

func (p posted) choose(m *model) graphs.Choice {
	return p.graphs.Choose(graphs.Subject{Name: m.run.Name, Posted: true}, "")
}

func (p posted) rules(m *model) *verdict.Rules { return m.chosen().Rules }

func (posted) details(state *run.Run) api.Details {
	details := api.Details{Logs: []string{}}
	if end := state.End; end != nil {
		if details.Result, details.ResultCut = keptResult(end.Result); end.Status == run.Failed {
			details.Error = end.Cause
		}
	}
	return details
}

// Post applies an event from any runner. Past a limit it is still logged and streamed, but not kept.
func (h *Hub) Post(event *ingest.Posted) error {
	h.postMu.Lock()
	defer h.postMu.Unlock()
	// A live Claude Code run may have pushed a session out since the last event.
	h.removeEvicted()
	defer h.removeEvicted()
	room := h.Feed.RoomFor(&event.Event)
	if !room.Run {
		h.Feed.Post(&event.Event, room.RunID, nil, nil, nil)
		return nil
	}
	if !room.Bytes {
		event.DropResult()
	}
	r := h.postedRun(event.SessionID, room.RunID)
	return r.with(func(m *model) {
		e, name := event.RunEvent(), m.run.Name
		var step *run.Step
		isRunEvent := e.Kind == run.RunStart || e.Kind == run.RunStop
		if isRunEvent || room.Step || m.run.Knows(&e) && (room.Bytes || e.Kind == run.StepStop) {
			step = m.run.Apply(&e)
		} else {
			m.problems = overLimit
			if e.Kind == run.StepStop && e.Result.Judge(e.Status, m.rules()).Status == run.Fail {
				m.run.UnkeptFailures++
			}
		}
		if m.invalidate(); m.run.Name != name {
			m.choice = nil
		}
		h.Feed.Post(&event.Event, room.RunID, m.run, step, m.rules())
		h.mu.Lock()
		defer h.mu.Unlock()
		h.changed(r)
		r.vouchedAt = time.Now()
		r.setLive(m.run.Status() == run.Running, m.run.StartedAt)
	})
}

func (h *Hub) postedRun(sessionID, runID string) *Run {
	id := sessionID + ":" + runID
	h.mu.Lock()
	defer h.mu.Unlock()
	// Two sessions can spell the same id, as "a:b" with "c" and "a" with "b:c" do.
	if strings.Count(id, ":") > 1 {
		escaped := url.QueryEscape(sessionID) + "::" + url.QueryEscape(runID)
		if other := h.runs[id]; h.runs[escaped] != nil || other != nil && other.postedBy != sessionID {
			id = escaped
		}
	}
	r := h.runs[id]
	if r == nil {
		r = &Run{hub: h, id: id, listed: true, postedBy: sessionID, model: newModel(id, posted{h.Graphs})}
		r.model.Source, r.model.SessionID, r.model.run.Unattended = view.FromPosts, sessionID, true
		h.runs[id] = r
	}
	return r
}

func (h *Hub) removeEvicted() {
	sessions := h.Feed.Evicted()
	if len(sessions) == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.runs {
		if slices.Contains(sessions, r.postedBy) {
			h.remove(r)
		}
	}
}

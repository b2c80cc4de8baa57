package hub

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
	"github.com/cwviz/cwviz/vizserver/internal/source/posted"
)

var overLimit = []string{fmt.Sprintf("Some steps were not kept: a session holds at most %d steps, and posted runs %d MiB in all.", feed.MaxSteps, feed.MaxBytes>>20)}

// postedKey names a posted run. A run id means nothing outside its session.
type postedKey struct{ sessionID, runID string }

// postedRun is a run with the source that takes its events.
type postedRun struct {
	*Run
	events *posted.Source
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
	r := h.postedRun(postedKey{event.SessionID, room.RunID})
	return r.with(func(m *model) {
		e := event.RunEvent()
		isRunEvent := e.Kind == run.RunStart || e.Kind == run.RunStop
		if isRunEvent || room.Step || m.run.Knows(&e) && (room.Bytes || e.Kind == run.StepStop) {
			r.events.Add(e)
		} else {
			r.events.Report(overLimit)
			if e.Kind == run.StepStop && e.Result.Judge(e.Status, m.rules()).Status == run.Fail {
				m.run.UnkeptFailures++
				m.invalidate()
			}
		}
		h.Feed.Post(&event.Event, room.RunID, m.run, m.foldPosted(), m.rules())
		h.changed(r.entry)
		r.noteLiveness(m, true)
	})
}

// foldPosted folds the one event that was just posted, and returns the step that it was about, if any.
// Unlike refresh it does not look at the graph's file, which would cost more than all the rest of the event.
func (m *model) foldPosted() (step *run.Step) {
	name := m.run.Name
	for _, event := range m.source.Poll(time.Time{}).Events {
		step = m.run.Apply(&event)
	}
	m.polled = true
	m.updateFacts()
	m.invalidate()
	if m.run.Name != name {
		m.choice = nil
	}
	return step
}

// postedRun finds or makes a posted run. The caller holds h.postMu.
func (h *Hub) postedRun(key postedKey) postedRun {
	if r, ok := h.posted[key]; ok {
		return r
	}
	id := key.sessionID + ":" + key.runID
	// Two sessions can spell the same id, as "a:b" with "c" and "a" with "b:c" do.
	if h.Catalog.Get(id) != nil {
		id = url.QueryEscape(key.sessionID) + "::" + url.QueryEscape(key.runID)
	}
	for h.Catalog.Get(id) != nil {
		id += ":"
	}
	events := posted.New(key.sessionID)
	h.posted[key] = postedRun{h.add(id, true, events), events}
	return h.posted[key]
}

// removeEvicted forgets the runs of the sessions that the feed had no room for. The caller holds h.postMu.
func (h *Hub) removeEvicted() {
	sessions := h.Feed.Evicted()
	if len(sessions) == 0 {
		return
	}
	for key, r := range h.posted {
		if slices.Contains(sessions, key.sessionID) {
			delete(h.posted, key)
			h.remove(r.entry)
		}
	}
}

package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
	"github.com/cwviz/cwviz/vizserver/internal/source/posted"
)

// The problems of a posted run that is not whole, and the answer to an event that could not be kept.
var (
	sessionLimits = fmt.Sprintf("a session holds at most %d steps and %d runs, and posted runs %d MiB in all", feed.MaxSteps, feed.MaxRuns, feed.MaxBytes>>20)
	stepsRefused  = "Some steps were not kept: " + sessionLimits + "."
	stepsDropped  = "The run's earlier steps were dropped to make room for another run: " + sessionLimits + "."

	errSessionFull = &api.Fault{
		Status: http.StatusInsufficientStorage, Code: "session_full", Field: "session_id",
		Message: "the event was not kept, as the session is full of runs that are at work: " + sessionLimits,
	}
)

// postedKey names a posted run. A run id means nothing outside its session.
type postedKey struct{ sessionID, runID string }

// postedRun is a run with the source that takes its events.
type postedRun struct {
	*Run
	events *posted.Source
}

// Post applies an event from any runner, dropping older runs of its session if it needs the room.
// When no room can be made, the event is still logged and streamed, and the error is an *api.Fault.
func (h *Hub) Post(event *ingest.Posted) error {
	h.postMu.Lock()
	defer h.postMu.Unlock()
	// A live Claude Code run may have pushed a session out since the last event.
	h.removeEvicted()
	defer h.removeEvicted()
	room := h.Feed.MakeRoom(&event.Event)
	if !room.Run {
		h.Feed.Post(&event.Event, room.RunID, nil, nil, nil)
		return errSessionFull
	}
	if !room.Bytes {
		event.DropResult()
	}
	r := h.postedRun(postedKey{event.SessionID, room.RunID})
	var refusal error
	err := r.with(func(m *model) {
		if room.Returning {
			r.events.Report(stepsDropped)
		}
		e := event.RunEvent()
		if h.makeRoomInRun(m.run, &e, event.SessionID, room) {
			r.events.Add(e)
		} else {
			refusal = errSessionFull
			r.events.Report(stepsRefused)
			if e.Kind == run.StepStop && e.Result.Judge(e.Status, m.rules()).Status == run.Fail {
				m.run.UnkeptFailures++
			}
		}
		step := m.foldPosted()
		h.Feed.Post(&event.Event, room.RunID, m.run, step, m.rules())
		h.changed(r.entry)
		r.noteLiveness(m, true)
	})
	return cmp.Or(err, refusal)
}

// makeRoomInRun reports whether a run can keep an event. An event that ends a run or a kept step always fits.
func (h *Hub) makeRoomInRun(state *run.Run, e *run.Event, sessionID string, room feed.Room) bool {
	switch {
	case e.Kind == run.RunStart, e.Kind == run.RunStop:
		return true
	case state.Knows(e):
		return room.Bytes || e.Kind == run.StepStop
	default:
		return room.Bytes && h.Feed.MakeRoomForStep(sessionID, room.RunID)
	}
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

// removeEvicted forgets the runs that the feed has dropped to make room. The caller holds h.postMu.
func (h *Hub) removeEvicted() {
	for _, evicted := range h.Feed.Evicted() {
		for key, r := range h.posted {
			if key.sessionID == evicted.SessionID && (evicted.RunID == "" || key.runID == evicted.RunID) {
				delete(h.posted, key)
				h.remove(r.entry)
			}
		}
	}
}

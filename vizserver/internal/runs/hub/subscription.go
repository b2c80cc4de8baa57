package hub

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// Subscription follows the run list and some runs. It queues nothing: it remembers what it last said,
// and says the difference when asked. So a slow reader costs no memory and still ends up exactly right.
type Subscription struct {
	hub   *Hub
	ready chan struct{}
	ids   []string
	// said is the last view given of each id, or nil if it was said to be gone.
	said map[string]*api.Run

	// These are guarded by hub.mu.
	stale    map[string]struct{}
	launched string
}

// Message is one event of GET /api/live.
type Message struct {
	Event string
	Data  any
}

type runID struct {
	ID string `json:"id"`
}

// Subscribe starts a subscription to the list and to the runs with these names.
func (h *Hub) Subscribe(names ...string) *Subscription {
	s := &Subscription{hub: h, ready: make(chan struct{}, 1), said: map[string]*api.Run{}, stale: map[string]struct{}{}}
	for _, name := range names {
		if r, err := h.Find(name); err == nil {
			name = r.id
		}
		if !slices.Contains(s.ids, name) {
			s.ids = append(s.ids, name)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscribers[s] = struct{}{}
	for _, id := range s.ids {
		h.watchers[id]++
	}
	s.signal()
	return s
}

// Close ends the subscription.
func (s *Subscription) Close() {
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.subscribers, s)
	for _, id := range s.ids {
		if h.watchers[id]--; h.watchers[id] == 0 {
			delete(h.watchers, id)
		}
	}
}

// Said returns a run as the messages so far have given it, or nil if it is gone. The caller must not change it.
func (s *Subscription) Said(id string) *api.Run { return s.said[id] }

// Ready signals that Next may have something to say.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

func (s *Subscription) signal() {
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

func (s *Subscription) note(r *Run) {
	if r.listed {
		s.stale[r.id] = struct{}{}
	}
	s.signal()
}

// Next returns what has changed since the last call.
func (s *Subscription) Next() (messages []Message) {
	const mostRows = 200
	h := s.hub
	var changes api.Changes
	var stale []*Run
	h.mu.Lock()
	launched := s.launched
	s.launched = ""
	for id := range s.stale {
		if len(stale) == mostRows {
			s.signal()
			break
		}
		if delete(s.stale, id); h.runs[id] != nil {
			stale = append(stale, h.runs[id])
		} else {
			changes.Removed = append(changes.Removed, id)
		}
	}
	h.mu.Unlock()
	for _, id := range s.ids {
		if message, ok := s.update(id); ok {
			messages = append(messages, message)
		}
	}
	changes.Runs = make([]api.Summary, 0, len(stale))
	for _, r := range stale {
		if row := r.summary(time.Time{}); row != nil {
			changes.Runs = append(changes.Runs, *row)
			r.queueCount(row)
		}
	}
	if len(changes.Runs)+len(changes.Removed) > 0 {
		messages = append(messages, Message{"runs", changes})
	}
	if launched != "" {
		messages = append(messages, Message{"launch", runID{launched}})
	}
	return messages
}

func (s *Subscription) update(id string) (Message, bool) {
	last, saidBefore := s.said[id]
	now := s.hub.current(id, last == nil)
	s.said[id] = now
	switch {
	case now == last && saidBefore:
		return Message{}, false
	case now == nil:
		return Message{"gone", runID{id}}, true
	case last == nil:
		return Message{"run", now}, true
	}
	patch, ok := view.Diff(last, now)
	if !ok {
		return Message{"run", now}, true
	}
	return Message{"patch", patch}, patch != nil
}

// current returns a watched run as far as it has been read, or nil. The first look reads it and has it followed.
func (h *Hub) current(id string, first bool) (shown *api.Run) {
	h.mu.Lock()
	r := h.runs[id]
	h.mu.Unlock()
	if r == nil {
		return nil
	}
	_ = r.with(func(m *model) {
		if (first || !m.refreshed) && !r.refresh(m, time.Now()) {
			return
		}
		shown = r.view(m)
		h.mu.Lock()
		defer h.mu.Unlock()
		if r.wake == nil {
			r.follow()
		}
	})
	return shown
}

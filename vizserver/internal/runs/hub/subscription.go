package hub

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// Subscription follows the run list and some runs. It queues nothing: it remembers what it last sent, and gives the
// difference when asked. So a slow reader costs no memory and still ends up exactly right.
type Subscription struct {
	hub   *Hub
	ready chan struct{}
	ids   []string
	// sent is the last view given of each id, or nil if the run was said to be gone.
	sent map[string]*api.Run
	// inBackground marks a subscription that is no page.
	inBackground bool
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
	s := &Subscription{hub: h, ready: make(chan struct{}, 1), sent: map[string]*api.Run{}}
	for _, name := range names {
		if r, err := h.Find(name); err == nil {
			name = r.ID()
		}
		if !slices.Contains(s.ids, name) {
			s.ids = append(s.ids, name)
		}
	}
	h.subscribers.add(s)
	s.signal()
	return s
}

// SubscribeInBackground starts a subscription to the list that does not count as an open page.
func (h *Hub) SubscribeInBackground() *Subscription {
	s := &Subscription{hub: h, ready: make(chan struct{}, 1), inBackground: true}
	h.subscribers.add(s)
	return s
}

// TakeChanged returns the ids of the listed runs that have changed since the last call. Unlike Next, it reads no run.
func (s *Subscription) TakeChanged() []string {
	changed, _ := s.hub.subscribers.take(s, math.MaxInt)
	return changed
}

// Row returns the run's row as a subscriber would be told it, or nil if it is gone. The caller must not change it.
func (r *Run) Row() *api.Summary { return r.knownRow() }

// Close ends the subscription.
func (s *Subscription) Close() { s.hub.subscribers.remove(s) }

// LastSent returns a run as the messages so far have given it, or nil if it is gone. The caller must not change it.
func (s *Subscription) LastSent(id string) *api.Run { return s.sent[id] }

// Ready signals that Next may have something to say.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

func (s *Subscription) signal() {
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// Gather waits a moment for the retraces that are under way in the followed runs. A row and what the script makes of it
// then cost one update, and not two.
func (s *Subscription) Gather() {
	ctx, cancel := context.WithTimeout(context.Background(), streamPatience)
	defer cancel()
	for _, id := range s.ids {
		if entry := s.hub.Catalog.Get(id); entry != nil && s.sent[id] != nil {
			s.hub.runOf(entry).awaitNextTrace(ctx)
		}
	}
	// The next call of Next answers all signals so far.
	select {
	case <-s.ready:
	default:
	}
}

// Next returns what has changed since the last call.
func (s *Subscription) Next() (messages []Message) {
	const mostRows = 200
	changed, launched := s.hub.subscribers.take(s, mostRows)
	for _, id := range s.ids {
		if message, ok := s.update(id); ok {
			messages = append(messages, message)
		}
	}
	if changes := s.hub.rowsOf(changed); len(changes.Runs)+len(changes.Removed) > 0 {
		messages = append(messages, Message{"runs", changes})
	}
	if launched != "" {
		messages = append(messages, Message{"launch", runID{launched}})
	}
	return messages
}

func (h *Hub) rowsOf(ids []string) api.Changes {
	changes := api.Changes{Runs: make([]api.Summary, 0, len(ids))}
	for _, id := range ids {
		entry := h.Catalog.Get(id)
		if entry == nil {
			changes.Removed = append(changes.Removed, id)
			continue
		}
		r := h.runOf(entry)
		if row := r.knownRow(); row != nil {
			changes.Runs = append(changes.Runs, *row)
			r.queueCount(row)
		}
	}
	return changes
}

// update returns the message that brings the subscriber's copy of a run up to date, if it needs one.
func (s *Subscription) update(id string) (Message, bool) {
	last, sentBefore := s.sent[id]
	now := s.hub.watchedView(id, last == nil)
	s.sent[id] = now
	switch {
	case now == last && sentBefore:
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

// watchedView returns a run as far as its follower has read it, or nil. The first look reads it and has it followed.
func (h *Hub) watchedView(id string, first bool) (shown *api.Run) {
	entry := h.Catalog.Get(id)
	if entry == nil {
		return nil
	}
	r := h.runOf(entry)
	_ = r.with(func(m *model) {
		if (first || !m.polled) && !r.refresh(m, time.Now()) {
			return
		}
		shown = r.view(m)
		h.followers.ensure(r)
	})
	return shown
}

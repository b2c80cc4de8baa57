// Package feed is the event log behind GET /stream: a bounded snapshot of recent sessions, and every event after it.
// It also keeps the accounts that limit what posted runs may hold in memory.
package feed

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// The limits of what is kept.
const (
	MaxSessions = 64
	MaxSteps    = 5000
	MaxRuns     = 1000
	MaxStatuses = 100
	MaxEvents   = 1000
	MaxBytes    = 64 << 20
	// maxFinishedSessions bounds the sessions whose runs are over and can be read from their files again.
	maxFinishedSessions = 8
	// maxBacklog is how far a listener may fall behind before it is cut off.
	maxBacklog = 8 << 20
)

// Feed is safe for concurrent use. The zero value is empty.
type Feed struct {
	mu sync.Mutex
	// sessions are in the order of their last event.
	sessions  []*session
	bytes     int
	listeners map[*Listener]struct{}
	evicted   []Eviction
}

// session finds or adds a session, and moves it to the end of f.sessions.
func (f *Feed) session(id string) *session {
	s := f.find(id)
	if s == nil {
		s = newSession(id)
	} else if s == f.sessions[len(f.sessions)-1] {
		return s
	}
	f.sessions = append(slices.DeleteFunc(f.sessions, func(other *session) bool { return other == s }), s)
	return s
}

func (f *Feed) find(id string) *session {
	for _, s := range slices.Backward(f.sessions) {
		if s.id == id {
			return s
		}
	}
	return nil
}

// publish logs an event of the latest session and hands it to every listener.
func (f *Feed) publish(s *session, event *api.Event) {
	s.log(event)
	if len(f.listeners) == 0 {
		return
	}
	encoded, err := json.Marshal(event)
	if err != nil {
		return
	}
	for listener := range f.listeners {
		listener.push(encoded)
	}
}

// enforceLimits brings the feed back within its limits after the latest session has changed.
func (f *Feed) enforceLimits(latest *session) {
	f.bytes += latest.bytes - latest.accounted
	for len(f.sessions) > 1 && (len(f.sessions) > MaxSessions || f.bytes > MaxBytes) {
		f.evict(0)
	}
	for f.bytes > MaxBytes && len(latest.events) > 0 {
		f.bytes -= latest.dropOldestEvent()
	}
	latest.accounted = latest.bytes
}

// evictFinished drops the oldest session past maxFinishedSessions whose runs can be read from their files again.
func (f *Feed) evictFinished() {
	finished := 0
	for i, s := range slices.Backward(f.sessions) {
		if s.isRereadable() {
			finished++
			if finished > maxFinishedSessions {
				f.evict(i)
				return
			}
		}
	}
}

func (f *Feed) evict(i int) {
	s := f.sessions[i]
	f.bytes -= s.accounted
	f.sessions = slices.Delete(f.sessions, i, i+1)
	if s.posted {
		f.evicted = append(f.evicted, Eviction{SessionID: s.id})
	}
}

// Eviction names posted runs that were dropped to make room.
type Eviction struct {
	// RunID is empty when the whole session went.
	SessionID, RunID string
}

// Evicted returns what was dropped since the last call, so that whoever keeps those runs can drop them too.
func (f *Feed) Evicted() []Eviction {
	f.mu.Lock()
	defer f.mu.Unlock()
	evicted := f.evicted
	f.evicted = nil
	return evicted
}

package hub

import (
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

// subscribers are the open subscriptions, with what each has still to be told.
type subscribers struct {
	mu  sync.Mutex
	all map[*Subscription]*pending
	// watchers counts the subscriptions to each id, whether or not such a run exists.
	watchers map[string]int
}

// pending is what has happened since a subscription last asked.
type pending struct {
	// changed are the ids of the listed runs whose rows have changed.
	changed map[string]struct{}
	// launched is the id of the run that was launched last.
	launched string
}

func (ss *subscribers) add(s *Subscription) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.all == nil {
		ss.all, ss.watchers = map[*Subscription]*pending{}, map[string]int{}
	}
	ss.all[s] = &pending{changed: map[string]struct{}{}}
	for _, id := range s.ids {
		ss.watchers[id]++
	}
}

func (ss *subscribers) remove(s *Subscription) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.all[s] == nil {
		return
	}
	delete(ss.all, s)
	for _, id := range s.ids {
		ss.watchers[id]--
		if ss.watchers[id] == 0 {
			delete(ss.watchers, id)
		}
	}
}

// any reports whether anybody is looking.
func (ss *subscribers) any() bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for s := range ss.all {
		if !s.inBackground {
			return true
		}
	}
	return false
}

// watches reports whether any subscription is to the run with an id.
func (ss *subscribers) watches(id string) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return ss.watchers[id] > 0
}

func (ss *subscribers) noteChange(entry *catalog.Entry) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for s, news := range ss.all {
		if entry.Listed() {
			news.changed[entry.ID()] = struct{}{}
		}
		s.signal()
	}
}

func (ss *subscribers) noteLaunch(id string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for s, news := range ss.all {
		news.launched = id
		s.signal()
	}
}

// take returns what a subscription has still to be told. If more than limit rows have changed, the rest are left for
// the next call.
func (ss *subscribers) take(s *Subscription, limit int) (changed []string, launched string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	news := ss.all[s]
	if news == nil {
		return nil, ""
	}
	for id := range news.changed {
		if len(changed) == limit {
			s.signal()
			break
		}
		changed = append(changed, id)
		delete(news.changed, id)
	}
	launched, news.launched = news.launched, ""
	return changed, launched
}

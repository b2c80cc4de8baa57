package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// countBatch is how many transcripts are read under one hold of a run's lock.
const countBatch = 64

// readCounted is read, with every transcript looked at first.
func (r *Run) readCounted(use func(m *model)) error {
	return r.read(func(m *model) {
		m.source.Recount()
		r.countAll(m)
		use(m)
	})
}

func (r *Run) countAll(m *model) {
	m.counting = true
	if m.fold(m.source.Count(m.source.Uncounted())) {
		m.updateFacts()
		r.hub.changed(r.entry)
	}
}

// queueCount has the tokens of a listed run counted in the background, once for each revision.
// A run that is being followed is counted by its follower.
func (r *Run) queueCount(row *api.Summary) {
	h := r.hub
	if row.Tokens != nil || !r.traits.Stored || r.queuedAt.Load() > row.Revision || !h.followers.started() || h.followers.has(r.entry) {
		return
	}
	select {
	case h.uncounted <- r:
		r.queuedAt.Store(row.Revision + 1)
	default:
	}
}

// countListed counts the queued runs one at a time, until done is closed.
func (h *Hub) countListed(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case r := <-h.uncounted:
			time.Sleep(countDelay)
			r.countInBatches(done)
			for len(h.uncounted) > 0 {
				(<-h.uncounted).countInBatches(done)
			}
			h.freeMemorySoon()
		}
	}
}

// countInBatches lets go of the run's lock between batches, so that no request waits long for it.
func (r *Run) countInBatches(done <-chan struct{}) {
	defer r.closeIfUnused()
	for more := true; more; {
		select {
		case <-done:
			return
		default:
		}
		more = false
		_ = r.with(func(m *model) { more = r.countBatch(m) })
	}
}

func (r *Run) countBatch(m *model) (more bool) {
	if !m.polled && !r.refresh(m, time.Now()) {
		return false
	}
	if m.source.Uncounted() > countBatch {
		m.fold(m.source.Count(countBatch))
		return true
	}
	r.countAll(m)
	// A row that has no total even now must not be queued again for the change that counting made.
	r.queuedAt.Store(r.keepRow(m).Revision + 1)
	return false
}

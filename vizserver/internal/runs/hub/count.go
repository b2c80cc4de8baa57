package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// readCounted is read, with every transcript looked at first.
func (r *Run) readCounted(use func(m *model)) error {
	return r.read(func(m *model) {
		if source, ok := m.source.(*files); ok {
			source.reader.Recount()
			r.countAll(m, source)
		}
		use(m)
	})
}

func (r *Run) countAll(m *model, source *files) {
	source.counting = true
	if source.apply(m, source.reader.Count(source.reader.Uncounted())) {
		m.problems = source.reader.Problems()
		m.invalidate()
		r.hub.mu.Lock()
		defer r.hub.mu.Unlock()
		r.hub.changed(r)
	}
}

// queueCount has the tokens of a listed run counted in the background, once.
func (r *Run) queueCount(row *api.Summary) {
	h := r.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if row.Tokens == nil && r.fromFiles && !r.queued && r.wake == nil {
		select {
		case h.uncounted <- r:
			r.queued = true
		default:
		}
	}
}

// countListed counts one run at a time, a batch at a time, so that requests are never long behind it.
func (h *Hub) countListed() {
	for {
		select {
		case <-h.done:
			return
		case r := <-h.uncounted:
			time.Sleep(countDelay)
			for r.countQuietly(); len(h.uncounted) > 0; {
				(<-h.uncounted).countQuietly()
			}
			h.shrink()
		}
	}
}

func (r *Run) countQuietly() {
	defer r.closeIfUnused()
	for more := true; more && !r.hub.stopped(); {
		more = false
		_ = r.with(func(m *model) {
			source, ok := m.source.(*files)
			if !ok || !m.refreshed && !r.refresh(m, time.Now()) {
				return
			}
			if more = source.reader.Uncounted() > countBatch; more {
				if source.apply(m, source.reader.Count(countBatch)) {
					m.invalidate()
				}
				return
			}
			r.countAll(m, source)
			r.keepRow(m)
		})
	}
}

func (h *Hub) stopped() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

package hub

import (
	"context"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// countBatch is how many transcripts are read under one hold of a run's lock.
const countBatch = 64

// readCounted is read, with every transcript looked at and the run retraced first.
func (r *Run) readCounted(use func(m *model)) error {
	count := func(m *model) bool {
		m.source.Recount()
		// The script runs while the transcripts are read.
		r.startRetrace(m)
		r.countAll(m)
		return true
	}
	return r.readRetraced(fullPatience, count, use)
}

func (r *Run) countAll(m *model) {
	m.counting = true
	r.count(m, m.source.Uncounted())
}

// count reads up to limit transcripts. Subscribers are told once the last has been read, if any batch had news.
func (r *Run) count(m *model, limit int) {
	changed := m.fold(m.source.Count(limit))
	m.countUntold = m.countUntold || changed
	if m.countUntold && m.source.Uncounted() == 0 {
		m.countUntold = false
		m.updateFacts()
		r.hub.changed(r.entry)
	}
}

// queueCount has a listed run's tokens counted and its script retraced in the background, once for each revision.
// A run that is being followed is counted by its follower, which may be gone before a retrace is done.
func (r *Run) queueCount(row *api.Summary) {
	h := r.hub
	needsCount := row.Tokens == nil && !h.followers.has(r.entry)
	needsTrace := row.Provisional && row.Status != run.Running
	if !needsCount && !needsTrace || !r.traits.Stored || r.queuedAt.Load() > row.Revision || !h.followers.started() {
		return
	}
	select {
	case h.uncounted <- r:
		r.queuedAt.Store(row.Revision + 1)
	default:
	}
}

// countListed counts the queued runs one at a time, until ctx ends.
func (h *Hub) countListed(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case r := <-h.uncounted:
			time.Sleep(countDelay)
			r.countInBatches(ctx)
			for len(h.uncounted) > 0 {
				(<-h.uncounted).countInBatches(ctx)
			}
			h.freeMemorySoon()
		}
	}
}

// countInBatches lets go of the run's lock between batches, so that no request waits long for it.
func (r *Run) countInBatches(ctx context.Context) {
	defer r.keepOpen()()
	for more := true; more; {
		if ctx.Err() != nil {
			return
		}
		more = false
		_ = r.with(func(m *model) { more = r.countBatch(m) })
	}
	needsTrace := false
	_ = r.with(func(m *model) { needsTrace = m.polled && view.RowNeedsTrace(m.input()) })
	if needsTrace {
		r.awaitTrace(ctx, r.openAndCatchUp())
	}
	_ = r.with(func(m *model) {
		if m.polled && !r.entry.State().Removed {
			// A row that has no total even now must not be queued again for the change that counting made.
			r.queuedAt.Store(r.keepRow(m).Revision + 1)
		}
	})
}

func (r *Run) countBatch(m *model) (more bool) {
	if !m.polled && !r.refresh(m, time.Now()) {
		return false
	}
	if m.source.Uncounted() > countBatch {
		r.count(m, countBatch)
		return true
	}
	r.countAll(m)
	return false
}

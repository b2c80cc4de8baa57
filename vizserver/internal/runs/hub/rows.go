package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// readRow reads the run and returns its row, or nil if it is gone. since is as for source.Source.Poll.
func (r *Run) readRow(since time.Time) *api.Summary {
	return r.row(func(m *model) bool { return r.refresh(m, since) })
}

// knownRow returns the run's row as far as its follower has read. It reads only a run that nobody follows.
func (r *Run) knownRow() *api.Summary {
	if state := r.entry.State(); state.Row != nil && state.Row.Revision == state.Revision {
		return state.Row
	}
	return r.row(func(m *model) bool { return m.polled && r.hub.followers.has(r.entry) || r.refresh(m, time.Time{}) })
}

// row returns the run's row once update has reported that the run exists.
func (r *Run) row(update func(m *model) (exists bool)) (row *api.Summary) {
	err := r.with(func(m *model) {
		if update(m) {
			row = r.keepRow(m)
		}
	})
	r.closeIfUnused()
	if err != nil {
		return &api.Summary{ID: r.ID(), Outcome: run.Error, Cause: err.Error(), Counts: api.Counts{}}
	}
	return row
}

// keepRow stores the run's row in the catalog. The caller holds r.mu.
func (r *Run) keepRow(m *model) *api.Summary {
	revision := r.entry.State().Revision
	r.updatePrices(m)
	row := m.summary()
	row.Revision = revision
	return r.entry.KeepRow(row)
}

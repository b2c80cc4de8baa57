package hub

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// mostRecent is how many runs stay open with nobody following them.
const mostRecent = 3

// Run is the handle of one run. A closed one keeps only its row, so that memory does not grow with the runs opened.
type Run struct {
	hub       *Hub
	id        string
	fromFiles bool
	// postedBy is the session of a posted run.
	postedBy string

	// These are guarded by hub.mu.
	listed   bool
	removed  bool
	sighting claudecode.Sighting
	// revision is that of the last change, and row is good while it has the same.
	revision int64
	row      *api.Summary
	// sessionProject stands in for the row's project until there is a row.
	sessionProject string
	live           bool
	// vouchedAt is the last sign of life from a run that no living process vouches for, and zero for any other.
	vouchedAt time.Time
	// announced tells that pages know of the current launch.
	announced bool
	hookedAt  time.Time
	queued    bool
	// wake is nil unless the run is being followed.
	wake chan time.Time

	mu sync.Mutex
	// model is nil while the run is closed.
	model *model
	// launcher outlives the model, as no file tells it again.
	launcher *claudecode.Client
}

// ID returns the run's id.
func (r *Run) ID() string { return r.id }

// with opens the run and calls use under its lock. A panic in one run must not take the others with it.
func (r *Run) with(use func(m *model)) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			r.hub.Log.Error("reading a run panicked", "run", r.id, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("run %s could not be read: %v", r.id, cause)
			if r.fromFiles {
				r.model = nil
			}
		}
	}()
	if r.model == nil {
		r.model = newModel(r.id, newFiles(r.hub, r.id, r.launcher))
	}
	use(r.model)
	return nil
}

// read brings the run up to date and calls use, keeping it open for a while as it is likely to be asked for again.
func (r *Run) read(use func(m *model)) error {
	exists := false
	err := r.with(func(m *model) {
		if exists = r.refresh(m, time.Now()); exists {
			use(m)
		}
	})
	r.keepOpen()
	if err == nil && !exists {
		return fmt.Errorf("run %q: %w", r.id, ErrNotFound)
	}
	return err
}

// refresh reads what has changed, tells the hub, and reports whether the run is still there.
func (r *Run) refresh(m *model, since time.Time) bool {
	h := r.hub
	if source, ok := m.source.(*files); ok {
		h.mu.Lock()
		sessions := r.sighting.Sessions
		h.mu.Unlock()
		source.include(sessions)
	}
	first := !m.refreshed
	changed, exists := m.refresh(since)
	h.mu.Lock()
	defer h.mu.Unlock()
	if !exists {
		if !r.justHooked() {
			h.remove(r)
		}
		return false
	}
	live := r.listed && m.run.Status() == run.Running
	// Opening a run that is as it was is no change.
	if changed && (!first || live || r.live) {
		h.changed(r)
	}
	if source, ok := m.source.(*files); ok && !source.reader.Unprovable() {
		r.vouchedAt = time.Time{}
	} else if changed {
		r.vouchedAt = time.Now()
	}
	r.setLive(live, m.run.StartedAt)
	return !r.removed
}

// justHooked is true while a launch's hook may still be on its way to the reader. The caller holds hub.mu.
func (r *Run) justHooked() bool { return time.Since(r.hookedAt) < time.Second }

// setLive notes whether the run is running, and announces a launch. The caller holds hub.mu.
func (r *Run) setLive(live bool, startedAt run.Millis) {
	h := r.hub
	switch {
	case live && !r.announced:
		r.announced = true
		if r.row != nil || !r.fromFiles || startedAt >= run.MillisOf(h.startedAt) {
			h.show(r.id)
		}
	case !live && r.live && r.fromFiles:
		r.announced = false
	}
	if r.live = live && !r.removed; r.live && r.fromFiles && r.wake == nil {
		r.follow()
	}
}

func (r *Run) keepOpen() {
	h := r.hub
	h.mu.Lock()
	h.recent = append(slices.DeleteFunc(h.recent, func(other *Run) bool { return other == r }), r)
	var oldest *Run
	if len(h.recent) > mostRecent {
		oldest = h.recent[0]
		h.recent = slices.Delete(h.recent, 0, 1)
	}
	h.mu.Unlock()
	if oldest != nil {
		oldest.closeIfUnused()
	}
}

func (r *Run) closeIfUnused() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	if r.fromFiles && r.wake == nil && !slices.Contains(r.hub.recent, r) {
		r.model = nil
	}
}

// summary returns the run's row, or nil if it is gone. Clients read at the given time or later are good enough.
// With a zero time, what a follower has read is.
func (r *Run) summary(since time.Time) *api.Summary {
	h := r.hub
	h.mu.Lock()
	row, followed := r.row, r.wake != nil
	current := row != nil && row.Revision == r.revision && (since.IsZero() || !r.live || !r.fromFiles)
	h.mu.Unlock()
	if current {
		return row
	}
	row = nil
	err := r.with(func(m *model) {
		if followed && since.IsZero() && m.refreshed || r.refresh(m, since) {
			row = r.keepRow(m)
		}
	})
	r.closeIfUnused()
	if err != nil {
		return &api.Summary{ID: r.id, Outcome: run.Error, Cause: err.Error(), Counts: api.Counts{}}
	}
	return row
}

func (r *Run) lastRevision() int64 {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	return r.revision
}

func (r *Run) keepRow(m *model) *api.Summary {
	h, revision := r.hub, r.lastRevision()
	row := m.summary()
	row.Revision = revision
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.row != nil && row.Tokens == nil && r.row.Status != run.Running && r.row.EndedAt == row.EndedAt {
		// A run that was closed and opened again has not lost its total.
		row.Tokens = r.row.Tokens
	}
	r.row = &row
	return r.row
}

// view returns the run as far as it has been read. The caller must not change it.
func (r *Run) view(m *model) *api.Run {
	if m.shown == nil {
		m.build(r.lastRevision())
	}
	return m.shown
}

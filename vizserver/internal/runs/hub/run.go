package hub

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Run is the handle of one run. It is safe for concurrent use.
type Run struct {
	hub    *Hub
	entry  *catalog.Entry
	traits source.Traits
	// handleHook passes a hook to the source. It is nil for a source that hooks say nothing about.
	handleHook func(*claudecode.Hook)
	// lastActivity is when a run last changed that no living process is known to be running. It is zero for any other.
	lastActivity atomic.Int64
	// queuedAt is one more than the revision at which the run was queued for counting, and so zero before the first time.
	queuedAt atomic.Int64

	mu     sync.Mutex
	source source.Source
	// model is nil while the run is closed.
	model *model
	// keptOpen counts those who need the model to last while they do not hold the lock.
	keptOpen int
	// launchShown tells that pages have been told of the current launch.
	launchShown bool
	// launchTask is the task that a hook named for that launch, if one has. Each resume is a new task.
	launchTask string
}

func newRun(h *Hub, entry *catalog.Entry, from source.Source) *Run {
	return &Run{hub: h, entry: entry, source: from, traits: from.Traits()}
}

// ID returns the run's id.
func (r *Run) ID() string { return r.entry.ID() }

// with opens the run and calls use under its lock.
func (r *Run) with(use func(m *model)) error {
	return r.locked(func() {
		if r.model == nil {
			r.model = newModel(r.ID(), r.source, &r.hub.Options)
		}
		use(r.model)
	})
}

// withOpen calls use under the run's lock, unless the model has been closed.
func (r *Run) withOpen(m *model, use func()) {
	_ = r.locked(func() {
		if r.model == m {
			use()
		}
	})
}

// locked calls use under the run's lock. A panic in one run must not take the others with it.
func (r *Run) locked(use func()) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			r.hub.Log.Error("reading a run panicked", "run", r.ID(), "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("run %s could not be read: %v", r.ID(), cause)
			r.close()
		}
	}()
	use()
	return nil
}

// keepOpen keeps the run from being closed until the function that it returns is called.
func (r *Run) keepOpen() (release func()) {
	_ = r.locked(func() { r.keptOpen++ })
	return func() {
		_ = r.locked(func() { r.keptOpen-- })
		r.closeIfUnused()
	}
}

// read brings the run up to date and calls use. The run stays open for a while, as it is likely to be asked for again.
func (r *Run) read(use func(m *model)) error {
	exists := false
	err := r.with(func(m *model) {
		exists = r.refresh(m, time.Now())
		if exists {
			use(m)
		}
	})
	if oldest := r.hub.runs.markRecent(r); oldest != nil {
		oldest.closeIfUnused()
	}
	if err == nil && !exists {
		return fmt.Errorf("run %q: %w", r.ID(), api.ErrNotFound)
	}
	return err
}

// refresh reads what has changed, tells subscribers, and reports whether the run is still there.
func (r *Run) refresh(m *model, since time.Time) (exists bool) {
	justOpened := !m.polled
	r.entry.BeginRead()
	changed, exists := m.refresh(since)
	if !exists {
		r.hub.remove(r.entry)
		return false
	}
	if m.retrace.wanted {
		r.startRetrace(m)
	}
	// Opening a run that has ended is no change.
	if changed && (!justOpened || r.isLive(m) || r.entry.State().Live) {
		r.hub.changed(r.entry)
	}
	r.noteLiveness(m, changed)
	return !r.entry.State().Removed
}

func (r *Run) isLive(m *model) bool { return r.entry.Listed() && m.run.Status() == run.Running }

// noteLiveness tells the catalog whether the run is running, tells pages of a launch, and has a live run followed.
func (r *Run) noteLiveness(m *model, changed bool) {
	if r.traits.Stored && m.facts.UnseenSince == 0 {
		r.lastActivity.Store(0)
	} else if changed {
		r.lastActivity.Store(time.Now().UnixNano())
	}
	h, live, before := r.hub, r.isLive(m), r.entry.State()
	r.entry.SetLive(live)
	switch {
	case live && !r.launchShown:
		r.launchShown = true
		// A run that was already running when the hub first saw it is no launch.
		if before.Row != nil || !r.traits.Stored || !m.run.StartedAt.Time().Before(h.createdAt.Truncate(time.Millisecond)) {
			h.subscribers.noteLaunch(r.ID())
		}
	case !live && before.Live && r.traits.Stored:
		r.launchShown, r.launchTask = false, ""
	}
	if live && r.traits.Stored {
		h.followers.ensure(r)
	}
}

// isActiveSince reports whether the run is live and, if it may have been abandoned, has changed since a time.
func (r *Run) isActiveSince(since time.Time) bool {
	last := r.lastActivity.Load()
	return r.entry.State().Live && (last == 0 || time.Unix(0, last).After(since))
}

func (r *Run) closeIfUnused() {
	isUnused := func() bool { return r.keptOpen == 0 && !r.hub.followers.has(r.entry) && !r.hub.runs.isRecent(r) }
	_ = r.locked(func() {
		// What the trace says of the run would otherwise be lost, and its row would be provisional once more.
		if m := r.model; m != nil && m.retrace.trace != nil && isUnused() && r.refresh(m, time.Time{}) {
			r.keepRow(m)
		}
		if isUnused() {
			r.close()
		}
	})
}

// close frees a run that can be read again. The caller holds r.mu.
func (r *Run) close() {
	if !r.traits.Stored {
		return
	}
	if r.model != nil {
		r.model.retrace.close()
	}
	r.model = nil
	r.source.Close()
}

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

func (r *Run) keepRow(m *model) *api.Summary {
	revision := r.entry.State().Revision
	row := m.summary()
	row.Revision = revision
	return r.entry.KeepRow(row)
}

// view returns the run as far as it has been read. The caller must not change it.
func (r *Run) view(m *model) *api.Run {
	if !m.retrace.wanted {
		r.startRetrace(m)
	}
	return m.view(r.entry.State().Revision)
}

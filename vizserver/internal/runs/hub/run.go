package hub

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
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
		r.updatePrices(r.model)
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
	r.hub.Prices()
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

// closeIfUnused closes the run unless it is followed, kept open or recent. The caller does not hold r.mu.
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

// view returns the run as far as it has been read. The caller must not change it.
func (r *Run) view(m *model) *api.Run {
	if !m.retrace.wanted {
		r.startRetrace(m)
	}
	r.wantForecast(m)
	return m.view(r.entry.State().Revision)
}

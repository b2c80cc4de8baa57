package hub

import (
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

// followers has one goroutine for each run that is live or on some page. It starts none before start or after stop.
type followers struct {
	mu sync.Mutex
	// done is nil until start, and closed by stop.
	done    chan struct{}
	stopped bool
	byEntry map[*catalog.Entry]*follower
	running sync.WaitGroup
}

func (fs *followers) start() (done <-chan struct{}) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.done, fs.byEntry = make(chan struct{}), map[*catalog.Entry]*follower{}
	return fs.done
}

// stop returns once every follower has.
func (fs *followers) stop() {
	fs.mu.Lock()
	fs.stopped = true
	close(fs.done)
	fs.mu.Unlock()
	fs.running.Wait()
}

func (fs *followers) started() bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.done != nil
}

func (fs *followers) has(entry *catalog.Entry) bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.byEntry[entry] != nil
}

// runs returns the runs that are being followed.
func (fs *followers) runs() (runs []*Run) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.byEntry {
		runs = append(runs, f.run)
	}
	return runs
}

// ensure starts a follower for a run that has none.
func (fs *followers) ensure(r *Run) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.byEntry[r.entry] == nil {
		fs.add(r)
	}
}

// wake has a run read at once, by its follower or by a new one.
func (fs *followers) wake(r *Run) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byEntry[r.entry]
	if f == nil {
		fs.add(r)
		return
	}
	select {
	case f.wake <- time.Now():
	default:
	}
}

// add starts a follower. The caller holds fs.mu.
func (fs *followers) add(r *Run) {
	if fs.done == nil || fs.stopped || r.entry.State().Removed {
		return
	}
	now, done := time.Now(), fs.done
	f := &follower{run: r, wake: make(chan time.Time, 1), startedAt: now, tickedAt: now}
	fs.byEntry[r.entry] = f
	fs.running.Go(func() { f.loop(done) })
}

// retire ends a follower unless it is still needed, and reports whether it did. It asks under the lock, so that
// whoever has just found the run followed cannot be left with a follower that is on its way out.
func (fs *followers) retire(f *follower, isNeeded func() bool) bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if isNeeded() {
		return false
	}
	delete(fs.byEntry, f.run.entry)
	return true
}

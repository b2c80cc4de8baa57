// Package watch wakes goroutines when files change. It only makes them prompt, and they must poll as well: the system
// has no events to give on a network folder or past the inotify limit, and can lose some.
package watch

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watcher shares the system's watches among any number of channels.
// The zero value is ready to use, and takes nothing from the system until it has a path to watch.
type Watcher struct {
	// Backdate is taken off the time that is sent when a watched path itself changes, as opposed to a file in a watched
	// folder. Set it before the first call of Set.
	Backdate time.Duration

	// setMu is held for all calls to the system. On Windows such a call waits until pending events have been read, so
	// the goroutine that reads them must never take this lock, nor make such a call.
	setMu    sync.Mutex
	system   system
	failedAt time.Time
	closed   bool
	pathsOf  map[chan<- time.Time][]string
	readers  sync.WaitGroup

	// mu guards what the reader of events needs. It is never held during a call to the system.
	mu       sync.Mutex
	channels map[string][]chan<- time.Time
	// active has the paths that the system watches. One whose file was removed or renamed is false until it is added again.
	active map[string]bool
}

// system is the part of [fsnotify.Watcher] that a Watcher calls.
type system interface {
	Add(path string) error
	Remove(path string) error
	Close() error
}

// Set replaces the files and folders whose changes send the time on wake. No paths ends the watching for that channel.
// A path that does not exist yet, or was removed, is tried again at the next call. Sends never block, so give the
// channel a buffer of one.
func (w *Watcher) Set(wake chan<- time.Time, paths []string) {
	w.setMu.Lock()
	defer w.setMu.Unlock()
	if w.closed || w.system == nil && (len(paths) == 0 || !w.open()) {
		return
	}
	before := w.pathsOf[wake]
	for _, path := range before {
		if !slices.Contains(paths, path) && w.unsubscribe(wake, path) {
			_ = w.system.Remove(path) // fails only if the watch has gone with its file
		}
	}
	for _, path := range paths {
		w.subscribe(wake, path)
	}
	if len(paths) == 0 {
		delete(w.pathsOf, wake)
	} else if !slices.Equal(paths, before) {
		w.pathsOf[wake] = slices.Clone(paths)
	}
}

// Close ends all watching, and waits for the watcher's goroutines.
func (w *Watcher) Close() {
	w.setMu.Lock()
	defer w.setMu.Unlock()
	if w.system != nil && !w.closed {
		_ = w.system.Close()
		w.readers.Wait()
	}
	w.closed = true
}

func (w *Watcher) open() bool {
	const retryAfter = time.Minute
	if time.Since(w.failedAt) < retryAfter {
		return false
	}
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		w.failedAt = time.Now()
		return false
	}
	w.start(notifier, notifier.Events)
	// Errors tell of lost events, which polling makes up for. They must still be read, or fsnotify would block.
	w.readers.Go(func() {
		for range notifier.Errors {
		}
	})
	return true
}

func (w *Watcher) start(s system, events <-chan fsnotify.Event) {
	w.system, w.pathsOf = s, map[chan<- time.Time][]string{}
	w.channels, w.active = map[string][]chan<- time.Time{}, map[string]bool{}
	w.readers.Go(func() {
		for event := range events {
			w.deliver(event)
		}
	})
}

func (w *Watcher) subscribe(wake chan<- time.Time, path string) {
	w.mu.Lock()
	if !slices.Contains(w.channels[path], wake) {
		w.channels[path] = append(w.channels[path], wake)
	}
	active, addedBefore := w.active[path]
	// This is set ahead of Add, so that a removal which is reported during Add is not overwritten.
	w.active[path] = true
	w.mu.Unlock()
	if active {
		return
	}
	if addedBefore {
		_ = w.system.Remove(path) // the old watch may have followed a renamed file
	}
	if w.system.Add(path) != nil {
		w.mu.Lock()
		delete(w.active, path)
		w.mu.Unlock()
	}
}

// unsubscribe reports whether the system has a watch on the path that no channel needs any more.
func (w *Watcher) unsubscribe(wake chan<- time.Time, path string) (unneeded bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.channels[path] = slices.DeleteFunc(w.channels[path], func(other chan<- time.Time) bool { return other == wake })
	if len(w.channels[path]) > 0 {
		return false
	}
	_, added := w.active[path]
	delete(w.channels, path)
	delete(w.active, path)
	return added
}

func (w *Watcher) deliver(event fsnotify.Event) {
	at := time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.active[event.Name] {
		at = at.Add(-w.Backdate)
		w.active[event.Name] = !event.Has(fsnotify.Remove | fsnotify.Rename)
	}
	for _, wake := range slices.Concat(w.channels[event.Name], w.channels[filepath.Dir(event.Name)]) {
		select {
		case wake <- at:
		default:
		}
	}
}

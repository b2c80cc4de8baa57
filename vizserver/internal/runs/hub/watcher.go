package hub

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watcher wakes followers when their files change. It only makes them prompt: where the system has no events to give,
// as on a network folder or past the inotify limit, their polling finds the same changes.
type watcher struct {
	mu         sync.Mutex
	events     *fsnotify.Watcher
	failedAt   time.Time
	byPath     map[string][]*follower
	byFollower map[*follower][]string
	forwarding sync.WaitGroup
}

// watch sets the paths that wake a follower. One that does not exist yet is tried again at the next call.
func (w *watcher) watch(f *follower, paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events == nil && (len(paths) == 0 || !w.open()) {
		return
	}
	for _, path := range slices.Clone(w.byFollower[f]) {
		if !slices.Contains(paths, path) {
			w.drop(f, path)
		}
	}
	for _, path := range paths {
		if !slices.Contains(w.byFollower[f], path) && (len(w.byPath[path]) > 0 || w.events.Add(path) == nil) {
			w.byPath[path], w.byFollower[f] = append(w.byPath[path], f), append(w.byFollower[f], path)
		}
	}
}

func (w *watcher) open() bool {
	const retryAfter = time.Minute
	if time.Since(w.failedAt) < retryAfter {
		return false
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		w.failedAt = time.Now()
		return false
	}
	w.events, w.byPath, w.byFollower = events, map[string][]*follower{}, map[*follower][]string{}
	w.forwarding.Go(func() {
		for event := range events.Events {
			w.wake(event)
		}
	})
	// Polling makes up for lost events. Errors are drained apart, as fsnotify can send one while Add waits for it.
	w.forwarding.Go(func() {
		for range events.Errors {
		}
	})
	return true
}

func (w *watcher) drop(f *follower, path string) {
	if w.byFollower[f] = slices.DeleteFunc(w.byFollower[f], func(p string) bool { return p == path }); len(w.byFollower[f]) == 0 {
		delete(w.byFollower, f)
	}
	if w.byPath[path] = slices.DeleteFunc(w.byPath[path], func(other *follower) bool { return other == f }); len(w.byPath[path]) == 0 {
		delete(w.byPath, path)
		_ = w.events.Remove(path)
	}
}

func (w *watcher) wake(event fsnotify.Event) {
	since := time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.byPath[event.Name]) > 0 {
		// A journal's row says nothing of the clients, so all live runs can share one reading of those.
		since = since.Add(-briskPause)
	}
	for _, f := range slices.Concat(w.byPath[event.Name], w.byPath[filepath.Dir(event.Name)]) {
		if event.Has(fsnotify.Remove | fsnotify.Rename) {
			w.drop(f, event.Name)
		}
		select {
		case f.wake <- since:
		default:
		}
	}
}

func (w *watcher) close() {
	w.mu.Lock()
	events := w.events
	w.mu.Unlock()
	if events != nil {
		_ = events.Close()
		w.forwarding.Wait()
	}
}

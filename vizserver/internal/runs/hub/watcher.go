package hub

import (
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/runs/watch"
)

// watcher wakes followers when their files change.
type watcher struct {
	once  sync.Once
	files watch.Watcher
}

func (w *watcher) watch(f *follower, paths []string) {
	// A journal's row says nothing of the clients, so all live runs can share one reading of those.
	w.once.Do(func() { w.files.Backdate = briskPause })
	w.files.Set(f.wake, paths)
}

func (w *watcher) close() { w.files.Close() }

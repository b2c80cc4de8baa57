// Package hub knows every run: it finds them, opens them on demand, follows the live ones and tells subscribers.
//
// Locks are taken in this order: Hub.postMu or Hub.scanMu, then one Run.mu, then Hub.mu.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Last names the newest run.
const Last = "last"

// The errors of looking something up.
var (
	ErrNotFound  = errors.New("not found")
	ErrAmbiguous = errors.New("ambiguous")
)

// Options set up a Hub.
type Options struct {
	// Config is the Claude config folder. Hooks can add more.
	Config string
	Graphs *graphs.Chooser
	Log    *slog.Logger
	// Annotate, if set, is called for each Claude Code run that is opened.
	Annotate func(runID string) Annotations
}

// Hub is safe for concurrent use. Until Start it reads only when asked, which is all that a one-shot command needs.
type Hub struct {
	Options
	// Feed has the events of posted and live runs.
	Feed feed.Feed

	clients   claudecode.Clients
	watcher   watcher
	roots     sync.Map
	workers   sync.WaitGroup
	postMu    sync.Mutex
	shrinking atomic.Bool

	scanMu    sync.Mutex
	scannedAt time.Time
	scanCost  time.Duration

	mu sync.Mutex
	// done is nil until Start.
	done        <-chan struct{}
	startedAt   time.Time
	configs     []string
	scanned     bool
	runs        map[string]*Run
	subscribers map[*Subscription]struct{}
	// watchers counts the subscriptions to each id, whether or not such a run exists.
	watchers map[string]int
	// recent are the runs that stay open though nobody follows them, the oldest first.
	recent   []*Run
	previews []*Run
	// uncounted are the listed runs whose tokens are still to be counted.
	uncounted chan *Run
	revision  int64
}

// New returns a hub that has read nothing yet.
func New(options Options) *Hub {
	return &Hub{
		Options: options, configs: []string{claudecode.CanonicalConfig(options.Config)},
		runs: map[string]*Run{}, subscribers: map[*Subscription]struct{}{}, watchers: map[string]int{},
	}
}

// Start has the hub find and follow runs in the background, until the function that it returns is called.
func (h *Hub) Start() (stop func()) {
	const mostUncounted = 4096
	ctx, cancel := context.WithCancel(context.Background())
	h.mu.Lock()
	h.done, h.startedAt, h.uncounted = ctx.Done(), time.Now(), make(chan *Run, mostUncounted)
	h.mu.Unlock()
	h.workers.Go(h.discover)
	h.workers.Go(h.countListed)
	return func() {
		h.mu.Lock()
		cancel()
		h.mu.Unlock()
		h.workers.Wait()
		h.watcher.close()
	}
}

// Find returns the run with an id, with a unique start of one, or the newest for Last.
func (h *Hub) Find(name string) (*Run, error) {
	if name == Last {
		return h.newest()
	}
	h.mu.Lock()
	known, scanned := h.runs[name], h.scanned
	h.mu.Unlock()
	if known != nil && (scanned || !known.fromFiles) {
		return known, nil
	}
	h.scan(lookupPatience)
	h.mu.Lock()
	defer h.mu.Unlock()
	if exact := h.runs[name]; exact != nil {
		return exact, nil
	}
	var ids []string
	for id := range h.runs {
		if name != "" && (strings.HasPrefix(id, name) || strings.HasPrefix(id, "wf_"+name)) {
			ids = append(ids, id)
		}
	}
	switch slices.Sort(ids); len(ids) {
	case 0:
		return nil, fmt.Errorf("run %q: %w", name, ErrNotFound)
	case 1:
		return h.runs[ids[0]], nil
	default:
		return nil, fmt.Errorf("run %q is %w: %d runs start so, such as %s and %s", name, ErrAmbiguous, len(ids), ids[0], ids[1])
	}
}

// Busy reports whether any run is live or any page is open.
// A run that may have been abandoned, such as a posted one, counts only if it has changed since the given time.
func (h *Hub) Busy(since time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.runs {
		if r.live && (r.vouchedAt.IsZero() || r.vouchedAt.After(since)) {
			return true
		}
	}
	return len(h.subscribers) > 0
}

// Watched reports whether any page is open.
func (h *Hub) Watched() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.subscribers) > 0
}

// projectOf returns the repository root of a working folder.
func (h *Hub) projectOf(cwd string) string {
	if cwd == "" {
		return ""
	}
	root, ok := h.roots.Load(cwd)
	if !ok {
		root = project.Root(cwd)
		h.roots.Store(cwd, root)
	}
	return root.(string)
}

// entry finds or makes the run with an id. The caller holds h.mu.
func (h *Hub) entry(id string, fromFiles bool) *Run {
	r := h.runs[id]
	if r == nil {
		r = &Run{hub: h, id: id, fromFiles: fromFiles, listed: true}
		h.runs[id] = r
	}
	return r
}

// remove forgets a run. The caller holds h.mu.
func (h *Hub) remove(r *Run) {
	if h.runs[r.id] == r {
		delete(h.runs, r.id)
		r.removed, r.live = true, false
		h.changed(r)
	}
}

// changed tells subscribers that a run is no longer what they saw. The caller holds h.mu.
func (h *Hub) changed(r *Run) {
	h.revision++
	r.revision = h.revision
	for subscriber := range h.subscribers {
		subscriber.note(r)
	}
}

// show tells open pages of a launch. The caller holds h.mu.
func (h *Hub) show(id string) {
	for subscriber := range h.subscribers {
		subscriber.launched = id
		subscriber.signal()
	}
}

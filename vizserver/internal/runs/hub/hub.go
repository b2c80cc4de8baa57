// Package hub opens runs on demand, follows the live ones and tells subscribers what has changed.
//
// The catalog says which runs there are. A Run pairs one of its entries with a source, and while it is open has a
// model: the fold of the source's events, with the graph and the view worked out from it.
//
// Locks are taken in this order: Hub.postMu, the lock of one Run, that of the followers or the registry, and last
// those of the subscribers, the catalog, the feed and the watcher. Nobody holds the locks of two runs.
package hub

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/pricefile"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/runs/watch"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Last names the newest run.
const Last = "last"

// Options set up a Hub.
type Options struct {
	// Config is Claude Code's config folder. Hooks can add more.
	Config string
	// StateDir, if set, is where other config folders are remembered, and where the user's own prices are.
	StateDir string
	Graphs   *graphs.Chooser
	Log      *slog.Logger
	// OpenControls, if set, gives the control log of each stored run that is opened.
	OpenControls func(runID string) ControlLog
}

// Hub is safe for concurrent use. Until Start it reads only when asked, which is all that a one-shot command needs.
type Hub struct {
	Options
	Catalog *catalog.Catalog
	// Feed has the events of posted and live runs.
	Feed feed.Feed

	runs        registry
	subscribers subscribers
	followers   followers
	watcher     watch.Watcher
	// uncounted are the listed runs whose tokens are still to be counted.
	uncounted chan *Run
	// lackingPast are the running runs whose past runs are still to be looked up.
	lackingPast chan *Run
	freeing     atomic.Bool
	createdAt   time.Time
	priceFile   *pricefile.File
	// prices is what priceFile last gave.
	prices atomic.Pointer[price.Table]

	// postMu guards the runs that come by request. It also puts posted events in one order for their runs and the feed.
	postMu sync.Mutex
	posted map[postedKey]postedRun
	// previews are in the order in which they were made.
	previews []*Run
}

// New returns a hub that has read nothing yet.
func New(options Options) *Hub {
	const mostUncounted = 4096
	h := &Hub{Options: options, uncounted: make(chan *Run, mostUncounted), createdAt: time.Now(), posted: map[postedKey]postedRun{}}
	h.lackingPast = make(chan *Run, mostUncounted)
	h.priceFile = pricefile.Open(options.StateDir)
	h.prices.Store(h.priceFile.Table())
	// A journal's row says nothing of the clients, so all live runs can share one reading of those.
	h.watcher.Backdate = briskPause
	h.Catalog = catalog.New(catalog.Options{
		ConfigDir: options.Config, StateDir: options.StateDir,
		ReadRow: func(entry *catalog.Entry, since time.Time) *api.Summary { return h.runOf(entry).readRow(since) },
		Listed:  func(entry *catalog.Entry, row *api.Summary) { h.runOf(entry).queueCount(row) },
		Scanned: h.handleScan, Retrace: h.retraceForList,
	})
	return h
}

// Start has the hub find and follow runs in the background, until the function that it returns is called.
func (h *Hub) Start() (stop func()) {
	done := h.followers.start()
	var workers sync.WaitGroup
	workers.Go(func() { h.Catalog.Discover(done) })
	ctx, cancel := context.WithCancel(context.Background())
	workers.Go(func() { h.countListed(ctx) })
	workers.Go(func() { h.findPastRuns(ctx) })
	return func() {
		cancel()
		h.followers.stop()
		workers.Wait()
		h.watcher.Close()
	}
}

// ServeAllConfigDirs has the hub list the runs of every config folder that a server of its state folder has known,
// and has later servers list those of its own.
func (h *Hub) ServeAllConfigDirs() {
	h.remember(h.Config)
	h.Catalog.IncludeRemembered()
}

func (h *Hub) remember(configDir string) {
	if h.StateDir == "" {
		return
	}
	if err := catalog.RememberConfigDir(h.StateDir, configDir); err != nil {
		h.Log.Warn("the config folder will be forgotten at a restart", "folder", configDir, "error", err)
	}
}

// Find returns the run with an id, with a unique start of one, or the newest for Last.
func (h *Hub) Find(name string) (*Run, error) {
	if name == Last {
		if newest := h.NewestIn(""); newest != nil {
			return newest, nil
		}
		return nil, fmt.Errorf("last run: %w", api.ErrNotFound)
	}
	entry, err := h.Catalog.Find(name)
	if err != nil {
		return nil, err
	}
	return h.runOf(entry), nil
}

// NewestIn returns the run of a project that started last, or nil. With no project it looks at all runs.
func (h *Hub) NewestIn(project string) *Run {
	if entry := h.Catalog.Newest("", project); entry != nil {
		return h.runOf(entry)
	}
	return nil
}

// Busy reports whether any run is live or any page is open.
// A run that may have been abandoned, such as a posted one, counts only if it has changed since the given time.
func (h *Hub) Busy(since time.Time) bool {
	return h.Watched() || slices.ContainsFunc(h.runs.all(), func(r *Run) bool { return r.isActiveSince(since) })
}

// Watched reports whether any page is open.
func (h *Hub) Watched() bool { return h.subscribers.any() }

// runOf returns the run of an entry. One that was not added with a source of its own is in Claude Code's files.
func (h *Hub) runOf(entry *catalog.Entry) *Run {
	return h.runs.getOrAdd(entry, func() *Run {
		files := h.filesOf(entry)
		r := newRun(h, entry, files)
		r.handleHook = files.HandleHook
		return r
	})
}

func (h *Hub) filesOf(entry *catalog.Entry) *claudecode.Keepable {
	files := claudecode.NewKeepable(entry.ID(), &h.Catalog.Clients, entry.Sessions, h.StateDir)
	files.Started = launches.In(h.StateDir)
	return files
}

// add enters a run that no scan would find, or returns the one that already has the id.
func (h *Hub) add(id string, listed bool, from source.Source) *Run {
	return h.runs.add(func() *Run { return newRun(h, h.Catalog.Add(id, listed), from) })
}

func (h *Hub) remove(entry *catalog.Entry) {
	if entry.Remove() {
		if r := h.runs.remove(entry); r != nil {
			// The caller may hold the run's lock.
			go r.closeIfUnused()
		}
		h.subscribers.noteChange(entry)
	}
}

// changed tells subscribers that a run is no longer what they saw.
func (h *Hub) changed(entry *catalog.Entry) {
	entry.MarkChanged()
	h.subscribers.noteChange(entry)
}

// handleScan follows the runs that may be live, and forgets those that are gone. A run that is being followed is
// left to its follower, which knows better than a scan.
func (h *Hub) handleScan(changes catalog.Changes) {
	h.Prices()
	for _, written := range changes.Written {
		followed := h.followers.has(written.Entry)
		if written.News && !followed {
			h.subscribers.noteChange(written.Entry)
		}
		if followed || written.MayBeRunning || h.subscribers.watches(written.ID()) {
			h.followers.wake(h.runOf(written.Entry))
		}
	}
	for _, entry := range changes.Missing {
		if !h.followers.has(entry) {
			h.remove(entry)
		}
	}
	if changes.Costly {
		h.freeMemorySoon()
	}
}

// freeMemorySoon returns the garbage of a burst of reading to the system. An idle process would take minutes to.
func (h *Hub) freeMemorySoon() {
	const delay = 2 * time.Second
	if h.followers.started() && h.freeing.CompareAndSwap(false, true) {
		time.AfterFunc(delay, func() {
			debug.FreeOSMemory()
			h.freeing.Store(false)
		})
	}
}

package hub

import (
	"maps"
	"slices"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

// mostRecent is how many runs stay open with nobody following them.
const mostRecent = 3

// registry gives each catalog entry one Run, so that all who ask for a run share what has been read of it.
type registry struct {
	mu      sync.Mutex
	byEntry map[*catalog.Entry]*Run
	// recent are the runs that were last asked for, the oldest first.
	recent []*Run
}

// getOrAdd returns an entry's run. If it has none yet, create makes it.
func (g *registry) getOrAdd(entry *catalog.Entry, create func() *Run) *Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r := g.byEntry[entry]; r != nil {
		return r
	}
	return g.keep(create())
}

// add is getOrAdd for a create that makes the entry too. Nobody can find that entry without its run.
func (g *registry) add(create func() *Run) *Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.keep(create())
}

func (g *registry) keep(r *Run) *Run {
	if earlier := g.byEntry[r.entry]; earlier != nil {
		return earlier
	}
	if g.byEntry == nil {
		g.byEntry = map[*catalog.Entry]*Run{}
	}
	if !r.entry.State().Removed {
		g.byEntry[r.entry] = r
	}
	return r
}

// remove forgets an entry's run, and returns it if there was one.
func (g *registry) remove(entry *catalog.Entry) *Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.byEntry[entry]
	delete(g.byEntry, entry)
	g.recent = slices.DeleteFunc(g.recent, func(other *Run) bool { return other == r })
	return r
}

func (g *registry) all() []*Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.byEntry))
}

// markRecent notes that a run was asked for. It returns the run that thereby stops being recent, or nil.
func (g *registry) markRecent(r *Run) (oldest *Run) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.recent = append(slices.DeleteFunc(g.recent, func(other *Run) bool { return other == r }), r)
	if len(g.recent) > mostRecent {
		oldest = g.recent[0]
		g.recent = slices.Delete(g.recent, 0, 1)
	}
	return oldest
}

func (g *registry) isRecent(r *Run) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Contains(g.recent, r)
}

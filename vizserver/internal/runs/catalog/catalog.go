// Package catalog finds, ranks and lists runs. It knows that a run exists, where its files are and what its row in
// the list was when it was last read. It opens no run itself: for a new row it asks Options.ReadRow.
//
// The functions in Options are called with none of the catalog's locks held, so they may call back into it.
package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Options connect a Catalog to whatever opens runs.
type Options struct {
	// ConfigDir is Claude Code's config folder.
	ConfigDir string
	// StateDir, if set, is where further config folders are remembered.
	StateDir string
	// ReadRow returns a run's current row, or nil if the run is gone. since is as for source.Source.Poll.
	ReadRow func(entry *Entry, since time.Time) *api.Summary
	// Retrace is told of each provisional row that a list may need, and when that list began. It may change the row.
	Retrace func(entry *Entry, row *api.Summary, began time.Time)
	// Listed is told of each row that goes out on a page of the list.
	Listed func(entry *Entry, row *api.Summary)
	// Scanned is told what a look at the folders has found.
	Scanned func(Changes)
}

// Catalog is safe for concurrent use.
type Catalog struct {
	options Options
	// Clients is the reading of Claude Code's session files that all runs share.
	Clients claudecode.Clients

	// scanMu lets one whole scan run at a time. It is taken before mu.
	scanMu    sync.Mutex
	scannedAt time.Time
	scanCost  time.Duration
	// scannedDirs are the config folders that the last scan covered.
	scannedDirs []string
	// rememberedAt is when the remembered config folders were last read.
	rememberedAt time.Time

	mu                 sync.Mutex
	configDirs         []string
	includesRemembered bool
	// scanned tells that every folder has been looked at once.
	scanned  bool
	entries  map[string]*Entry
	revision int64
}

// New returns a catalog that has read nothing yet.
func New(options Options) *Catalog {
	return &Catalog{options: options, configDirs: []string{claudecode.CanonicalConfig(options.ConfigDir)}, entries: map[string]*Entry{}}
}

// Add enters a run that is not on disk, or returns the entry that already has the id.
// A run that is not listed can only be found by its id.
func (c *Catalog) Add(id string, listed bool) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[id] == nil {
		c.entries[id] = &Entry{catalog: c, id: id, listed: listed}
	}
	return c.entries[id]
}

// AddLaunch enters a run that a hook has announced, whose files may not be there yet.
func (c *Catalog) AddLaunch(id string, session claudecode.Session) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entryOnDisk(id)
	entry.files.Merge(&claudecode.RunFiles{Sessions: []claudecode.Session{session}})
	entry.launchedAt = time.Now()
	return entry
}

// entryOnDisk finds or makes an entry. The caller holds c.mu.
func (c *Catalog) entryOnDisk(id string) *Entry {
	if c.entries[id] == nil {
		c.entries[id] = &Entry{catalog: c, id: id, listed: true, onDisk: true}
	}
	return c.entries[id]
}

// Get returns the entry with exactly this id, or nil. It reads nothing.
func (c *Catalog) Get(id string) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries[id]
}

// Find returns the run with an id, or with a unique start of one. The "wf_" may be left out.
// A run that is not in the catalog's own folders is looked for in the remembered ones.
func (c *Catalog) Find(name string) (*Entry, error) {
	entry, err := c.find(name)
	if !errors.Is(err, api.ErrNotFound) || !c.IncludeRemembered() {
		return entry, err
	}
	return c.find(name)
}

func (c *Catalog) find(name string) (*Entry, error) {
	c.mu.Lock()
	known, scanned := c.entries[name], c.scanned
	c.mu.Unlock()
	// Before the first scan, an entry may lack some of the sessions that hold its files.
	if known != nil && (scanned || !known.onDisk) {
		return known, nil
	}
	c.scan(lookupPauseFactor)
	c.mu.Lock()
	defer c.mu.Unlock()
	if exact := c.entries[name]; exact != nil {
		return exact, nil
	}
	var ids []string
	for id := range c.entries {
		if name != "" && (strings.HasPrefix(id, name) || strings.HasPrefix(id, "wf_"+name)) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	switch len(ids) {
	case 0:
		return nil, fmt.Errorf("run %q: %w", name, api.ErrNotFound)
	case 1:
		return c.entries[ids[0]], nil
	default:
		return nil, fmt.Errorf("run %q is %w: %d runs start so, such as %s and %s", name, api.ErrAmbiguous, len(ids), ids[0], ids[1])
	}
}

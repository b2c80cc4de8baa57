package catalog

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// A whole scan is repeated only after some multiple of what the last one cost. A small folder is therefore always
// seen as it is, and a large one cannot use up the processor.
const (
	lookupPauseFactor     = 2
	listPauseFactor       = 10
	backgroundPauseFactor = 2000
	// cheapScan is a cost so low that a scan is always repeated when someone asks.
	cheapScan = 5 * time.Millisecond
	// discoverPause is how soon a run is noticed when no hooks are installed.
	discoverPause = 500 * time.Millisecond
)

// Changes are what a look at the folders has found.
type Changes struct {
	// Written are the runs whose files are new or have changed.
	Written []Written
	// Missing are the runs whose files were not found. They stay until they are removed, because a run can be newer
	// than the scan, or on its way to another folder.
	Missing []*Entry
	// Costly tells that the scan was large enough to leave garbage worth returning to the system.
	Costly bool
}

// Written is a run whose files have changed.
type Written struct {
	*Entry
	// News is false of what the first scan finds, which was there all along.
	News bool
	// MayBeRunning tells that a living client could be running it.
	MayBeRunning bool
}

// Discover finds the runs that no hook told of, until done is closed. It looks often in the sessions of clients that
// are at work, and seldom everywhere.
func (c *Catalog) Discover(done <-chan struct{}) {
	var active claudecode.ActiveSessions
	ticker := time.NewTicker(discoverPause)
	defer ticker.Stop()
	for {
		c.scan(backgroundPauseFactor)
		select {
		case <-done:
			return
		case now := <-ticker.C:
			clients := c.clientsSince(now.Add(-discoverPause / 2))
			c.options.Scanned(c.merge(claudecode.ScanSessions(active.Sessions(clients)), clients, false))
		}
	}
}

// Rescan looks in every folder now, for a caller that knows of a change.
func (c *Catalog) Rescan() { c.scan(0) }

// WrittenSince returns the runs whose files were written after a time. It reads none of them.
func (c *Catalog) WrittenSince(since time.Time) (entries []*Entry) {
	c.scan(listPauseFactor)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		if entry.files.LastWrite.Time().After(since) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// ScanSession looks at one session's folder now, and returns its runs.
func (c *Catalog) ScanSession(session claudecode.Session) (entries []*Entry) {
	found := claudecode.ScanSessions([]claudecode.Session{session})
	c.options.Scanned(c.merge(found, c.clientsSince(time.Now()), false))
	for id := range found {
		if entry := c.Get(id); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (c *Catalog) clientsSince(since time.Time) map[string][]claudecode.Client {
	clients := map[string][]claudecode.Client{}
	for _, dir := range c.currentConfigDirs() {
		clients[dir] = c.Clients.Since(dir, since)
	}
	return clients
}

// scan looks in every folder, unless the last scan is younger than pauseFactor times what it cost.
func (c *Catalog) scan(pauseFactor int) {
	if changes, scanned := c.scanIfDue(pauseFactor); scanned {
		c.options.Scanned(changes)
	}
}

func (c *Catalog) scanIfDue(pauseFactor int) (changes Changes, scanned bool) {
	const longestPause = 5 * time.Minute
	asked := time.Now()
	c.scanMu.Lock()
	defer c.scanMu.Unlock()
	c.addRemembered()
	dirs := c.currentConfigDirs()
	pause := min(time.Duration(pauseFactor)*c.scanCost, longestPause)
	if c.scanCost < cheapScan && pauseFactor != backgroundPauseFactor {
		pause = 0
	}
	// The age is negative when another scan began while this one waited for the lock.
	if asked.Sub(c.scannedAt) < pause && slices.Equal(dirs, c.scannedDirs) {
		return changes, false
	}
	began := time.Now()
	found := claudecode.Scan(slices.Sorted(slices.Values(dirs)))
	claudecode.AddKept(found, c.options.StateDir)
	c.scannedAt, c.scanCost, c.scannedDirs = began, time.Since(began), dirs
	changes = c.merge(found, c.clientsSince(began.Add(c.scanCost)), true)
	changes.Costly = c.scanCost >= cheapScan
	return changes, true
}

// merge enters what was seen. Unless the scan was whole, a run may have more files than were found.
func (c *Catalog) merge(found map[string]*claudecode.RunFiles, clients map[string][]claudecode.Client, whole bool) (changes Changes) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, files := range found {
		entry := c.entryOnDisk(id)
		last := entry.files
		if whole {
			entry.files = *files
		} else {
			entry.files.Merge(files)
		}
		if now := entry.files; now.LastWrite == last.LastWrite && now.Bytes == last.Bytes && slices.Equal(now.Sessions, last.Sessions) {
			continue
		}
		written := Written{entry, c.scanned || entry.row != nil, files.MayBeRunning(clients[files.Sessions[0].Config()])}
		if written.News && !entry.live {
			entry.unread = true
			entry.markChanged()
		}
		changes.Written = append(changes.Written, written)
	}
	if !whole {
		return changes
	}
	c.scanned = true
	for id, entry := range c.entries {
		if entry.onDisk && found[id] == nil {
			changes.Missing = append(changes.Missing, entry)
		}
	}
	return changes
}

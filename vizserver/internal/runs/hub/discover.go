package hub

import (
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// A scan is repeated only after some multiple of what the last one cost,
// so a small folder is always seen as it is and a large one cannot eat the processor.
const (
	lookupPatience     = 2
	listPatience       = 10
	backgroundPatience = 2000
	// cheapScan is a cost that is not worth any patience when someone is asking.
	cheapScan = 5 * time.Millisecond
	// sweepPause is how soon a run is noticed with no hooks installed.
	sweepPause = 500 * time.Millisecond
)

// discover finds runs that no hook told of. It looks often where clients are at work, and seldom everywhere.
func (h *Hub) discover() {
	var scout claudecode.Scout
	ticker := time.NewTicker(sweepPause)
	defer ticker.Stop()
	for {
		h.scan(backgroundPatience)
		select {
		case <-h.done:
			return
		case now := <-ticker.C:
			clients := h.clientsSince(now.Add(-sweepPause / 2))
			h.noteSightings(claudecode.ScanSessions(scout.Sessions(clients)), clients, false)
		}
	}
}

func (h *Hub) clientsSince(since time.Time) map[string][]claudecode.Client {
	h.mu.Lock()
	configs := h.configs
	h.mu.Unlock()
	clients := make(map[string][]claudecode.Client, len(configs))
	for _, config := range configs {
		clients[config] = h.clients.Since(config, since)
	}
	return clients
}

func (h *Hub) scan(patience int) {
	asked := time.Now()
	h.scanMu.Lock()
	defer h.scanMu.Unlock()
	cheap := h.scanCost < cheapScan && patience != backgroundPatience
	if age := asked.Sub(h.scannedAt); age < 0 || !cheap && age < min(time.Duration(patience)*h.scanCost, 5*time.Minute) {
		return
	}
	began := time.Now()
	clients := h.clientsSince(began)
	sightings := claudecode.Scan(slices.Sorted(maps.Keys(clients)))
	h.scannedAt, h.scanCost = began, time.Since(began)
	h.noteSightings(sightings, h.clientsSince(began.Add(h.scanCost)), true)
	if h.scanCost >= cheapScan {
		h.shrink()
	}
}

// shrink gives the garbage of a burst of reading back to the system, which an idle process would take minutes to do.
func (h *Hub) shrink() {
	const delay = 2 * time.Second
	if h.serving() && h.shrinking.CompareAndSwap(false, true) {
		time.AfterFunc(delay, func() {
			debug.FreeOSMemory()
			h.shrinking.Store(false)
		})
	}
}

// noteSightings marks what has changed on disk. Unless the scan was whole, a sighting may be only part of its run.
func (h *Hub) noteSightings(sightings map[string]*claudecode.Sighting, clients map[string][]claudecode.Client, whole bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, sighting := range sightings {
		r := h.entry(id, true)
		last := r.sighting
		if whole {
			r.sighting = *sighting
		} else {
			r.sighting.Merge(sighting)
		}
		if now := r.sighting; now.LastWrite == last.LastWrite && now.Bytes == last.Bytes && slices.Equal(now.Sessions, last.Sessions) {
			continue
		}
		r.queued = false
		if r.wake == nil && (h.scanned || r.row != nil) {
			h.changed(r)
		}
		if h.watchers[id] > 0 || r.wake != nil || sighting.MayRun(clients[sighting.Sessions[0].Config()]) {
			r.follow()
		}
	}
	if !whole {
		return
	}
	h.scanned = true
	for id, r := range h.runs {
		// A follower knows better: its run may be newer than the scan, or on the move.
		if r.fromFiles && r.wake == nil && sightings[id] == nil && !r.justHooked() {
			h.remove(r)
		}
	}
}

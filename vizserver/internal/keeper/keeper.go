// Package keeper keeps every run as it ends, while the choice of cwviz-install --keep stands.
//
// It notes how far it has got in the state folder. So the next server keeps what ended while none ran, and a run that
// was forgotten is not kept again.
package keeper

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
)

const (
	lookPause = 250 * time.Millisecond
	// noticeDelay is how long after a run's end the hub may first tell of it.
	noticeDelay = time.Second
	// retryPause is how long a run that could not be kept is left alone.
	retryPause     = time.Minute
	progressFormat = 1
)

// progress is the content of keep-progress.json.
type progress struct {
	Format int `json:"format"`
	// Through is the time up to which every end has been dealt with, but for the runs in Open.
	Through time.Time `json:"through"`
	// Open are the runs that were running, or could not be kept.
	Open []string `json:"open"`
}

// Keeper watches a hub's runs.
type Keeper struct {
	hub     *hub.Hub
	log     *slog.Logger
	changes *hub.Subscription

	// choice is what keep.json said when it had the stamp.
	choice keepall.Choice
	stamp  kept.Stamp
	// through is as in progress. It is zero until the keeper has caught up with what earlier servers left.
	through time.Time
	// savedOpen is what the file has as Open.
	savedOpen []string

	mu sync.Mutex
	// open has the runs that are to be kept once they have ended, each with the time before which that is not tried.
	open map[string]time.Time
	// noticed are the runs that have changed or been launched, until they are looked at.
	noticed []string
	working bool
}

// New returns a keeper that misses no change from now on. Make it before the hub is started.
func New(runs *hub.Hub, log *slog.Logger) *Keeper {
	return &Keeper{hub: runs, log: log, changes: runs.SubscribeInBackground(), open: map[string]time.Time{}, working: true}
}

// Launched tells of a launch that a hook announced. Its run may have ended before the server was up.
func (k *Keeper) Launched(runID string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.noticed = append(k.noticed, runID)
}

// Busy reports whether a run that has ended may still have to be kept.
func (k *Keeper) Busy() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.working || len(k.noticed) > 0 || len(k.due()) > 0
}

// due returns the open runs that are no longer live, less those that have just failed. The caller holds k.mu.
func (k *Keeper) due() (ids []string) {
	for id, notBefore := range k.open {
		if entry := k.hub.Catalog.Get(id); (entry == nil || !entry.State().Live) && time.Now().After(notBefore) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Run keeps runs until the context ends, and then those that have just ended.
func (k *Keeper) Run(ctx context.Context) {
	defer k.changes.Close()
	for stopping := false; !stopping; {
		k.look(ctx)
		// With nothing to wait for, only a change is worth waking for.
		var soon <-chan time.Time
		if k.Busy() {
			soon = time.After(lookPause)
		}
		select {
		case <-ctx.Done():
			stopping = true
		case <-soon:
		case <-time.After(retryPause):
		case <-k.changes.Ready():
			select {
			case <-ctx.Done():
			case <-time.After(lookPause):
			}
		}
	}
	k.look(ctx)
}

func (k *Keeper) look(ctx context.Context) {
	began := time.Now()
	k.mu.Lock()
	noticed := slices.Concat(k.noticed, k.changes.TakeChanged())
	k.noticed, k.working = nil, true
	k.mu.Unlock()
	defer func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.working = false
	}()

	if !k.isOn() {
		k.through = time.Time{}
		k.mu.Lock()
		defer k.mu.Unlock()
		clear(k.open)
		return
	}
	if k.through.IsZero() {
		noticed = append(noticed, k.catchUp()...)
	}
	for _, id := range noticed {
		k.consider(id)
	}
	k.mu.Lock()
	due := k.due()
	k.mu.Unlock()
	for _, id := range due {
		k.keep(ctx, id, began)
	}
	if len(noticed)+len(due) > 0 {
		k.through = began.Add(-noticeDelay)
		k.saveProgress(len(due) > 0)
	}
}

func (k *Keeper) isOn() bool {
	if stamp := kept.StampOf(keepall.Path(k.hub.StateDir)); stamp != k.stamp {
		var err error
		if k.choice, err = keepall.Read(k.hub.StateDir); err != nil {
			k.log.Warn("no run is kept by itself", "error", err)
		}
		k.stamp = stamp
	}
	return k.choice.IsOn()
}

// catchUp takes up where the last server stopped, and returns the runs that may have ended since.
func (k *Keeper) catchUp() (ids []string) {
	var last progress
	text, _ := os.ReadFile(k.progressPath())
	if json.Unmarshal(text, &last) != nil || last.Format != progressFormat || last.Through.Before(k.choice.Since.Add(-noticeDelay)) {
		last = progress{Through: k.choice.Since}
	}
	k.through, k.savedOpen = last.Through, last.Open
	for _, entry := range slices.Concat(k.hub.Catalog.WrittenSince(k.through), k.hub.Catalog.MayBeRunning()) {
		ids = append(ids, entry.ID())
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, id := range last.Open {
		k.open[id] = time.Time{}
	}
	return ids
}

// find returns the run with exactly this id, if it is one that can be kept.
func (k *Keeper) find(id string) *hub.Run {
	if !kept.IsRunID(id) {
		return nil
	}
	if found, err := k.hub.Find(id); err == nil && found.ID() == id {
		return found
	}
	return nil
}

// consider opens a run that is running, or whose end has not been dealt with.
func (k *Keeper) consider(id string) {
	k.mu.Lock()
	_, isOpen := k.open[id]
	k.mu.Unlock()
	if isOpen {
		return
	}
	found := k.find(id)
	if found == nil {
		return
	}
	row := found.Row()
	if row == nil || row.Kept {
		return
	}
	if ended := row.EndedAt.Time(); row.Status == run.Running || ended.After(k.through) && ended.After(k.choice.Since) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.open[id] = time.Time{}
	}
}

// keep keeps an open run if it has ended. One that ended just now waits, so that through has passed it once it is kept.
func (k *Keeper) keep(ctx context.Context, id string, began time.Time) {
	var err error
	if found := k.find(id); found != nil {
		if row := found.Row(); row != nil {
			age := began.Sub(row.EndedAt.Time())
			if row.Status == run.Running || age.Abs() < noticeDelay && ctx.Err() == nil {
				return
			}
			// A server that is told to stop finishes the file.
			_, err = found.Keep(context.WithoutCancel(ctx))
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.open, id)
	if err != nil {
		k.log.Error("a run could not be kept", "run", id, "error", err)
		k.open[id] = time.Now().Add(retryPause)
	}
}

func (k *Keeper) progressPath() string { return filepath.Join(k.hub.StateDir, "keep-progress.json") }

func (k *Keeper) saveProgress(hadEnds bool) {
	k.mu.Lock()
	now := progress{progressFormat, k.through, slices.Sorted(maps.Keys(k.open))}
	k.mu.Unlock()
	// A live run changes all the time, and moves nothing but the clock.
	if !hadEnds && slices.Equal(now.Open, k.savedOpen) {
		return
	}
	text, err := json.Marshal(now)
	if err == nil {
		err = atomicfile.Write(k.progressPath(), text, 0o600)
	}
	if err != nil {
		k.log.Warn("a run that ends while no server runs may not be kept", "error", err)
		return
	}
	k.savedOpen = now.Open
}

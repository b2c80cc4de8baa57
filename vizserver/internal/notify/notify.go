// Package notify runs the user's command when a run waits, has its first failure, reaches its cap or ends.
//
// An event is noted in the state folder before its command starts, so no restart tells it twice.
package notify

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

const (
	// lookPause bounds the work for a run that changes all the time.
	lookPause = 250 * time.Millisecond
	// launchDelay is how long the hook of a launch can take to arrive, by when a short run has ended.
	launchDelay = 15 * time.Second
	// missedEndLife is how long an end that came while no server ran is still worth telling.
	missedEndLife = time.Hour
	// orderPatience is how long a command is waited for before the next starts, so that quick ones keep their order.
	orderPatience = 500 * time.Millisecond
)

// Options set up a Notifier.
type Options struct {
	Hub      *hub.Hub
	StateDir string
	Log      *slog.Logger
	// Command is the line to run. Empty is the one that cwviz-install has stored, as it is at each event.
	Command string
	// Timeout is how long the command may take; zero is 30 seconds.
	Timeout time.Duration
}

// Notifier watches a hub's runs.
type Notifier struct {
	Options
	changes *hub.Subscription
	ledger  ledger
	// since is when the watch began. A run that ended earlier is history.
	since time.Time
	// storedFault is why the stored command could last not be read.
	storedFault string
	// lastCommand is closed when the command that started last has ended or taken long.
	lastCommand chan struct{}
	commands    atomic.Int32

	mu sync.Mutex
	// running are the runs that this server has seen running, until their end is told.
	running map[string]bool
	// launched has when a hook announced each launch, until the run is looked at.
	launched map[string]time.Time
}

// New returns a notifier that misses no change from now on. Make it before the hub is started.
func New(options Options) *Notifier {
	n := &Notifier{
		Options: options, changes: options.Hub.SubscribeInBackground(), ledger: ledger{options.StateDir, map[string]told{}},
		since: time.Now(), lastCommand: make(chan struct{}), running: map[string]bool{}, launched: map[string]time.Time{},
	}
	n.Timeout = cmp.Or(n.Timeout, 30*time.Second)
	close(n.lastCommand)
	return n
}

// Launched tells of a launch that a hook announced. Its run may have ended before the server was up.
func (n *Notifier) Launched(runID string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.launched[runID] = time.Now()
}

// Busy reports whether a run's end has yet to be told, or a command is at work.
func (n *Notifier) Busy() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.launched) > 0 || len(n.endedUntold()) > 0 || n.commands.Load() > 0
}

// endedUntold returns the runs that were running and no longer are. The caller holds n.mu.
func (n *Notifier) endedUntold() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(n.running)), func(id string) bool {
		entry := n.Hub.Catalog.Get(id)
		return entry != nil && entry.State().Live
	})
}

// Run tells of events until the context ends. Commands that are still at work are left to finish.
func (n *Notifier) Run(ctx context.Context) {
	defer n.changes.Close()
	if command := n.command(); command != "" {
		for _, id := range n.ledger.running() {
			n.look(id, command)
		}
	}
	// The ticker covers a launch or an end that came with no change to a row.
	for ticker := time.Tick(time.Second); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-ticker:
		case <-n.changes.Ready():
		}
		// A server that is stopped just after a run's end still tells of it.
		n.lookAtChanges()
		select {
		case <-ctx.Done():
			n.lookAtChanges()
		case <-time.After(lookPause):
		}
	}
	<-n.lastCommand
}

func (n *Notifier) lookAtChanges() {
	began, ids := time.Now(), n.changes.TakeChanged()
	n.mu.Lock()
	ids = slices.Concat(ids, n.endedUntold(), slices.Collect(maps.Keys(n.launched)))
	n.mu.Unlock()
	if len(ids) == 0 {
		return
	}
	command := n.command()
	if command == "" {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.since = began
		clear(n.running)
		clear(n.launched)
		return
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		n.look(id, command)
	}
}

// command returns the line to run, or nothing.
func (n *Notifier) command() string {
	if n.Command != "" {
		return n.Command
	}
	stored, err := notifycmd.Read(n.StateDir)
	if err != nil && err.Error() != n.storedFault {
		n.storedFault = err.Error()
		n.Log.Warn("no notification is sent", "error", err)
	}
	return stored.Command
}

// look tells what is new in one run.
func (n *Notifier) look(runID, command string) {
	n.mu.Lock()
	wasRunning, launchedAt := n.running[runID], n.launched[runID]
	n.mu.Unlock()

	var events []Event
	shown := n.viewUnlessHistory(runID, wasRunning, launchedAt)
	if shown != nil {
		if err := n.ledger.update(runID, func(known *told) { events = known.update(shown) }); err != nil {
			n.Log.Warn("a notification may be sent again after a restart", "run", runID, "error", err)
		}
	}
	for i := range events {
		n.start(command, &events[i])
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	if n.launched[runID].Equal(launchedAt) {
		delete(n.launched, runID)
	}
	if shown != nil && shown.Status == run.Running {
		n.running[runID] = true
	} else {
		delete(n.running, runID)
	}
}

// viewUnlessHistory returns a run of Claude Code's, or nil for one that is gone or whose end is no news.
func (n *Notifier) viewUnlessHistory(runID string, wasRunning bool, launchedAt time.Time) *api.Run {
	found, err := n.Hub.Find(runID)
	if err != nil || found.ID() != runID || !controldir.IsName(runID) {
		return nil
	}
	row := found.Row()
	if row == nil || row.Source != view.FromClaude {
		return nil
	}
	if row.Status == run.Running {
		if shown, _ := found.View(); shown == nil || shown.Status == run.Running {
			return shown
		}
	} else {
		known, endedAt := n.ledger.read(runID), row.EndedAt.Time()
		// A run that is first seen when it is kept already has been imported.
		isRecent := endedAt.After(n.since) && !row.Kept || !launchedAt.IsZero() && launchedAt.Sub(endedAt) < launchDelay ||
			known.Running && time.Since(endedAt) < missedEndLife
		if !wasRunning && !isRecent || !known.isNewEnd(row) {
			return nil
		}
	}
	// An end is told with its final outcome and figures.
	shown, _ := found.ViewWithTokens()
	return shown
}

// start has the command run in the background.
func (n *Notifier) start(command string, event *Event) {
	before, done := n.lastCommand, make(chan struct{})
	n.lastCommand = done
	n.commands.Add(1)
	deadline := time.After(orderPatience)
	go func() {
		defer n.commands.Add(-1)
		select {
		case <-before:
		case <-deadline:
		}
		letNextStart := sync.OnceFunc(func() { close(done) })
		defer letNextStart()
		defer time.AfterFunc(orderPatience, letNextStart).Stop()
		// The command is not logged, as it may hold a secret.
		if err := runCommand(command, event, n.Timeout); err != nil {
			n.Log.Warn("the --notify command failed", "run", event.Run, "event", event.Kind, "error", err)
		}
	}()
}

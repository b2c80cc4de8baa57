package daemon

import (
	"context"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/web/browser"
)

const (
	// reloadGrace is how long an unused server outlives its session, for a page that is reloading.
	reloadGrace = 3 * time.Second
	// tabTimeout is how long a tab that was opened may take to connect before it counts as closed.
	tabTimeout = 8 * time.Second
	// reconnectTimeout is how long the tabs of the last server get to come back before a new tab is opened.
	reconnectTimeout = 2500 * time.Millisecond
	checkInterval    = time.Second
)

// runUntilStopped returns when the server should stop. Until then it keeps the log short and server.json in place.
func (d *Daemon) runUntilStopped(ctx context.Context, failed <-chan error) error {
	const ticksPerLogCap = 5
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for tick := 1; ; tick++ {
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case <-ticker.C:
		}
		if reason := d.stopIfUnneeded(); reason != "" {
			d.Log.Info("stopping", "reason", reason)
			return nil
		}
		if tick%ticksPerLogCap == 0 {
			state.CapLog(d.StateDir)
		}
		d.restoreServerFile()
	}
}

// stopIfUnneeded marks an on-demand server as stopping once nobody needs it, and says why. It holds the lock that
// handleHook takes, so that no hook is accepted by a server that then stops without acting on it.
func (d *Daemon) stopIfUnneeded() (reason string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.OnDemand {
		return ""
	}
	var abandonedBefore time.Time
	if d.IdleAfter > 0 {
		abandonedBefore = time.Now().Add(-d.IdleAfter)
	}
	if d.handler.HasListeners() || d.Hub.Busy(abandonedBefore) {
		d.neededAt = time.Now()
		return ""
	}
	if d.Notifier != nil && d.Notifier.Busy() || d.keeper != nil && d.keeper.Busy() {
		return ""
	}
	switch unused := min(time.Since(d.neededAt), time.Since(d.handler.UsedAt())); {
	case d.sessionEnded && time.Since(d.neededAt) > reloadGrace && time.Since(d.tabOpenedAt) > tabTimeout:
		reason = "its session ended"
	case d.IdleAfter > 0 && unused > d.IdleAfter:
		reason = "it was idle"
	}
	d.stopping = d.stopping || reason != ""
	return reason
}

// restoreServerFile writes server.json again if it names no live server, as after one that was started beside this one has ended.
func (d *Daemon) restoreServerFile() {
	named := func() bool {
		current, ok := state.ReadServer(d.StateDir)
		return ok && (current == d.Server || current.Alive())
	}
	if named() {
		return
	}
	if unlock, err := state.Lock(d.StateDir, "serve", 0); err == nil {
		defer unlock()
		// Another server may have started before the lock was taken.
		if !named() {
			_ = state.WriteServer(d.StateDir, d.Server)
		}
	}
}

// handleHook passes a hook on to the hub, and opens a tab for a new launch. It returns false if the server is stopping.
func (d *Daemon) handleHook(hook *claudecode.Hook) bool {
	const rememberedLaunches = 64
	d.mu.Lock()
	stopping, isNewLaunch := d.stopping, hook.Kind == claudecode.HookLaunch && !slices.Contains(d.recentLaunches, hook.RunID+hook.TaskID)
	switch {
	case hook.Kind == claudecode.HookSessionEnd:
		d.sessionEnded, d.neededAt = true, time.Now()
	case hook.Kind == claudecode.HookWillLaunch:
		d.sessionEnded, d.neededAt = false, time.Now()
	case isNewLaunch:
		d.sessionEnded, d.neededAt = false, time.Now()
		d.recentLaunches = append(d.recentLaunches[max(0, len(d.recentLaunches)-rememberedLaunches):], hook.RunID+hook.TaskID)
	}
	d.mu.Unlock()
	if stopping {
		return false
	}
	d.Hub.HandleHook(hook)
	if isNewLaunch && d.keeper != nil {
		d.keeper.Launched(hook.RunID)
	}
	if isNewLaunch && d.Notifier != nil {
		d.Notifier.Launched(hook.RunID)
	}
	if wait := reconnectTimeout - time.Since(d.startedAt); isNewLaunch && d.expectsTabs && wait > 0 {
		time.AfterFunc(wait, func() { d.openTab(hook.RunID) })
	} else if isNewLaunch {
		d.openTab(hook.RunID)
	}
	return true
}

// openTab shows a run in a new tab, unless one is open or on its way, which learns of the launch from its live stream.
func (d *Daemon) openTab(runID string) {
	d.mu.Lock()
	needless := d.stopping || d.Hub.Watched() || time.Since(d.tabOpenedAt) < tabTimeout
	if !needless {
		d.tabOpenedAt = time.Now()
	}
	d.mu.Unlock()
	if needless {
		return
	}
	if err := browser.Open(browser.Link(d.Server.Address(), d.Ticket(), runID)); err != nil {
		d.Log.Info("no tab was opened; run cwviz-serve open", "run", runID, "reason", err)
	}
}

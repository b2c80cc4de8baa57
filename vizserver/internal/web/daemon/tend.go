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
	// grace is how long an unused server outlives its session, for a page that is reloading.
	grace = 3 * time.Second
	// tabPatience is how long a tab that was opened may take to connect before it counts as closed.
	tabPatience = 8 * time.Second
	// reconnectPatience is how long the tabs of the last server get to come back before a new tab is opened.
	reconnectPatience = 2500 * time.Millisecond
	tendPause         = time.Second
)

// tend keeps house until the server should stop.
func (d *Daemon) tend(ctx context.Context, failed <-chan error) error {
	const ticksPerChore = 5
	ticker := time.NewTicker(tendPause)
	defer ticker.Stop()
	for tick := 1; ; tick++ {
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case <-ticker.C:
		}
		if reason := d.stopIfUseless(); reason != "" {
			d.Log.Info("stopping", "reason", reason)
			return nil
		}
		if tick%ticksPerChore == 0 {
			state.CapLog(d.StateDir)
		}
		d.reclaim()
	}
}

// stopIfUseless decides under the lock that hooks take, so that none is accepted and then dropped.
func (d *Daemon) stopIfUseless() (reason string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.OnDemand {
		return ""
	}
	var abandonedBefore time.Time
	if d.IdleAfter > 0 {
		abandonedBefore = time.Now().Add(-d.IdleAfter)
	}
	if d.handler.Listened() || d.Hub.Busy(abandonedBefore) {
		d.expectedAt = time.Now()
		return ""
	}
	switch unused := min(time.Since(d.expectedAt), time.Since(d.handler.UsedAt())); {
	case d.sessionEnded && time.Since(d.expectedAt) > grace && time.Since(d.openedAt) > tabPatience:
		reason = "its session ended"
	case d.IdleAfter > 0 && unused > d.IdleAfter:
		reason = "it was idle"
	}
	d.stopping = d.stopping || reason != ""
	return reason
}

// reclaim takes server.json back once a server that was started beside this one has gone.
func (d *Daemon) reclaim() {
	named := func() bool {
		current, ok := state.ReadServer(d.StateDir)
		return ok && (current == d.Server || current.Alive())
	}
	if named() {
		return
	}
	if unlock, err := state.Lock(d.StateDir, "serve", 0); err == nil {
		defer unlock()
		if !named() {
			_ = state.WriteServer(d.StateDir, d.Server)
		}
	}
}

func (d *Daemon) hear(hook *claudecode.Hook) bool {
	const rememberedTasks = 64
	d.mu.Lock()
	stopping, isNewLaunch := d.stopping, hook.Kind == claudecode.HookLaunch && !slices.Contains(d.lastTasks, hook.RunID+hook.TaskID)
	switch {
	case hook.Kind == claudecode.HookSessionEnd:
		d.sessionEnded, d.expectedAt = true, time.Now()
	case hook.Kind == claudecode.HookWillLaunch:
		d.sessionEnded, d.expectedAt = false, time.Now()
	case isNewLaunch:
		d.sessionEnded, d.expectedAt = false, time.Now()
		d.lastTasks = append(d.lastTasks[max(0, len(d.lastTasks)-rememberedTasks):], hook.RunID+hook.TaskID)
	}
	d.mu.Unlock()
	if stopping {
		return false
	}
	d.Hub.HandleHook(hook)
	if wait := reconnectPatience - time.Since(d.startedAt); isNewLaunch && d.expectsTabs && wait > 0 {
		time.AfterFunc(wait, func() { d.openTab(hook.RunID) })
	} else if isNewLaunch {
		d.openTab(hook.RunID)
	}
	return true
}

// openTab shows a run in a new tab, unless a page is open or on its way: that one hears of the launch by itself.
func (d *Daemon) openTab(runID string) {
	d.mu.Lock()
	needless := d.stopping || d.Hub.Watched() || time.Since(d.openedAt) < tabPatience
	if !needless {
		d.openedAt = time.Now()
	}
	d.mu.Unlock()
	if needless {
		return
	}
	if err := browser.Open(browser.Link(d.Server.Address(), d.Ticket(), runID)); err != nil {
		d.Log.Info("no tab was opened; run cwviz-serve open", "run", runID, "reason", err)
	}
}

package hub

import (
	"fmt"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// HandleHook has the runs that a hook may concern read at once, and passes on what only hooks know.
func (h *Hub) HandleHook(hook *claudecode.Hook) {
	if hook.Session == "" {
		return
	}
	if configDir := hook.Session.Config(); h.Catalog.AddConfigDir(configDir) {
		h.remember(configDir)
	}
	if hook.Kind == claudecode.HookLaunch {
		h.handleLaunch(hook)
		return
	}
	isInSession := func(r *Run) bool { return slices.Contains(r.entry.Sessions(), hook.Session) }
	if !slices.ContainsFunc(h.followers.runs(), isInSession) {
		h.Catalog.ScanSession(hook.Session)
	}
	for _, r := range h.followers.runs() {
		switch {
		// After /clear an agent's hooks name a session that has no file of its run yet, so every run is told.
		case hook.Kind == claudecode.HookPermission:
			r.passHook(hook)
		case hook.Kind == claudecode.HookSessionEnd, isInSession(r):
			h.followers.wake(r)
		}
	}
}

func (h *Hub) handleLaunch(hook *claudecode.Hook) {
	r := h.runOf(h.Catalog.AddLaunch(hook.RunID, hook.Session))
	r.mu.Lock()
	// A launch can end before it is ever seen to run. Only the task then tells the next one from a repeated hook.
	isNews := !r.launchShown || r.launchTask != "" && r.launchTask != hook.TaskID
	r.launchShown, r.launchTask = true, hook.TaskID
	r.mu.Unlock()
	r.passHook(hook)
	h.changed(r.entry)
	if isNews {
		h.subscribers.noteLaunch(r.ID())
	}
}

func (r *Run) passHook(hook *claudecode.Hook) {
	if r.handleHook == nil {
		return
	}
	_ = r.with(func(m *model) {
		r.handleHook(hook)
		r.refresh(m, time.Now())
		r.hub.followers.wake(r)
	})
}

// RunOfAgent returns the run whose journal names an agent: one in the given session, or else one that may be running.
func (h *Hub) RunOfAgent(agentID string, session claudecode.Session) (*Run, error) {
	if r := h.withAgent(h.Catalog.ScanSession(session), agentID); r != nil {
		return r, nil
	}
	if r := h.withAgent(h.Catalog.MayBeRunning(), agentID); r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("run of agent %q: %w", agentID, api.ErrNotFound)
}

func (h *Hub) withAgent(entries []*catalog.Entry, agentID string) *Run {
	for _, entry := range entries {
		var step *run.Step
		r := h.runOf(entry)
		_ = r.read(func(m *model) { step, _ = m.run.Find(agentID) })
		if step != nil {
			return r
		}
	}
	return nil
}

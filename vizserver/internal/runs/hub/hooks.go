package hub

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// mostConfigs bounds the config folders that hooks can add.
const mostConfigs = 16

// Hear acts on a hook: it looks at once, and passes on what only hooks know.
func (h *Hub) Hear(hook *claudecode.Hook) {
	if hook.Session == "" {
		return
	}
	h.addConfig(hook.Session.Config())
	if hook.Kind == claudecode.HookLaunch {
		h.hearLaunch(hook)
		return
	}
	runs := h.followed()
	if !slices.ContainsFunc(runs, func(r *Run) bool { return r.isIn(hook.Session) }) {
		sightings := claudecode.ScanSessions([]claudecode.Session{hook.Session})
		h.noteSightings(sightings, h.clientsSince(time.Now()), false)
		runs = h.followed()
	}
	for _, r := range runs {
		if hook.Kind == claudecode.HookPermission {
			r.hear(hook)
		} else if r.isIn(hook.Session) || hook.Kind == claudecode.HookSessionEnd {
			h.mu.Lock()
			r.follow()
			h.mu.Unlock()
		}
	}
}

func (h *Hub) hearLaunch(hook *claudecode.Hook) {
	h.mu.Lock()
	r := h.entry(hook.RunID, true)
	r.sighting.Merge(&claudecode.Sighting{Sessions: []claudecode.Session{hook.Session}})
	r.hookedAt = time.Now()
	announce := !r.announced
	r.announced = true
	h.mu.Unlock()
	r.hear(hook)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.changed(r)
	if announce {
		h.show(r.id)
	}
}

func (r *Run) hear(hook *claudecode.Hook) {
	_ = r.with(func(m *model) {
		if source, ok := m.source.(*files); ok {
			source.reader.Hear(hook)
			source.launched, r.launcher = source.launched || hook.Kind == claudecode.HookLaunch, source.reader.Launcher()
			r.refresh(m, time.Now())
			r.hub.mu.Lock()
			defer r.hub.mu.Unlock()
			r.follow()
		}
	})
}

// followed returns the runs on disk that are being followed.
func (h *Hub) followed() (runs []*Run) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.runs {
		if r.fromFiles && r.wake != nil {
			runs = append(runs, r)
		}
	}
	return runs
}

func (r *Run) isIn(session claudecode.Session) bool {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	return slices.Contains(r.sighting.Sessions, session)
}

func (h *Hub) addConfig(config string) {
	h.mu.Lock()
	known := slices.Contains(h.configs, config) || len(h.configs) == mostConfigs
	if !known {
		h.configs = append(slices.Clip(h.configs), config)
	}
	h.mu.Unlock()
	if !known {
		h.scanMu.Lock()
		h.scannedAt = time.Time{}
		h.scanMu.Unlock()
	}
}

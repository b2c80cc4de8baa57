package hub

import (
	"fmt"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Annotations are what cwviz itself knows of one Claude Code run. They are used under that run's lock.
type Annotations interface {
	// Refresh reports whether Events or Decorate would now say something else.
	Refresh() (changed bool)
	// Events can be applied again and again.
	Events() []run.Event
	Decorate(shown *api.Run, at Site)
}

// Site is where a Claude Code run takes place.
type Site struct {
	Session      claudecode.Session
	Project, Cwd string
}

func (f *files) site(m *model) Site { return Site{f.reader.Session(), m.Project, f.reader.Cwd()} }

// Placed is Current, having read the prompts that placing steps needs. The site is empty unless the run is on disk.
func (r *Run) Placed() (shown *api.Run, at Site, err error) {
	err = r.read(func(m *model) {
		if source, ok := m.source.(*files); ok {
			at = source.site(m)
			if len(m.overlay().WantsPrompts) > 0 {
				r.countAll(m, source)
			}
		}
		shown = r.view(m)
	})
	return shown, at, err
}

// RunOf returns the run whose journal names an agent: one in the given session, or else one that can be running.
func (h *Hub) RunOf(agentID string, session claudecode.Session) (*Run, error) {
	since := time.Now()
	var near []*Run
	sightings := claudecode.ScanSessions([]claudecode.Session{session})
	h.noteSightings(sightings, nil, false)
	h.mu.Lock()
	for id := range sightings {
		near = append(near, h.runs[id])
	}
	h.mu.Unlock()
	if r := withAgent(near, agentID); r != nil {
		return r, nil
	}
	h.scan(lookupPatience)
	var live []*Run
	for _, c := range h.candidates(h.clientsSince(since)) {
		if c.best.running && c.run.fromFiles {
			live = append(live, c.run)
		}
	}
	if r := withAgent(live, agentID); r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("run of agent %q: %w", agentID, ErrNotFound)
}

func withAgent(runs []*Run, agentID string) *Run {
	for _, r := range runs {
		var step *run.Step
		if _ = r.read(func(m *model) { step, _ = m.run.Find(agentID) }); step != nil {
			return r
		}
	}
	return nil
}

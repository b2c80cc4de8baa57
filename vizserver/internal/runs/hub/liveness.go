package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func (r *Run) isLive(m *model) bool { return r.entry.Listed() && m.run.Status() == run.Running }

// noteLiveness tells the catalog whether the run is running, tells pages of a launch, and has a live run followed.
func (r *Run) noteLiveness(m *model, changed bool) {
	if r.traits.Stored && m.facts.UnseenSince == 0 {
		r.lastActivity.Store(0)
	} else if changed {
		r.lastActivity.Store(time.Now().UnixNano())
	}
	h, live, before := r.hub, r.isLive(m), r.entry.State()
	r.entry.SetLive(live)
	switch {
	case live && !r.launchShown:
		r.launchShown = true
		// A run that was already running when the hub first saw it is no launch.
		if before.Row != nil || !r.traits.Stored || !m.run.StartedAt.Time().Before(h.createdAt.Truncate(time.Millisecond)) {
			h.subscribers.noteLaunch(r.ID())
		}
	case !live && before.Live && r.traits.Stored:
		r.launchShown, r.launchTask = false, ""
	}
	if live && r.traits.Stored {
		h.followers.ensure(r)
	}
}

// isActiveSince reports whether the run is live and, if it may have been abandoned, has changed since a time.
func (r *Run) isActiveSince(since time.Time) bool {
	last := r.lastActivity.Load()
	return r.entry.State().Live && (last == 0 || time.Unix(0, last).After(since))
}

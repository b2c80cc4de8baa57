package hub

import (
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
)

// unpublished is what has changed in a stored run since it was last published to the feed. Any reading of the run notes its
// changes here, and only the run's follower passes them on.
type unpublished struct {
	// wasLive tells that the run has been live while it was open. The feed hears of no other.
	wasLive bool
	// started tells that the feed has heard of the run. Until then there is no need to note single steps.
	started bool
	all     bool
	steps   []*run.Step
}

func (u *unpublished) noteLive(live bool) { u.wasLive = u.wasLive || live }

func (u *unpublished) noteReset() { u.all, u.steps = true, nil }

func (u *unpublished) noteStep(step *run.Step) {
	if step != nil && u.started && !u.all {
		u.steps = append(u.steps, step)
	}
}

// publish tells the feed what has changed in the run.
func (f *follower) publish(m *model) {
	u := &m.unpublished
	if !u.wasLive {
		return
	}
	if !u.started || u.all {
		u.steps = m.run.Steps
	} else if len(u.steps) == 0 {
		return
	}
	followed := &feed.Followed{SessionID: m.facts.SessionID, RunID: m.id, Run: m.run, Rules: m.rules(), Result: m.source.Result}
	f.run.hub.Feed.Follow(followed, u.steps)
	*u = unpublished{wasLive: true, started: true}
}

// saveGraph writes the script's graph to the state folder, where GET /graph and posted runs find it.
// A past run's graph does not replace one that is there, which may be that of a newer script.
func (f *follower) saveGraph(m *model) {
	h, wasLive := f.run.hub, m.unpublished.wasLive
	if !wasLive && m.choice == nil || m.keeping().Graph != nil {
		return
	}
	choice := m.chosen()
	saved := savedGraph{choice.Graph, wasLive}
	if choice.Source != graphs.SourceScript || f.saved == saved {
		return
	}
	f.saved = saved
	if !wasLive && h.Graphs.Named(choice.Graph.Name).Graph != nil {
		return
	}
	if err := h.Graphs.Save(*choice); err != nil {
		h.Log.Warn("the graph could not be saved", "workflow", choice.Graph.Name, "error", err)
	}
}

// savedGraph is what a follower last saved, so that it does not save it again at each poll.
type savedGraph struct {
	graph   *vizgraph.Graph
	wasLive bool
}

package control

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// annotations lay a run's log over what is observed of it.
type annotations struct {
	store *Store
	runID string
	size  int64
	book  *ledger
	err   error

	installed bool
	checkedAt time.Time
}

// Annotate is the hub's way to a run's control state.
func (s *Store) Annotate(runID string) hub.Annotations {
	return &annotations{store: s, runID: runID, book: new(ledger)}
}

func (a *annotations) Refresh() bool {
	var size int64
	if info, err := os.Stat(a.store.logPath(a.runID)); err == nil {
		size = info.Size()
	}
	if size == a.size {
		return false
	}
	a.size = size
	a.book, a.err = a.store.read(a.runID)
	return true
}

func (a *annotations) Events() (events []run.Event) {
	const longestCause = 300
	for _, id := range slices.Sorted(maps.Keys(a.book.agents)) {
		agent := a.book.agents[id]
		if agent.waits() {
			events = append(events, run.Event{Kind: run.StepHold, AgentID: id, Summary: agent.heldFor})
		} else if agent.heldFor != "" {
			events = append(events, run.Event{Kind: run.StepHold, AgentID: id})
		}
		if agent.got[agent.stop] {
			events = append(events, run.Event{Kind: run.StepAbort, AgentID: id, Summary: textutil.OneLine(stopCause(&a.book.actions[agent.stop]), longestCause)})
		}
	}
	return events
}

func (a *annotations) Decorate(shown *api.Run, site hub.Site) {
	if a.err != nil {
		shown.Problems = append(slices.Clip(shown.Problems), "Its controls could not be read ("+a.err.Error()+"), so none is in force.")
	}
	if a.book.damaged > 0 {
		shown.Problems = append(slices.Clip(shown.Problems), textutil.Count(a.book.damaged, "line")+" of its controls could not be read, so an action may be missing.")
	}
	if shown.Status == run.Running {
		if time.Since(a.checkedAt) > time.Second {
			a.installed, a.checkedAt = isInstalled(site), time.Now()
		}
		// An agent that is held can be answered even after the hook has been taken out.
		shown.Controls = !a.store.Off && (a.installed || slices.ContainsFunc(shown.Steps, func(step api.Step) bool { return step.Held }))
	}
	for i := range shown.Graph.Nodes {
		node := &shown.Graph.Nodes[i]
		// A gate is shown only where it can hold or has held.
		node.Gate = a.book.isGated(node) && (a.installed || shown.Status != run.Running && a.size > 0)
	}
	if len(a.book.actions) == 0 {
		return
	}
	open := map[string]bool{}
	for i := range shown.Steps {
		open[shown.Steps[i].AgentID] = shown.Steps[i].Status.Open()
	}
	shown.Actions = slices.Clone(a.book.actions)
	for i := range shown.Actions {
		action := &shown.Actions[i]
		action.Delivery = delivery(action, open[action.AgentID] || action.Node != "" && mayHaveAgents(shown, action.Node))
	}
}

func mayHaveAgents(shown *api.Run, nodeID string) bool {
	node := nodeOf(shown, nodeID)
	return shown.Status == run.Running && node != nil && node.Status != run.Skipped &&
		(node.Status == run.Pending || node.Status.Open() || node.Looped || node.FanOut || node.Kind == "workflow")
}

func delivery(action *api.Action, canReach bool) api.Delivery {
	switch {
	case action.Kind == api.ActionGate, action.Kind == api.ActionUngate:
		return ""
	case action.Reached > 0:
		return api.Delivered
	case canReach:
		return api.Queued
	default:
		return api.TooLate
	}
}

func isInstalled(site hub.Site) bool {
	return claudecode.HasHook("cwviz-hook", "--control", site.Session.Config(), site.Project, site.Cwd)
}

package control

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Log follows one run's control log, for the view of that run. It is not safe for concurrent use.
type Log struct {
	store *Store
	runID string
	size  int64
	book  *ledger
	err   error

	installed bool
	checkedAt time.Time
}

// Open returns a run's log. It reads nothing yet.
func (s *Store) Open(runID string) *Log {
	return &Log{store: s, runID: runID, book: new(ledger)}
}

// Poll reads the log again if it has grown, and reports whether it had.
func (a *Log) Poll() bool {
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

// Events tell which agents are held, and which the user has stopped.
func (a *Log) Events() (events []run.Event) {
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

// State returns the rest of what the log says, for a run at a site.
func (a *Log) State(site source.Site, running bool) view.Controls {
	if running && time.Since(a.checkedAt) > time.Second {
		a.installed, a.checkedAt = isInstalled(site), time.Now()
	}
	state := view.Controls{Actions: a.book.actions, Gates: a.book.gates, Installed: a.installed, Off: a.store.Off, Used: a.size > 0}
	if a.err != nil {
		state.Problems = append(state.Problems, "Its controls could not be read ("+a.err.Error()+"), so none is in force.")
	}
	if a.book.damaged > 0 {
		state.Problems = append(state.Problems, textutil.Count(a.book.damaged, "line")+" of its controls could not be read, so an action may be missing.")
	}
	return state
}

func isInstalled(site source.Site) bool {
	return claudecode.HasHook("cwviz-hook", "--control", site.ConfigDir, site.Project, site.Cwd)
}

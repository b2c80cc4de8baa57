// Package source defines where a run comes from. Its subfolders hold the sources: Claude Code's files, posted
// events, and a script with no run.
//
// A source only reads, and returns what it has learned. It knows nothing of who asks: folding its events, choosing
// a graph and telling pages are the hub's work.
package source

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// Source is one run's supply of events and texts. It need not be safe for concurrent use.
type Source interface {
	// Traits never change, and may be asked for at any time.
	Traits() Traits
	// Poll returns what has changed since the last call. Of transcripts it reads only those that statuses depend on.
	// Sources share some readings, such as which processes are alive; one made at or after since is fresh enough.
	Poll(since time.Time) Update
	// Facts describes the run as a whole, as of the last Poll or Count.
	Facts() Facts
	// Script returns the workflow's script, if the source has it.
	Script() Script
	// Details returns the run's large texts.
	Details() api.Details
	// Step returns the large texts of a step that was folded from this source's events.
	Step(step *run.Step) api.StepDetails
	// Result returns a step's whole result as JSON, or nothing if it has none.
	Result(step *run.Step) string
	Transcripts
	// AgentFiles lists the transcripts of all attempts in the order of their starts, each followed by those of the
	// agents that it forked. It reads none of them.
	AgentFiles() []AgentFiles
	// Watched returns the paths whose changes are worth a Poll at once. Polling on a timer covers the rest.
	Watched() []string
	// Close drops what can be read again. The next Poll then returns the whole run. Only a stored source is closed.
	Close()
}

// Traits say how a source must be treated.
type Traits struct {
	// Kind is the run's source as the API gives it, such as view.FromClaude.
	Kind string
	// Stored tells that the run is in files. It then changes without anyone saying so, and has to be polled while it
	// runs. It can also be closed to save memory, as nothing is lost.
	Stored bool
	// Journal is set by a source whose run can be retraced.
	Journal Journaled
}

// Update is what a source has learned since it was last asked.
type Update struct {
	// Reset tells that Events are the whole run, and that all earlier events are void.
	Reset  bool
	Events []run.Event
	// Gone tells that the run does not exist any more.
	Gone bool
}

// Facts are what a source knows of its run besides the events.
type Facts struct {
	Site
	// Problems say what could not be read.
	Problems []string
	// UnseenSince is the last sign of life of a run that counts as running only because its end cannot be seen from here.
	UnseenSince run.Millis
	// Announced tells that a hook reported the launch, so the run counts as having been live however soon it ended.
	Announced bool
	// Graph is set by a source that brings its own graph. For any other, one is chosen by name and script.
	Graph *graphs.Choice
	// Trace is set by a source that knows its own calls, and so needs no retrace. It changes only with a Reset.
	Trace *trace.Trace
	// Rehearsal is set by the preview of a script. It changes only with a Reset.
	Rehearsal *api.Rehearsal
}

// Site is where a run takes place. What a source does not know is empty.
type Site struct {
	SessionID string
	// SessionDir is the session's folder within ConfigDir, which is Claude Code's config folder.
	SessionDir, ConfigDir string
	// Cwd is the folder that the session works in, and Project the root of the repository that holds it.
	Cwd, Project string
}

// Script is the text that a run was launched with.
type Script struct {
	Source string
	// Doubt says why the text may not be what ran, or why there is none.
	Doubt string
}

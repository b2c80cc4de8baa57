package claudecode

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// launchGrace is how long a run that a hook announced may have no files.
const launchGrace = 10 * time.Second

// Reader follows the files of one run. It is not safe for concurrent use.
type Reader struct {
	id      string
	clients *Clients
	started startedRuns
	// unjudged is as in Source.
	unjudged bool
	// kept is set for a run that is read from its copy, which then stands for every file outside its sessions.
	kept *keptCopy
	// sessions are the session folders that hold files of the run, in the order in which the run went through them.
	sessions []Session
	// writers are the sessions less those that only link to another's folder, so that no file is read twice.
	writers  []Session
	cwd      string
	hadFiles bool

	journal   journal
	record    *record
	recordErr error
	agents    agents
	subagents subagentIndex

	// launches finds the latest launch in the main transcripts. hooked holds those that hooks reported, by task id.
	launches   launchFinder
	hooked     map[string]launch
	lastHooked string
	// launcher is the client that a hook named, and owner the living one that runs the run now. Either can be nil.
	launcher    *Client
	owner       *Client
	left        leaving
	ending      endNotice
	lastSign    signOfLife
	script      scriptCache
	rewind      rewind
	permissions permissions

	// state is what the events that were given out so far rest on, and pending is what has not been given out yet.
	state   runState
	pending source.Update
}

// NewReader returns a reader that has read nothing yet. The launcher is what an earlier reader's Launcher gave, or nil.
func NewReader(runID string, clients *Clients, launcher *Client) *Reader {
	return &Reader{id: runID, clients: clients, launcher: launcher, started: launches.Store(""), pending: source.Update{Reset: true}}
}

// Include adds sessions that hold files of the run.
func (r *Reader) Include(sessions ...Session) {
	all := slices.Clone(r.sessions)
	for _, session := range sessions {
		if !slices.Contains(all, session) {
			all = append(all, session)
		}
	}
	r.setSessions(all)
}

// HandleHook takes note of a hook. Hooks may be late, repeated or lost, so they only add to what the files say.
func (r *Reader) HandleHook(hook *Hook) {
	switch {
	case hook.Kind == HookPermission:
		r.permissions.hooks = append(r.permissions.hooks, permissionHook{hook, time.Now()})
	case hook.Kind == HookLaunch && hook.RunID == r.id:
		if r.hooked == nil {
			r.hooked = map[string]launch{}
		}
		launched := hook.launch
		launched.at = run.MillisOf(time.Now())
		r.hooked[hook.TaskID], r.lastHooked = launched, hook.TaskID
		r.launcher = cmp.Or(hook.client, r.launcher)
		r.Include(hook.Session)
	}
}

// Poll returns what has changed. It reads the record and the journal, but only those transcripts that statuses depend on.
// The list of running clients is shared between readers, and is read again only if it is older than since.
func (r *Reader) Poll(since time.Time) source.Update {
	r.readFiles()
	r.owner = nil
	if !r.recordIsCurrent() {
		r.findOwner(since)
		// The search may have turned up the record.
		if r.recordIsCurrent() {
			r.owner = nil
		}
	}
	r.readBusyAgents()
	if state := r.currentState(); state != r.state {
		r.state, r.pending.Reset = state, true
	}
	r.updateWaits()
	return r.takeUpdate()
}

// takeUpdate returns what has not been given out yet.
func (r *Reader) takeUpdate() source.Update {
	update := r.pending
	if update.Reset {
		update.Events = r.allEvents()
	}
	r.pending = source.Update{}
	return update
}

// emit queues an event, unless the next update will hold all events anyway.
func (r *Reader) emit(event run.Event) {
	if !r.pending.Reset {
		r.pending.Events = append(r.pending.Events, event)
	}
}

// readFiles reads the record before the journal, so that every agent in the record already has its start row.
func (r *Reader) readFiles() {
	if slices.ContainsFunc(r.sessions, func(s Session) bool { return !s.holds(r.id) }) {
		r.relocate()
	}
	r.readRecord()
	if err := r.readJournal(); errors.Is(err, jsonl.ErrRewritten) {
		r.relocate()
		r.forgetJournal()
		r.readRecord()
		_ = r.readJournal()
	}
	r.joinRespawns()
}

// relocate looks for the run's files in all projects, as a session's folder moves when it enters a worktree.
func (r *Reader) relocate() {
	if found := search(r.id, r.sessions); len(found) > 0 {
		kept := slices.DeleteFunc(slices.Clone(r.sessions), func(s Session) bool { return !slices.Contains(found, s) })
		r.setSessions(append(kept, slices.DeleteFunc(found, func(s Session) bool { return slices.Contains(kept, s) })...))
	}
}

// setSessions keeps the sessions in the order in which the run went through them.
func (r *Reader) setSessions(sessions []Session) {
	if slices.Equal(sessions, r.sessions) {
		return
	}
	if len(sessions) > 1 {
		written := map[Session]int64{}
		for _, session := range sessions {
			written[session] = r.orderOf(session)
		}
		slices.SortStableFunc(sessions, func(a, b Session) int { return cmp.Or(cmp.Compare(written[a], written[b]), cmp.Compare(a, b)) })
	}
	if len(sessions) < len(r.sessions) || !slices.Equal(sessions[:len(r.sessions)], r.sessions) {
		r.forgetJournal()
	}
	r.sessions = sessions
	r.writers = slices.DeleteFunc(slices.Clone(sessions), func(s Session) bool { return s != sessions[0] && s.linksTo(r.id) })
	r.Recount()
}

// orderOf gives a session's sort key. Those with a journal come first, and then the others, each by when it was last written.
func (r *Reader) orderOf(session Session) int64 {
	const afterAllJournals = 1 << 62
	if info, err := os.Lstat(session.journal(r.id)); err == nil && !session.linksTo(r.id) {
		return info.ModTime().UnixMilli()
	}
	if info, err := os.Lstat(session.transcript()); err == nil {
		return afterAllJournals + info.ModTime().UnixMilli()
	}
	return afterAllJournals
}

// Exists reports whether the run has files, or was announced so lately that it may yet get them.
func (r *Reader) Exists() bool {
	if slices.ContainsFunc(r.sessions, func(s Session) bool { return s.holds(r.id) }) {
		r.hadFiles = true
		return true
	}
	return !r.hadFiles && time.Since(r.hooked[r.lastHooked].at.Time()) < launchGrace
}

// Session returns the session that the run was launched in.
func (r *Reader) Session() Session { return r.sessions[0] }

// Config returns the config folder that the run is in.
func (r *Reader) Config() string { return r.Session().Config() }

// Cwd returns the folder that the run's session works in, or nothing while that is unknown.
func (r *Reader) Cwd() string {
	if r.cwd == "" {
		r.cwd = cmp.Or(r.Session().Cwd(), r.currentLaunch().cwd)
	}
	if r.cwd == "" && len(r.agents.all) > 0 {
		r.cwd = firstText(r.Session().agent(r.id, r.agents.all[0].id, ".jsonl"), "cwd")
	}
	return r.cwd
}

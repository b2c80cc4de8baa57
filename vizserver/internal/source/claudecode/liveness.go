package claudecode

import (
	"runtime"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
)

// recheckWindow is how lately a run must have been written to for a missing client to be looked for a second time.
const recheckWindow = time.Minute

// findOwner sets the client that runs the run, or nil. Before it calls a run ownerless that was live a moment ago, it
// reads everything afresh: the client may be newer than the shared reading of the session files, or may have just
// written the run's record in a folder that is not known yet.
func (r *Reader) findOwner(since time.Time) {
	r.searchLaunches()
	if r.kept != nil {
		// Only a run that had ended is kept, and no client can take up the copy.
		return
	}
	r.owner = r.evidence().owner(r.clientsSince(since))
	wasRunning := r.state.polled && !r.state.ended()
	if r.owner == nil && (wasRunning || r.recordErr != nil || time.Since(r.lastWrite().Time()) < recheckWindow) {
		clients := r.clientsSince(time.Now())
		r.relocate()
		r.readFiles()
		r.owner = r.evidence().owner(clients)
	}
	if r.owner == nil || !isID(r.owner.SessionID) || holdsSession(r.sessions, r.owner) {
		return
	}
	// After /clear, the run's later files go to the client's new session.
	if cleared := Session(r.sessions[0].Project() + separator + r.owner.SessionID); cleared.holds(r.id) {
		r.Include(cleared)
		r.readFiles()
	}
}

func (r *Reader) clientsSince(since time.Time) []Client { return r.clients.Since(r.Config(), since) }

func (r *Reader) evidence() *evidence {
	return &evidence{
		sessions: r.sessions, cwd: r.Cwd(), launchedAt: r.startedAt(), lastWrite: r.lastWrite(),
		resumed: r.record != nil || r.agents.restarted, launcher: r.launcher, transcripts: r,
	}
}

// lastWrite is when the journal was last written, or before there is one, when the run was launched.
func (r *Reader) lastWrite() run.Millis {
	if written := r.journal.lastWrite(); written != 0 {
		return written
	}
	if info, err := runfs.Lstat(r.sessions[0].run(r.id)); err == nil {
		return run.MillisOf(info.ModTime())
	}
	return r.currentLaunch().at
}

// lastActivity is the latest write to the journal or to the transcript of an agent that has not ended.
func (r *Reader) lastActivity() run.Millis {
	latest := r.lastWrite()
	for _, open := range r.agents.open {
		for _, path := range r.transcriptPaths(open.id) {
			if info, err := runfs.Lstat(path); err == nil {
				latest = max(latest, run.MillisOf(info.ModTime()))
			}
		}
	}
	return latest
}

// signOfLife is the time of a run's latest write, as the writer's clock gave it and as this machine's can believe it.
type signOfLife struct{ written, believed run.Millis }

// UnseenSince is zero for a run that has ended, and for one whose client is known to live. Any other counts as running
// only because its client cannot be proved dead, as in another container; for that, it is the time of the run's last
// sign of life. It moves on while the run writes, and is never in the future.
func (r *Reader) UnseenSince() run.Millis {
	if r.owner == nil || r.owner.isSeen() {
		return 0
	}
	if written := max(1, r.lastActivity(), r.currentLaunch().at); written != r.lastSign.written {
		r.lastSign = signOfLife{written, min(written, run.MillisOf(time.Now()))}
	}
	return r.lastSign.believed
}

// Launcher returns the process that a hook named as the run's client, or nil.
func (r *Reader) Launcher() *Client { return r.launcher }

// Watched returns the paths whose changes should wake the reader at once. Polling covers the rest.
func (r *Reader) Watched() []string { return r.watchedOn(runtime.GOOS) }

func (r *Reader) watchedOn(system string) []string {
	paths := []string{ClientsFolder(r.Config())}
	// On Windows a watch is an open handle, and a folder with one inside cannot be renamed. Claude Code renames a
	// session's folder when it enters a worktree, and if that fails the run cannot be resumed.
	if system == "windows" {
		return paths
	}
	for _, session := range r.sessions {
		paths = append(paths, session.journal(r.id), session.records())
	}
	return paths
}

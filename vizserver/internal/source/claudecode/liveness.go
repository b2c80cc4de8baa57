package claudecode

import (
	"os"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// doubtWindow is how fresh a journal must be for a missing client to be checked twice.
const doubtWindow = time.Minute

// findOwner looks twice before it calls a fresh run ownerless: the client may be newer than
// the reading, or may have just left its record in a folder that is not known yet.
func (r *Reader) findOwner(since time.Time) {
	r.searchLaunches()
	r.owner = r.claim().owner(r.clientsSince(since))
	wasRunning := r.state.polled && !r.state.ended()
	if r.owner == nil && (wasRunning || r.recordErr != nil || time.Since(r.lastWrite().Time()) < doubtWindow) {
		clients := r.clientsSince(time.Now())
		r.relocate()
		r.readFiles()
		r.owner = r.claim().owner(clients)
	}
	if r.owner == nil || !isID(r.owner.SessionID) || holdsSession(r.sessions, r.owner) {
		return
	}
	if cleared := Session(r.sessions[0].Project() + separator + r.owner.SessionID); cleared.holds(r.id) {
		r.Include(cleared)
		r.readFiles()
	}
}

func (r *Reader) clientsSince(since time.Time) []Client { return r.clients.Since(r.Config(), since) }

func (r *Reader) claim() *claim {
	return &claim{
		sessions: r.sessions, cwd: r.Cwd(), launchedAt: r.startedAt(), lastWrite: r.lastWrite(),
		resumed: r.record != nil || r.agents.restarted, launcher: r.launcher, survivedLeaving: r.survivedLeaving,
	}
}

// lastWrite is when the journal was last written, or before there is one, when the run was launched.
func (r *Reader) lastWrite() run.Millis {
	if written := r.journal.lastWrite(); written != 0 {
		return written
	}
	if info, err := os.Lstat(r.sessions[0].run(r.id)); err == nil {
		return run.MillisOf(info.ModTime())
	}
	return r.currentLaunch().at
}

// Launcher returns the process that a hook named as the run's client, or nil.
func (r *Reader) Launcher() *Client { return r.launcher }

// Unprovable reports whether the run counts as running only because its client cannot be proved dead.
func (r *Reader) Unprovable() bool {
	return r.owner != nil && (r.owner.foreign || r.owner.unreadable != nil)
}

// Watched returns the paths whose changes should wake the reader at once. Polling covers the rest.
func (r *Reader) Watched() []string {
	paths := []string{ClientsFolder(r.Config())}
	for _, session := range r.sessions {
		paths = append(paths, session.journal(r.id), session.records())
	}
	return paths
}

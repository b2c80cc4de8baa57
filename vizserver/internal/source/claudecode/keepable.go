package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
)

// Keepable is a run that is in Claude Code's files, in a kept copy, or in both. Claude Code's files come first, since
// only they can change. The copy is read, by the same Reader, once Claude Code has deleted any of them.
type Keepable struct {
	*Source
	// path is where the copy is or would be. It is empty for a run that cannot have one.
	path string

	// stamp is that of the copy at the last Poll, and header its first line. Both are zero while there is none.
	stamp  kept.Stamp
	header kept.Header
	// copy is set while the run is read from it.
	copy    *keptCopy
	keeping source.Keeping
}

// NewKeepable returns the source of the run with an id. It reads nothing yet. stateDir may be empty.
func NewKeepable(runID string, clients *Clients, sessions func() []Session, stateDir string) *Keepable {
	onDisk := func() []Session {
		return slices.DeleteFunc(slices.Clone(sessions()), func(s Session) bool { return s.keptFile() != "" })
	}
	k := &Keepable{Source: NewSource(runID, clients, onDisk)}
	if stateDir != "" && kept.IsRunID(runID) {
		k.path = kept.Path(stateDir, runID)
	}
	return k
}

// Close implements source.Source.
func (k *Keepable) Close() {
	k.Source.Close()
	k.copy, k.keeping = nil, source.Keeping{}
}

// HandleHook takes note of what only a hook can tell. A hook is never about a copy.
func (k *Keepable) HandleHook(hook *Hook) {
	if k.copy != nil {
		k.Close()
	}
	k.Source.HandleHook(hook)
}

// Poll implements source.Source.
func (k *Keepable) Poll(since time.Time) source.Update {
	now, useCopy := k.lookAtCopy()
	if k.copy != nil && (!useCopy || k.copy.stamp != k.stamp) {
		k.Close()
	}
	if useCopy && k.copy == nil {
		k.Close()
		k.copy = openCopy(k.id, k.stamp)
		k.reader = k.copy.newReader(k.id, k.clients)
	}
	if k.reader != nil && (now.HasCopy != k.keeping.HasCopy || now.IsBehind != k.keeping.IsBehind) {
		k.reader.pending.Reset = true
	}
	k.keeping = now
	switch {
	case useCopy:
		k.keeping.Graph, k.keeping.ControlLog = &k.copy.Graph, k.copy.ControlLog
		return k.copy.poll(k.reader, since)
	case len(k.sessions()) == 0 && (k.reader == nil || len(k.reader.sessions) == 0):
		// The copy was all that was left.
		return source.Update{Gone: true}
	default:
		return k.Source.Poll(since)
	}
}

// lookAtCopy compares the copy, if there is one, with what Claude Code has.
func (k *Keepable) lookAtCopy() (now source.Keeping, useCopy bool) {
	if k.path == "" {
		return now, false
	}
	if stamp := kept.StampOf(k.path); stamp != k.stamp {
		k.stamp = stamp
		k.header, _ = kept.ReadHeader(k.path)
	}
	if k.stamp == (kept.Stamp{}) {
		return now, false
	}
	sessions := k.sessions()
	if k.copy == nil && k.reader != nil {
		sessions = slices.Concat(sessions, k.reader.sessions)
	}
	// A session that has moved to another project is not one that was deleted.
	if slices.ContainsFunc(sessions, func(s Session) bool { return !s.holds(k.id) }) {
		sessions = search(k.id, sessions)
	}
	slices.Sort(sessions)
	original, copied := extentOf(k.id, slices.Compact(sessions)), k.header.Extent
	switch {
	case original.Files == 0:
		return source.Keeping{HasCopy: true, Imported: k.header.Imported}, true
	case k.header.ID != k.id, k.header.Imported:
		// What is damaged, or came from outside, is no copy of what this machine has.
		return now, false
	case original.LastWrite > copied.LastWrite, original.Bytes > copied.Bytes, original.Files > copied.Files:
		return source.Keeping{HasCopy: true, IsBehind: true}, false
	default:
		return source.Keeping{HasCopy: true}, original.Bytes < copied.Bytes || original.Files < copied.Files
	}
}

// Keeping tells how the run stands with its copy, as of the last Poll.
func (k *Keepable) Keeping() source.Keeping { return k.keeping }

// Facts implements source.Source. Those of a copy name no folder that anything would be read from.
func (k *Keepable) Facts() source.Facts {
	if k.copy == nil {
		return k.Source.Facts()
	}
	site := source.Site{SessionID: k.reader.Session().ID(), Cwd: k.header.Cwd, Project: k.header.Project}
	if k.copy.err != nil {
		return source.Facts{Site: site, Problems: []string{"Its kept copy, " + k.path + ", could not be read: " + reason(k.copy.err) + "."}}
	}
	return source.Facts{Site: site, Problems: k.reader.Problems()}
}

// Details implements source.Source.
func (k *Keepable) Details() api.Details {
	details := k.Source.Details()
	if k.copy == nil {
		return details
	}
	details.ScriptPath = k.copy.ScriptPath
	if k.copy.WasResumable {
		details.ResumeSteps = []api.ResumeStep{{Text: "This is a kept copy, which Claude Code cannot resume. \"cwviz-serve rewind " + k.id + " --failed\" goes on from it."}}
	}
	return details
}

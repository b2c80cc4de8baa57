package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
)

// RunFiles is what the names, sizes and times of a run's files tell. Finding that opens no file.
type RunFiles struct {
	ID string
	// Sessions hold a folder or a record of the run.
	Sessions []Session
	// LastWrite is when the journal or the record was last written. The run began no later.
	LastWrite run.Millis
	// Bytes is the size of the journal and the record. It shows a change where file times are too coarse to.
	Bytes int64
}

// Scan finds every run under the config folders. Folders that cannot be read are passed over.
func Scan(configs []string) map[string]*RunFiles {
	var sessions []Session
	for _, config := range configs {
		for _, projectFolder := range foldersIn(projects(config)) {
			for _, session := range foldersIn(projectFolder) {
				sessions = append(sessions, Session(session))
			}
		}
	}
	return ScanSessions(sessions)
}

// ScanSessions finds the runs in some sessions.
func ScanSessions(sessions []Session) map[string]*RunFiles {
	found := make([][]RunFiles, len(sessions))
	parallel.Each(len(sessions), func(i int) { found[i] = sessions[i].runFiles() })
	runs := map[string]*RunFiles{}
	for _, inSession := range found {
		for i := range inSession {
			next := &inSession[i]
			if known := runs[next.ID]; known != nil {
				known.Merge(next)
				known.Bytes += next.Bytes
			} else {
				runs[next.ID] = next
			}
		}
	}
	return runs
}

// Merge adds the sessions and the time of other files of the same run.
func (s *RunFiles) Merge(other *RunFiles) {
	for _, session := range other.Sessions {
		if !slices.Contains(s.Sessions, session) {
			s.Sessions = append(slices.Clip(s.Sessions), session)
		}
	}
	s.LastWrite = max(s.LastWrite, other.LastWrite)
}

// RecordedStart returns when the record says that its launch began, or zero. The run began no later.
// It is for when file times say too little, as in a folder that was copied.
func (s *RunFiles) RecordedStart() (start run.Millis) {
	for _, session := range s.Sessions {
		start = max(start, session.keptHeader().StartedAt)
		jsonl.Peek(session.record(s.ID), func(head string) {
			// A number at the very end of what was read may be cut short.
			if found := gjson.Get(head, "startTime"); found.Index+len(found.Raw) < len(head) {
				start = max(start, run.Millis(found.Int()))
			}
		})
	}
	return start
}

func (s Session) runFiles() (found []RunFiles) {
	add := func(id string, paths ...string) {
		for _, path := range paths {
			if info, err := os.Lstat(path); err == nil {
				found = append(found, RunFiles{id, []Session{s}, run.MillisOf(info.ModTime()), info.Size()})
				return
			}
		}
	}
	for _, id := range namesIn(s.runs()) {
		if isID(id) {
			add(id, s.journal(id), s.run(id))
		}
	}
	for _, name := range namesIn(s.records()) {
		if id, ok := strings.CutSuffix(name, ".json"); ok && strings.HasPrefix(id, "wf_") && isID(id) {
			add(id, s.record(id))
		}
	}
	return found
}

// FindSessions returns the folders that sessions with these ids have, or will have, in any project.
func FindSessions(config string, ids ...string) (sessions []Session) {
	for _, projectFolder := range foldersIn(projects(config)) {
		for _, id := range ids {
			if s := Session(filepath.Join(projectFolder, id)); isID(id) && s.Exists() {
				sessions = append(sessions, s)
			}
		}
	}
	return sessions
}

// Exists reports whether the session has a folder or a transcript here.
func (s Session) Exists() bool { return exists(s.transcript()) || exists(string(s)) }

// search looks for a run wherever it can have gone: a session that moved to another project, or a new one after /clear.
func search(runID string, known []Session) (found []Session) {
	candidates := slices.Clone(known)
	for _, session := range known {
		candidates = append(candidates, FindSessions(session.Config(), session.ID())...)
	}
	searched := map[string]bool{}
	for _, candidate := range candidates {
		if searched[candidate.Project()] {
			continue
		}
		searched[candidate.Project()] = true
		for _, folder := range foldersIn(candidate.Project()) {
			if Session(folder).holds(runID) {
				found = append(found, Session(folder))
			}
		}
	}
	return found
}

// namesIn lists a folder. One that cannot be read is empty.
func namesIn(folder string) []string { return runfs.NamesIn(folder) }

// foldersIn returns the paths of the folders in a folder, and of the links, which may lead to folders.
func foldersIn(parent string) (paths []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() || project.IsLink(entry.Type()) {
			paths = append(paths, parent+separator+entry.Name())
		}
	}
	return paths
}

package claudecode

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
)

// A scan opens no kept run, so it cannot know its sessions. One that only cwviz still has gets a stand-in for them: a
// session below the path of its file, in which nothing can exist.
const standInSuffix = kept.Suffix + separator + "projects" + separator + "kept" + separator + "."

// keptFile returns the file that a stand-in is for, or nothing for any other session.
func (s Session) keptFile() string {
	if stem, ok := strings.CutSuffix(string(s), standInSuffix); ok {
		return stem + kept.Suffix
	}
	return ""
}

// keptHeader returns the header of a stand-in's file. That of any other session, and of a damaged file, is zero.
func (s Session) keptHeader() (header kept.Header) {
	if file := s.keptFile(); file != "" {
		header, _ = kept.ReadHeader(file)
	}
	return header
}

// Repository returns the root of the repository that the session worked in, or nothing if that is not known.
func (s Session) Repository() string {
	if s.keptFile() != "" {
		return s.keptHeader().Project
	}
	return source.ProjectOf(s.Cwd())
}

// AddKept adds the kept runs of a state folder to those that a scan has found. It opens none of them.
func AddKept(found map[string]*RunFiles, stateDir string) {
	if stateDir == "" {
		return
	}
	files, _ := os.ReadDir(keepall.Folder(stateDir))
	for _, file := range files {
		id, ok := strings.CutSuffix(file.Name(), kept.Suffix)
		info, err := file.Info()
		switch {
		case !ok || !kept.IsRunID(id) || err != nil:
		case found[id] != nil:
			// A copy that comes, goes or is replaced changes the run's row.
			found[id].Bytes += info.Size()
		default:
			standIn := Session(filepath.Join(keepall.Folder(stateDir), id) + standInSuffix)
			found[id] = &RunFiles{ID: id, Sessions: []Session{standIn}, LastWrite: run.MillisOf(info.ModTime()), Bytes: info.Size()}
		}
	}
}

// extentOf measures what sessions hold of a run.
func extentOf(runID string, sessions []Session) (extent kept.Extent) {
	add := func(path string) {
		if info, err := os.Lstat(path); err == nil {
			extent.LastWrite, extent.Bytes = max(extent.LastWrite, run.MillisOf(info.ModTime())), extent.Bytes+info.Size()
		}
	}
	for _, session := range sessions {
		add(session.record(runID))
		if session.holds(runID) {
			extent.Files++
			// The main transcript has the launches, and so the arguments of a run with no record.
			if _, err := os.Lstat(session.transcript()); err == nil {
				extent.Files++
			}
		}
		if !session.linksTo(runID) {
			add(session.journal(runID))
			extent.Files += len(namesIn(session.run(runID)))
		}
	}
	return extent
}

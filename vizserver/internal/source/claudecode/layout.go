// Package claudecode reads what Claude Code writes and turns it into events.
// In the server, only it and package transcript know those formats. They gain fields and rows between versions,
// so whatever is not known is ignored. It never writes.
package claudecode

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
)

const separator = string(filepath.Separator)

// Session is the path of a session's folder: <config>/projects/<project>/<session>.
type Session string

// ID returns the session's id.
func (s Session) ID() string { return filepath.Base(string(s)) }

// Config returns the config folder that holds the session.
func (s Session) Config() string { return filepath.Dir(filepath.Dir(s.Project())) }

// Project returns the folder that holds the session, whose name says nothing certain of its working folder.
func (s Session) Project() string { return filepath.Dir(string(s)) }

func (s Session) transcript() string { return string(s) + ".jsonl" }
func (s Session) records() string    { return string(s) + separator + "workflows" }
func (s Session) scripts() string    { return s.records() + separator + "scripts" }
func (s Session) runs() string       { return string(s) + separator + "subagents" + separator + "workflows" }

func (s Session) record(runID string) string  { return s.records() + separator + runID + ".json" }
func (s Session) run(runID string) string     { return s.runs() + separator + runID }
func (s Session) journal(runID string) string { return s.run(runID) + separator + "journal.jsonl" }

func (s Session) agent(runID, agentID, extension string) string {
	return s.run(runID) + separator + "agent-" + agentID + extension
}

// holds reports whether the session has a folder or a record of the run.
func (s Session) holds(runID string) bool { return exists(s.run(runID)) || exists(s.record(runID)) }

// linksTo reports whether the session's folder of the run is only a link to another session's.
// A session that is moved to the background gets such a link, which on Windows is a junction.
func (s Session) linksTo(runID string) bool {
	info, err := os.Lstat(s.run(runID))
	return err == nil && project.IsLink(info.Mode())
}

func projects(config string) string { return config + separator + "projects" }

// isID reports whether an id from a file or a hook is safe as one segment of a path.
func isID(id string) bool { return controldir.IsName(id) }

func exists(path string) bool {
	_, err := runfs.Lstat(path)
	return err == nil
}

var errTooLarge = errors.New("too large")

func readFile(path string, limit int64) (string, error) {
	info, err := jsonl.Stat(path)
	if err != nil {
		return "", err
	}
	if info.Size() > limit {
		return "", &fs.PathError{Op: "read", Path: path, Err: errTooLarge}
	}
	data, err := runfs.ReadFile(path)
	return jsonl.AsString(data), err
}

// stamp tells whether a file has changed.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

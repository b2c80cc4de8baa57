package control

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/internal/payload"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/hookfwd/state"
)

// An agent is the sender of one event, and what file names alone tell about it.
type agent struct {
	id    string
	event payload.Payload
	// stateDir is empty when the state folder cannot be found, and folders then lead nowhere. A gate in a graph file counts even so.
	stateDir string
	folders  controldir.Dir
	// maxUSD is the cap for all runs as the hook was given it.
	maxUSD string
}

func newAgent(event payload.Payload) *agent {
	a := &agent{id: event.Text("agent_id"), event: event, folders: controldir.In(os.DevNull), maxUSD: controldir.NoCap}
	if dir, err := state.Dir(); err == nil {
		a.stateDir, a.folders = dir, controldir.In(dir)
	}
	return a
}

func (a *agent) marker(folder string) string { return filepath.Join(folder, a.id) }

// mayHavePending errs towards yes: a wrong yes costs one question, and a wrong no opens a gate.
func (a *agent) mayHavePending() bool {
	if exists(a.marker(a.folders.Agents())) {
		return true
	}
	files, listed := a.graphFiles()
	if cleared, err := os.Stat(a.marker(a.folders.Cleared())); err == nil {
		files = slices.DeleteFunc(files, func(file project.GraphFile) bool {
			info, err := os.Stat(file.Path)
			return err == nil && info.ModTime().Before(cleared.ModTime())
		})
	} else if armed, err := a.markedRuns(a.folders.Armed()); !listed || err != nil || len(armed) > 0 {
		return true
	}
	return slices.ContainsFunc(files, func(file project.GraphFile) bool { return controldir.MaySetGate(file.Path) })
}

// mayBeCapped reports whether the agent can be in a run with a cap.
func (a *agent) mayBeCapped() bool {
	if a.maxUSD != controldir.NoCap {
		_, ordinary := a.findRun()
		return !ordinary
	}
	capped, _ := a.markedRuns(a.folders.Capped())
	return len(capped) > 0
}

// mayBeGated stands in for a decision that could not be had. It is false of an ordinary subagent,
// and of an agent whose run has no gate in its log and whose workflow has none in a graph file.
func (a *agent) mayBeGated() bool {
	if exists(a.marker(a.folders.Held())) {
		return true
	}
	runID, ordinary := a.findRun()
	if ordinary {
		return false
	}
	armed, _ := a.markedRuns(a.folders.Armed())
	for _, id := range armed {
		log, err := os.ReadFile(a.folders.Log(id))
		if err != nil && !controldir.IsAbsent(err) || bytes.Contains(log, []byte(`"kind":"gate"`)) {
			return true
		}
	}
	files, listed := a.graphFiles()
	workflow := a.workflowOf(runID)
	return !listed || slices.ContainsFunc(files, func(file project.GraphFile) bool {
		return (file.Stem == "" || file.MayBeFor(workflow)) && controldir.MaySetGate(file.Path)
	})
}

// graphFiles returns the project's graph files, and with no Stem those that --graph or CWVIZ_GRAPH names.
// listed is false when a viz folder is there but cannot be read.
func (a *agent) graphFiles() (files []project.GraphFile, listed bool) {
	listed = true
	for _, dir := range project.VizDirs(os.Getenv("CLAUDE_PROJECT_DIR"), a.event.Text("cwd")) {
		found, err := project.GraphFiles(dir)
		files, listed = append(files, found...), listed && err == nil
	}
	flagged, _ := os.ReadFile(a.folders.Graph())
	for _, path := range []string{string(flagged), os.Getenv("CWVIZ_GRAPH")} {
		if path != "" {
			files = append(files, project.GraphFile{Path: path})
		}
	}
	return files, listed
}

// markedRuns returns the runs that have a marker in a folder and that the agent can be in.
// Just after /clear, an agent of any run can have no file in its session yet.
func (a *agent) markedRuns(folder string) (ids []string, err error) {
	markers, err := os.ReadDir(folder)
	if controldir.IsAbsent(err) {
		return nil, nil
	}
	if len(markers) == 0 {
		return nil, err
	}
	runID, ordinary := a.findRun()
	for _, marker := range markers {
		if !ordinary && (runID == "" || marker.Name() == runID) {
			ids = append(ids, marker.Name())
		}
	}
	return ids, err
}

// findRun looks for the agent's meta file, whose folder tells its run or that it is an ordinary subagent.
func (a *agent) findRun() (runID string, ordinary bool) {
	subagents, meta := filepath.Join(a.session(), "subagents"), "agent-"+a.id+".meta.json"
	for _, id := range namesIn(filepath.Join(subagents, "workflows")) {
		if exists(filepath.Join(subagents, "workflows", id, meta)) {
			return id, false
		}
	}
	return "", exists(filepath.Join(subagents, meta))
}

// workflowOf returns a run's workflow as the name of its saved script spells it. It returns nothing when there is
// no such copy, or when the run has called a child workflow, whose agents have the child's gates.
func (a *agent) workflowOf(runID string) string {
	journal, _ := os.ReadFile(filepath.Join(a.session(), "subagents", "workflows", runID, "journal.jsonl"))
	if bytes.Contains(journal, []byte(`"phase":"▸ `)) {
		return ""
	}
	for _, script := range namesIn(filepath.Join(a.session(), "workflows", "scripts")) {
		if name, ok := strings.CutSuffix(script, "-"+runID+".js"); ok {
			return name
		}
	}
	return ""
}

func (a *agent) session() string {
	return strings.TrimSuffix(a.event.Text("transcript_path"), ".jsonl")
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

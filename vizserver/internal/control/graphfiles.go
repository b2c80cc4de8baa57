package control

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
)

// rememberGatedFile notes which file gives the run its gates. They then outlast the file being moved, an editor
// emptying it for a moment as it saves, and the end of a server that had it as --graph.
func (l *runLog) rememberGatedFile(shown *api.Run) {
	if shown.GraphSource != graphs.SourceConfig {
		return
	}
	switch hasGates := slices.ContainsFunc(shown.Graph.Nodes, func(node api.Node) bool { return node.Gate }); {
	case hasGates && l.gatedFile != shown.GraphFile:
		l.add(agentEntry(entryGatedFile, "", shown.GraphFile))
	case !hasGates && l.gatedFile == shown.GraphFile:
		l.add(agentEntry(entryGatedFile, "", ""))
	}
}

// reasonInOtherFiles looks for a gate in the graph files that are meant for the agent but are not its run's graph:
// one that does not load, is misnamed or comes second to another, and that of the child workflow that it is in.
func (l *runLog) reasonInOtherFiles(q *Question, at *position) string {
	files, err := otherFiles(q, at)
	if err != nil && at.Run.GraphSource != graphs.SourceConfig {
		return "approval, as the folder of graph files could not be read: " + err.Error()
	}
	if l.gatedFile != "" {
		files = append(files, l.gatedFile)
	}
	step := vizgraph.Step{Label: at.step.Label}
	if childOf(at.step) == "" && !at.step.PhaseOfNode {
		step.Phase = at.step.Phase
	}
	for _, path := range files {
		if path == at.Run.GraphFile {
			continue
		}
		graph, err := loadGraph(path)
		if err != nil {
			return "approval, as " + filepath.Base(path) + " may set gates and could not be loaded"
		}
		match := vizgraph.NewMatcher(graph).Match(step)
		placement := overlay.Placement{Node: match.Node, Fits: match.Fits}
		gated := slices.IndexFunc(graph.Nodes, func(n vizgraph.Node) bool { return mayBeOn(placement, n.ID) && l.isGated(n.ID, n.Gate) })
		switch {
		case gated >= 0 && match.Proved:
			return atGate + " in " + filepath.Base(path)
		case gated >= 0:
			return mayBeOnGated(graph.Nodes[gated].Label) + " in " + filepath.Base(path)
		}
	}
	return ""
}

// otherFiles returns the graph files that may set a gate and be meant for the agent's workflow or child workflow.
func otherFiles(q *Question, at *position) (paths []string, err error) {
	name, child := at.Run.Name, childOf(at.step)
	for _, dir := range project.VizDirs(at.site.Project, q.ProjectDir, q.Cwd) {
		files, listErr := project.GraphFiles(dir)
		err = errors.Join(err, listErr)
		for _, file := range files {
			if file.Path == at.Run.GraphFile || !controldir.MaySetGate(file.Path) {
				continue
			}
			// Beside a workflow's own file, one that only has its name inside is taken for a spare copy.
			if file.MayBeFor(name) || child != "" && file.MayBeFor(child) || at.Run.GraphSource != graphs.SourceConfig && isGraphOf(file.Path, name) {
				paths = append(paths, file.Path)
			}
		}
	}
	if q.GraphFile != "" && controldir.MaySetGate(q.GraphFile) && mayBeGraphOf(q.GraphFile, name, child) {
		paths = append(paths, q.GraphFile)
	}
	return paths, err
}

// childOf returns the name of the child workflow that a step is in, or nothing.
func childOf(step *api.Step) string {
	name, isChild := strings.CutPrefix(step.Phase, vizgraph.ChildPhasePrefix)
	if !isChild {
		return ""
	}
	// A child that runs more than once gets a number.
	name, _, _ = strings.Cut(name, " #")
	return name
}

func isGraphOf(path, workflow string) bool {
	graph, err := loadGraph(path)
	return err == nil && graph.Name == workflow
}

// mayBeGraphOf is for a file whose name says nothing. If it does not load, it is enough that its text has the name.
func mayBeGraphOf(path, workflow, child string) bool {
	if graph, err := loadGraph(path); err == nil {
		return workflow == "" || graph.Name == workflow || graph.Name == child
	}
	text, err := readRegular(path)
	return err != nil || bytes.Contains(bytes.ReplaceAll(text, []byte{0}, nil), []byte(workflow))
}

func loadGraph(path string) (*vizgraph.Graph, error) {
	text, err := readRegular(path)
	if err != nil {
		return nil, err
	}
	return vizgraph.Parse(text)
}

// readRegular refuses a pipe, which would block, and a file too large to be a graph.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > vizgraph.MaxFileBytes {
		return nil, errors.Join(err, errors.New("not a graph file"))
	}
	return os.ReadFile(path)
}

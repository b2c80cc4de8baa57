package graphs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// settling is how long after its last change a file may change again and keep its time.
const settling = 2 * time.Second

// A graphFile is one reading of a .viz.yaml.
type graphFile struct {
	info fs.FileInfo
	// settled tells that the file was old enough when it was read for info to prove it unchanged.
	settled bool
	text    string
	fault   string
	choice  Choice
}

// configured returns the graph that a file gives the run, or no graph.
func (c *Chooser) configured(s Subject) Choice {
	var unusable Choice
	if c.flagFile != "" {
		choice, found := c.load(c.flagFile, os.Open)
		name := c.flagName
		if choice.Graph != nil {
			name = choice.Graph.Name
		} else if !found {
			choice = unusableGraph(c.flagFile + " is gone.").withFaultsOf(c.flagFile)
		}
		if s.Name == name || s.Name == "" && s.Posted {
			if choice.Graph != nil {
				return choice
			}
			unusable = choice
		}
	}
	choice := noGraph("")
	switch {
	case s.Kept != nil:
		choice = c.loadKept(s.Kept)
	case s.Name == "":
	case s.Posted && c.stateDir != "":
		choice = c.loadEitherSuffix(filepath.Join(c.stateDir, graphsFolder, fileName(s.Name)), openInFolder)
	case !s.Posted && s.Project != "":
		choice = c.loadEitherSuffix(ProjectFile(s.Project, s.Name), os.Open)
	}
	if unusable.Note != "" && choice.Graph == nil {
		choice.Rules = verdict.Fallback()
	}
	choice.Note, choice.Findings = sentences(unusable.Note, choice.Note), slices.Concat(unusable.Findings, choice.Findings)
	return choice
}

// ProjectFile returns the path at which a project keeps a workflow's graph file.
func ProjectFile(projectDir, workflow string) string {
	return filepath.Join(project.VizDir(projectDir), projectFileName(workflow))
}

// loadEitherSuffix loads the .viz.yaml at path, or else the .viz.yml beside it.
func (c *Chooser) loadEitherSuffix(path string, open opener) Choice {
	other := strings.TrimSuffix(path, project.GraphSuffixes[0]) + project.GraphSuffixes[1]
	choice, found := c.load(path, open)
	otherChoice, otherFound := c.load(other, open)
	switch {
	// A generated file gives way to one that someone wrote.
	case otherFound && (!found || choice.Source == SourceScript):
		return otherChoice
	case otherChoice.Graph != nil:
		choice.Note = sentences(choice.Note, fmt.Sprintf("%s is not used, as %s comes first.", other, filepath.Base(path)))
	}
	return choice
}

func openInFolder(path string) (*os.File, error) { return os.OpenInRoot(filepath.Split(path)) }

// load returns the graph in a file, and whether there is such a file.
func (c *Chooser) load(path string, open opener) (Choice, bool) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return unreadableGraph(err).withFaultsOf(path), true
	} else if err != nil {
		return noGraph(""), false
	}
	known, ok := c.files.get(path)
	if ok && known.settled && sameFile(known.info, info) {
		return known.choice, true
	}

	file := &graphFile{info: info, settled: time.Since(info.ModTime()).Abs() > settling}
	if file.text, err = readText(path, vizgraph.MaxFileBytes, open); err != nil {
		file.fault = err.Error()
	}
	sameText := func(other *graphFile) bool { return other.text == file.text && other.fault == file.fault }
	switch {
	case ok && sameText(known):
		file.choice = known.choice
	case err != nil:
		file.choice = unreadableGraph(err).withFaultsOf(path)
	default:
		file.choice = parseGraph(path, file.text).withFaultsOf(path)
	}
	standing := c.files.put(path, file, len(file.text), func(other *graphFile) bool { return other != known && sameText(other) })
	if standing == file && file.choice.Graph == nil && (!ok || !sameText(known)) {
		c.log.Warn("graph file not used", "file", path, "why", file.choice.Note)
	}
	return standing.choice, true
}

func sameFile(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b)
}

// parseGraph reads the text of the .viz.yaml at path.
func parseGraph(path, text string) Choice {
	graph, err := vizgraph.Parse([]byte(text))
	if err != nil {
		return invalidGraph(path, err)
	}
	choice := Choice{Graph: graph, Source: SourceConfig, File: path, Description: graph.Description, Rules: verdict.Default().Extend(graph.Verdicts)}
	if isGenerated(text) {
		choice.Source = SourceScript
	}
	for _, group := range graph.Groups {
		if group.Parent == "" && group.Workflow == "" {
			choice.Phases = append(choice.Phases, group.Label)
		}
	}
	return choice
}

// unusableGraph stands for a file that applies to the run and does not load, so that its verdict rules are missing.
func unusableGraph(why string) Choice {
	choice := noGraph(why)
	choice.Rules = verdict.Fallback()
	return choice
}

// withFaultsOf marks the faults of a run's graph file as that file's, so that they are not taken for the script's.
func (c Choice) withFaultsOf(path string) Choice {
	if c.Graph == nil && len(c.Findings) == 0 {
		c.Findings = []api.Finding{{Code: "unreadable", Message: c.Note}}
	}
	for i := range c.Findings {
		c.Findings[i].File = path
	}
	return c
}

func unreadableGraph(err error) Choice {
	return unusableGraph(fmt.Sprintf("The graph file could not be used: %v.", err))
}

func invalidGraph(path string, err error) Choice {
	faults := vizgraph.Errors{{Message: err.Error()}}
	errors.As(err, &faults)
	choice := unusableGraph(fmt.Sprintf("%s is not a valid graph: %v%s.", path, faults[0], andMore(len(faults)-1)))
	for _, fault := range faults {
		finding := api.Finding{Code: string(fault.Code), Line: fault.Line, Message: fault.Message}
		if fault.Node != "" {
			finding.Message = fmt.Sprintf("node %q: %s", fault.Node, fault.Message)
		}
		choice.Findings = append(choice.Findings, finding)
	}
	return choice
}

func andMore(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(", and %d more", count)
}

// Package preview is the source of a script or graph file that is shown with no run.
//
// Each save is drawn at once, without running anything. A script is then rehearsed in the background, and when that has
// ended, the preview has the findings and the steps of one rehearsed route.
package preview

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/rehearsed"
)

// saveTime is how long an editor may take to save. Many remove or empty a file before they write it.
const saveTime = 500 * time.Millisecond

// Options say what to preview.
type Options struct {
	Path, ConfigDir string
	// Args is the JSON of the arguments to rehearse with. Without it they are inferred.
	Args json.RawMessage
	// PastRuns gives what the estimate rests on, and Rehearsed tells that a Poll has news of the rehearsal.
	// Both are called from another goroutine.
	PastRuns  func(workflow, project string) []forecast.PastRun
	Rehearsed func()
}

// Source draws and rehearses a file, and again each time that it or one of its child workflows is saved.
type Source struct {
	source.InMemory
	options Options
	site    source.Site
	past    pastRuns

	// stamp is that of the file when it was last drawn.
	stamp graphs.Stamp
	file  *scriptfile.File
	name  string
	// unreadableSince is zero while the file can be read.
	unreadableSince time.Time
	problems        []string

	// job rehearses the file. It is nil until the first Poll.
	job *job
	// outcome is that of the job as Poll last reported it.
	outcome *outcome
}

// Open draws the file at a path. It refuses one that is neither a script nor a graph. Nothing runs until the first Poll.
func Open(options Options) (*Source, error) {
	options.Path = filepath.Clean(options.Path)
	s := &Source{options: options, name: filepath.Base(options.Path), outcome: &outcome{}}
	s.site = source.Site{ConfigDir: options.ConfigDir, Project: source.ProjectOf(filepath.Dir(options.Path))}
	return s, s.load()
}

// ID returns the id under which the file is shown. It is the same for each preview of one path with the same arguments.
func (s *Source) ID() string {
	sum := sha256.Sum256([]byte(s.options.Path + "\x00" + string(s.options.Args)))
	return "preview-" + hex.EncodeToString(sum[:6])
}

func (s *Source) load() error {
	stamp := graphs.StampOf(s.options.Path)
	if s.file != nil && stamp == s.stamp && !s.file.Children.Edited() {
		return nil
	}
	file, err := scriptfile.Read(s.options.Path, s.options.ConfigDir)
	if err != nil {
		return err
	}
	// The page shows the text, so no other kind of file may take the script's place.
	if err := file.Check(); err != nil {
		return err
	}
	s.stamp, s.file = stamp, &file
	if file.Graph != nil {
		s.name = file.Graph.Name
	}
	return nil
}

// reload keeps the last picture while the file cannot be read, and says so unless a save may still be going on.
func (s *Source) reload() {
	err := s.load()
	switch {
	case err == nil:
		s.unreadableSince, s.problems = time.Time{}, nil
	case s.unreadableSince.IsZero():
		s.unreadableSince = time.Now()
	case time.Since(s.unreadableSince) > saveTime:
		s.problems = []string{"The file could not be read again: " + err.Error() + "."}
	}
}

// Traits implements source.Source.
func (s *Source) Traits() source.Traits { return source.Traits{Kind: view.FromPreview} }

// Poll reads the file again if it has changed, and takes what its rehearsal has found so far. It never waits for one.
func (s *Source) Poll(time.Time) source.Update {
	s.reload()
	if s.job == nil || s.job.file != s.file {
		s.rehearseAgain()
	}
	latest := s.job.latest.Load()
	if latest == s.outcome {
		return source.Update{}
	}
	s.outcome = latest
	events := []run.Event{{Kind: run.RunStart, Workflow: s.name}}
	if route := s.outcome.report.Run; route != nil {
		events = append(events, rehearsed.Events(route)...)
	}
	return source.Update{Reset: true, Events: events}
}

// Facts gives the file's own graph, and its rehearsal.
func (s *Source) Facts() source.Facts {
	return source.Facts{Site: s.site, Problems: s.problems, Graph: &s.file.Choice, Trace: s.outcome.trace, Rehearsal: s.outcome.summary}
}

// Script returns the file's text.
func (s *Source) Script() source.Script { return source.Script{Source: s.file.Text} }

// Details returns the file's text and path, with the arguments, logs and end of its rehearsed run.
func (s *Source) Details() api.Details {
	details := rehearsed.Details(&s.outcome.report)
	details.Script, details.ScriptPath = s.file.Text, s.options.Path
	return details
}

// Step returns the prompt, the options and the stand-in's answer of a rehearsed step.
func (s *Source) Step(step *run.Step) api.StepDetails {
	return rehearsed.Step(&s.outcome.report.Run.Calls[step.Index])
}

// Result returns nothing, as a stand-in's answer is no result.
func (s *Source) Result(*run.Step) string { return "" }

// Watched returns the file. Its children are left to polling.
func (s *Source) Watched() []string { return []string{s.options.Path} }

// Package preview is the source of a script or graph file that is shown with no run.
package preview

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Source draws a file, and again each time that it is saved.
type Source struct {
	source.InMemory
	path, configDir string
	// seen describes the file as it was when it was last drawn.
	seen     os.FileInfo
	file     scriptfile.File
	name     string
	problems []string
	// told is the state of the file that Poll last reported.
	told os.FileInfo
}

// Open draws the file at a path. It refuses one that is neither a script nor a graph.
func Open(path, configDir string) (*Source, error) {
	s := &Source{path: filepath.Clean(path), configDir: configDir, name: filepath.Base(path)}
	return s, s.load()
}

// ID returns the id under which the file is shown. It is the same for each preview of one path.
func (s *Source) ID() string {
	sum := sha256.Sum256([]byte(s.path))
	return "preview-" + hex.EncodeToString(sum[:6])
}

func (s *Source) load() error {
	info, err := os.Stat(s.path)
	if err != nil {
		return err
	}
	if s.seen != nil && info.Size() == s.seen.Size() && info.ModTime().Equal(s.seen.ModTime()) {
		return nil
	}
	file, err := scriptfile.Read(s.path, s.configDir)
	if err != nil {
		return err
	}
	// The page shows the text, so no other kind of file may take the script's place.
	if err := file.Check(); err != nil {
		return err
	}
	s.seen, s.file = info, file
	if file.Graph != nil {
		s.name = file.Graph.Name
	}
	return nil
}

// Traits implements source.Source.
func (s *Source) Traits() source.Traits { return source.Traits{Kind: view.FromPreview} }

// Poll reads the file again if it has changed. While it cannot be read the last picture stays, because many editors
// remove a file in order to save it.
func (s *Source) Poll(time.Time) source.Update {
	s.problems = nil
	if err := s.load(); err != nil {
		s.problems = []string{"The file could not be read again: " + err.Error() + "."}
	}
	if s.told == s.seen {
		return source.Update{}
	}
	s.told = s.seen
	return source.Update{Reset: true, Events: []run.Event{{Kind: run.RunStart, Workflow: s.name}}}
}

// Facts gives the file's own graph.
func (s *Source) Facts() source.Facts {
	site := source.Site{ConfigDir: s.configDir, Project: source.ProjectOf(filepath.Dir(s.path))}
	return source.Facts{Site: site, Problems: s.problems, Graph: &s.file.Choice}
}

// Script returns the file's text.
func (s *Source) Script() source.Script { return source.Script{Source: s.file.Text} }

// Details returns the file's text and path.
func (s *Source) Details() api.Details {
	return api.Details{Script: s.file.Text, ScriptPath: s.path, Logs: []string{}}
}

// Step returns nothing, as a preview has no steps.
func (s *Source) Step(*run.Step) api.StepDetails { return api.StepDetails{} }

// Result returns nothing, as a preview has no steps.
func (s *Source) Result(*run.Step) string { return "" }

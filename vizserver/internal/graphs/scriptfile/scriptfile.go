// Package scriptfile reads a script or graph file that is to be shown, and tells it from any other file.
package scriptfile

import (
	"fmt"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
)

// File is what is known of a file.
type File struct {
	graphs.Choice
	// IsWorkflow tells a script or graph, though perhaps a broken one. Nothing of another file may be shown.
	IsWorkflow bool
	Text       string
}

// HasSuffix reports whether a path is named like a script or a .viz.yaml.
func HasSuffix(path string) bool {
	return isGraph(path) || endsIn(path, ".js", ".mjs", ".cjs")
}

func isGraph(path string) bool { return endsIn(path, ".viz.yaml", ".viz.yml") }

func endsIn(path string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(strings.ToLower(path), suffix) {
			return true
		}
	}
	return false
}

// Read draws a file.
func Read(path, configDir string) (File, error) {
	choice, text, err := graphs.FromFile(path, configDir)
	if err != nil {
		return File{}, err
	}
	return File{choice, choice.Graph != nil || isGraph(path) || looksLikeScript(text), text}, nil
}

// looksLikeScript judges a text that may not parse, and so has no syntax tree to ask.
func looksLikeScript(text string) bool {
	packed := strings.Join(strings.Fields(text), "")
	return strings.Contains(packed, "exportconstmeta={") && (strings.Contains(packed, "agent(") || strings.Contains(packed, "workflow("))
}

// IsScript tells a script from a graph file.
func (f *File) IsScript() bool { return !graphs.IsGraphFile(f.File) }

// Check refuses a file that is no workflow.
func (f *File) Check() error {
	if f.IsWorkflow {
		return nil
	}
	return fmt.Errorf("%s is not a .viz.yaml, nor a workflow script, which begins with export const meta = {…} and calls agent()", f.File)
}

// Saved returns the path of the saved workflow with a name, or nothing.
func Saved(name, cwd, configDir string) string {
	for _, saved := range graphs.SavedWorkflows(cwd, configDir) {
		if saved.Name == name {
			return saved.Path
		}
	}
	return ""
}

package transcript

import (
	"path/filepath"
	"slices"
	"strings"
)

// editedFiles notes which files an agent has changed with its edit tools, as its transcript grows.
type editedFiles struct {
	// paths only grows, so it can be handed out without a copy.
	paths []string
	seen  map[string]bool
}

func (e *editedFiles) add(path string) {
	if e.seen == nil {
		e.seen = map[string]bool{}
	}
	if !e.seen[path] {
		e.paths, e.seen[path] = append(e.paths, path), true
	}
}

// list returns the paths so far, which later edits leave alone.
func (e *editedFiles) list() []string { return slices.Clip(e.paths) }

// resolve spells a path of a call in one way, from the root on. The result shares no memory with the row.
func (m *Message) resolve(path string) string {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "/") {
		path = filepath.Join(m.Field("cwd").Str, path)
	}
	return strings.Clone(filepath.Clean(path))
}

func changesFiles(tool string) bool {
	return tool == "Edit" || tool == "MultiEdit" || tool == "Write" || tool == "NotebookEdit"
}

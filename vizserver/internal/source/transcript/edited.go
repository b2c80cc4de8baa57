package transcript

import (
	"path/filepath"
	"slices"
	"strings"
)

// editedFiles notes which files an agent has changed with its edit tools, as its transcript grows.
type editedFiles struct {
	// asked has the path of each edit that has no result yet, by the call's id.
	asked map[string]string
	// paths only grows, so it can be handed out without a copy.
	paths []string
	seen  map[string]bool
}

func (e *editedFiles) add(m *Message, block Block) {
	if change, ok := ChangeOf(block); ok {
		if e.asked == nil {
			e.asked, e.seen = map[string]string{}, map[string]bool{}
		}
		e.asked[strings.Clone(block.ToolID())] = m.resolve(change.Path)
	}
	if block.Kind != ToolResult || len(e.asked) == 0 {
		return
	}
	id := block.ToolID()
	if path, ok := e.asked[id]; ok && !block.IsError() && !e.seen[path] {
		e.paths, e.seen[path] = append(e.paths, path), true
	}
	delete(e.asked, id)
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

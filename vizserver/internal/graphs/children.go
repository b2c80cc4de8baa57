package graphs

import (
	"sync"

	"github.com/cwviz/cwviz/wfparse"
)

// Children are the child workflows of one launch. Each is read once, so that the run is retraced with the very text
// that its graph was drawn from. It is safe for concurrent use, and nil has no children.
type Children struct {
	mu     sync.Mutex
	finder *childFinder
	texts  map[wfparse.Ref]string
}

func (c *Children) find(ref wfparse.Ref) (string, bool) {
	if c == nil {
		return "", false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	text, ok := c.texts[ref]
	if ok {
		return text, true
	}
	text, ok = c.finder.find(ref)
	if ok {
		c.texts[ref] = text
	}
	return text, ok
}

// Find returns the script that workflow() runs for a name, or for a path if isPath is set.
func (c *Children) Find(reference string, isPath bool) (string, bool) {
	if isPath {
		return c.find(wfparse.Ref{ScriptPath: reference})
	}
	return c.find(wfparse.Ref{Name: reference})
}

func newChildren(s Subject) *Children {
	if s.Kept != nil {
		return s.Kept.children()
	}
	return &Children{finder: newChildFinder(s.Cwd, s.ConfigDir, s.LaunchedAt), texts: map[wfparse.Ref]string{}}
}

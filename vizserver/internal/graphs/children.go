package graphs

import (
	"crypto/sha256"
	"encoding/json"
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
	return c.find(refOf(reference, isPath))
}

func refOf(reference string, isPath bool) wfparse.Ref {
	if isPath {
		return wfparse.Ref{ScriptPath: reference}
	}
	return wfparse.Ref{Name: reference}
}

func newChildren(s Subject) *Children {
	children := LatestChildren(s)
	for _, child := range s.Carried {
		children.texts[refOf(child.Reference, child.IsPath)] = child.Source
	}
	return children
}

// LatestChildren returns the children that a new launch would get. For a kept run they are those of its copy.
func LatestChildren(s Subject) *Children {
	if s.Kept != nil {
		return s.Kept.children()
	}
	return &Children{finder: newChildFinder(s.Cwd, s.ConfigDir, s.LaunchedAt), texts: map[wfparse.Ref]string{}}
}

// childrenSum tells apart the children that come with a run and are in no folder.
func childrenSum(s Subject) [sha256.Size]byte {
	own := []any{s.Carried}
	if s.Kept != nil {
		own = append(own, s.Kept.Children, s.Kept.Edited)
	}
	text, _ := json.Marshal(own) //nolint:errchkjson // They hold only strings and bytes.
	return sha256.Sum256(text)
}

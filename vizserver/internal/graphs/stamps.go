package graphs

import (
	"os"
	"path/filepath"
)

// A Stamp tells one state of a file or folder from another. That of a missing one is zero.
type Stamp struct{ size, modified int64 }

// StampOf looks at a path. Take the stamp before reading the file, so that a save in between counts as a change.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}
}

// mostStamps bounds the work of each look for edits, since a script can name any number of children.
const mostStamps = 1000

// stamps holds the first stamp that was taken of each path.
type stamps map[string]Stamp

func (s stamps) add(path string) {
	if _, taken := s[path]; !taken && path != "" && len(s) < mostStamps {
		s[path] = StampOf(path)
	}
}

// addFolder stamps a folder, which changes when a file is added to it, and each of its files.
func (s stamps) addFolder(dir string) {
	s.add(dir)
	entries, _ := os.ReadDir(dir) // a missing folder has its stamp
	for _, entry := range entries {
		s.add(filepath.Join(dir, entry.Name()))
	}
}

// Edited reports whether any file has changed on which the children that were looked for depend, found or not.
func (c *Children) Edited() bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for path, stamp := range c.finder.stamps {
		if StampOf(path) != stamp {
			return true
		}
	}
	return false
}

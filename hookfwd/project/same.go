package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// SameAs returns a function that reports whether a path names the folder (or file) dir. Paths cannot be compared as text: links,
// junctions, short names and file systems that ignore case give one folder many spellings. A path that is relative or
// leads nowhere matches only by its text.
//
// The function asks the file system once for each distinct path and remembers the answer, so make one for each pass
// over a list, and do not keep it. It is safe for concurrent use.
func SameAs(dir string) func(path string) bool {
	want := sync.OnceValue(func() fs.FileInfo { return statAbsolute(dir) })
	var mu sync.Mutex
	answers := map[string]bool{}
	return func(path string) bool {
		if path == dir {
			return true
		}
		mu.Lock()
		defer mu.Unlock()
		if same, ok := answers[path]; ok {
			return same
		}
		same := path != "" && dir != "" && filepath.Clean(path) == filepath.Clean(dir) ||
			want() != nil && os.SameFile(want(), statAbsolute(path))
		answers[path] = same
		return same
	}
}

func statAbsolute(path string) fs.FileInfo {
	if !filepath.IsAbs(path) {
		return nil
	}
	info, _ := os.Stat(path) // nil for a path that leads nowhere
	return info
}

// IsLink reports whether a file of this mode stands for another: a symbolic link, or a junction on Windows,
// which Go reports as irregular and no folder. An irregular folder, such as one that OneDrive keeps, is no link.
func IsLink(mode fs.FileMode) bool {
	return mode&fs.ModeSymlink != 0 || mode&fs.ModeIrregular != 0 && !mode.IsDir()
}

package source

import (
	"sync"

	"github.com/cwviz/cwviz/hookfwd/project"
)

// projects remembers repository roots by working folder, as finding one takes a look at every folder above.
var projects sync.Map

// ProjectOf returns the root of the repository that holds a working folder, or nothing for an unknown folder.
func ProjectOf(cwd string) string {
	if cwd == "" {
		return ""
	}
	root, ok := projects.Load(cwd)
	if !ok {
		root = project.Root(cwd)
		projects.Store(cwd, root)
	}
	return root.(string)
}

package webassets

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// folderOrder lists the folders under static from the most basic up. A module may import from its own folder and from
// those before it, so no folder can import one that imports it back. "." is static itself, which holds the entry points.
var folderOrder = []string{"worker", "third_party", "lib", "state", "ui", "controls", "rehearsal", "graph", "steps", "agent", "cost", "results", "files", "search", "compare", "run", "runs", "shell", "."}

// importedPath also finds the imports of types in JSDoc comments.
var importedPath = regexp.MustCompile(`(?:from |import\()'(\.[^']+)'`)

func TestFoldersImportOnlyMoreBasicFolders(t *testing.T) {
	place := func(module string) int {
		folder, _, _ := strings.Cut(path.Dir(strings.TrimPrefix(module, "static/")), "/")
		found := slices.Index(folderOrder, folder)
		if found < 0 {
			t.Fatalf("%s: add its folder to folderOrder", module)
		}
		return found
	}
	imports := 0
	err := fs.WalkDir(files, "static", func(module string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(module) != ".js" {
			return err
		}
		text, err := files.ReadFile(module)
		for _, match := range importedPath.FindAllSubmatch(text, -1) {
			imports++
			imported := path.Join(path.Dir(module), string(match[1]))
			if place(imported) > place(module) {
				t.Errorf("%s imports %s, whose folder comes later in folderOrder", module, imported)
			}
		}
		return err
	})
	if err != nil || imports == 0 {
		t.Fatalf("read %d imports: %v", imports, err)
	}
}

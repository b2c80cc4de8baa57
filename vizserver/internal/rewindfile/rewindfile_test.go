package rewindfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
)

func made(t *testing.T, store Store, parent string) *Files {
	t.Helper()
	files, err := store.Make("export const meta = {name: 'w', description: 'd'}", &rewound.Run{Parent: parent})
	is.New(t).NoErr(err)
	return files
}

func TestPruneKeepsWhatIsNewOrNeeded(t *testing.T) {
	is, store := is.New(t), InState(t.TempDir())
	all := map[string]*Files{}
	for _, id := range []string{"new", "needed", "gone"} {
		all[id] = made(t, store, id)
		is.NoErr(all[id].Save())
		is.NoErr(all[id].NoteRun(id))
		if longAgo := time.Now().AddDate(0, -2, 0); id != "new" {
			is.NoErr(os.Chtimes(all[id].Dir(), longAgo, longAgo))
		}
	}
	store.Prune(func(id string) bool { return id == "needed" })
	for id, files := range all {
		_, err := os.Stat(files.Path())
		is.Equal(err != nil, id == "gone")
	}
}

func TestPruneInAProjectRemovesOnlyOldScriptsOfItsOwn(t *testing.T) {
	is, project := is.New(t), t.TempDir()
	store, longAgo := InProject(project), time.Now().AddDate(0, -2, 0)
	all := map[string]*Files{}
	for _, beside := range []string{"nothing", "used again", "results-1.js", "notes.md"} {
		files := made(t, store, beside)
		all[beside] = files
		is.NoErr(files.Save())
		if filepath.Ext(beside) != "" {
			is.NoErr(os.WriteFile(filepath.Join(files.Dir(), beside), nil, 0o600))
		}
		is.NoErr(os.Chtimes(files.Dir(), longAgo, longAgo))
	}
	is.NoErr(all["used again"].Save())
	store.Prune(nil)
	for beside, files := range all {
		_, err := os.Stat(files.Path())
		is.Equal(err != nil, beside == "nothing")
		is.NoErr(os.RemoveAll(files.Dir()))
	}

	is.NoErr(all["nothing"].Save())
	is.NoErr(os.Chtimes(all["nothing"].Dir(), longAgo, longAgo))
	store.Prune(nil)
	left, err := os.ReadDir(project)
	is.True(err == nil && len(left) == 0)
}

func TestNothingIsWrittenThroughALinkOutOfTheProject(t *testing.T) {
	is, project, outside := is.New(t), t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(project, ".cwviz-rewinds")); err != nil {
		t.Skip(err)
	}
	is.True(made(t, InProject(project), "wf_1").Save() != nil)
	written, err := os.ReadDir(outside)
	is.True(err == nil && len(written) == 0)
}

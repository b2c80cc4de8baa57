package change_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/installer/internal/change"
)

func TestAFileIsCreatedEditedAndRemoved(t *testing.T) {
	is, path := is.New(t), filepath.Join(t.TempDir(), "new", "folder", "file")
	var before []byte
	for _, after := range [][]byte{{}, []byte("one\n"), nil} {
		c, err := change.Read(path)
		is.NoErr(err)
		is.Equal(c.Before, before)
		is.True(c.IsNone())
		c.After = after
		is.True(!c.IsNone()) // an empty file differs from none
		is.NoErr(c.Apply())
		before = after
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	is.NoErr(err)
	is.Equal(len(entries), 0)
}

func TestAnEditMadeMeanwhileIsKept(t *testing.T) {
	for _, c := range []change.Change{{After: []byte("ours")}, {Before: []byte("old"), After: []byte("ours")}, {Before: []byte("old")}} {
		is := is.New(t)
		c.Path = filepath.Join(t.TempDir(), "file")
		is.NoErr(os.WriteFile(c.Path, []byte("theirs"), 0o600))
		err := c.Apply()
		is.True(err != nil && strings.Contains(err.Error(), "changed meanwhile"))
		now, _ := os.ReadFile(c.Path)
		is.Equal(string(now), "theirs")
	}
}

func TestDiff(t *testing.T) {
	is := is.New(t)
	is.Equal(change.Change{Path: "f", Before: []byte("a\n"), After: []byte("b\n")}.Diff(), "--- f\n+++ f\n@@ -1 +1 @@\n-a\n+b\n")
	is.True(strings.HasPrefix(change.Change{Path: "f", After: []byte("b\n")}.Diff(), "--- /dev/null\n+++ f\n"))
}

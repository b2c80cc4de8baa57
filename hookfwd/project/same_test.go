package project_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/project"
)

func TestSameAs(t *testing.T) {
	is, base := is.New(t), t.TempDir()
	write(t, base, map[string]string{"shop/a": "", "blog/a": ""})
	shop, link, gone := filepath.Join(base, "shop"), filepath.Join(base, "link"), filepath.Join(base, "gone")
	if err := os.Symlink(shop, link); err != nil {
		t.Skip(err)
	}
	t.Chdir(base)
	isShop := project.SameAs(shop)
	for path, want := range map[string]bool{shop: true, shop + "/": true, link: true, filepath.Join(base, "blog"): false, gone: false, "shop": false, "": false} {
		is.Equal([]any{path, isShop(path)}, []any{path, want})
	}
	is.True(project.SameAs(gone)(gone + "/"))
	is.True(!project.SameAs(gone)(gone + "2"))
	is.True(!project.SameAs("")("."))
}

func TestIsLink(t *testing.T) {
	for mode, want := range map[fs.FileMode]bool{0o644: false, fs.ModeDir: false, fs.ModeSymlink: true, fs.ModeIrregular: true, fs.ModeIrregular | fs.ModeDir: false} {
		is.New(t).Equal(project.IsLink(mode), want)
	}
}

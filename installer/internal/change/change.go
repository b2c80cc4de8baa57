// Package change describes edits to files, so that the same edits can be shown or carried out.
package change

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/state"
)

// Change is a file's content before and after. Nil means that there is no such file.
type Change struct {
	Path          string
	Before, After []byte
	// Private marks a file in the state folder that only its owner may read.
	Private bool
}

// Read returns a change that leaves the file at path as it is.
func Read(path string) (Change, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Change{Path: path}, nil
	}
	return Change{Path: path, Before: data, After: data}, err
}

// IsNone reports whether the change leaves the file as it is.
func (c Change) IsNone() bool {
	return same(c.Before, c.After)
}

func same(a, b []byte) bool {
	return (a == nil) == (b == nil) && bytes.Equal(a, b)
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string {
	label := func(content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return c.Path
	}
	return udiff.Unified(label(c.Before), label(c.After), string(c.Before), string(c.After))
}

// Apply makes the change. A symbolic link stays and its target changes, and a
// file keeps its mode and owner. A reader sees the old content or the new.
func (c Change) Apply() error {
	if c.IsNone() {
		return nil
	}
	// Claude Code writes its settings too, whenever the user grants a permission.
	now, err := Read(c.Path)
	if err != nil {
		return err
	}
	if !same(now.Before, c.Before) {
		return fmt.Errorf("%s changed meanwhile; try again", c.Path)
	}
	if c.After == nil {
		return atomicfile.Remove(c.Path)
	}
	if c.Private {
		return errors.Join(state.Create(filepath.Dir(c.Path)), atomicfile.Write(c.Path, c.After, 0o600))
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o777); err != nil {
		return err
	}
	return atomicfile.Edit(c.Path, c.After)
}

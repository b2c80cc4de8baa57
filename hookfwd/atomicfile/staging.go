package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const stagingPrefix = ".cwviz-staging-"

// staging is the path of a folder that holds one file's new content until it is complete.
// The content exists only while the .gitignore does: it is created after it, and removed before it.
type staging string

func newStaging(parent string) (staging, error) {
	path, err := os.MkdirTemp(parent, stagingPrefix)
	if err != nil {
		return "", err
	}
	folder := staging(path)
	if err := os.WriteFile(folder.gitignore(), []byte("*\n"), 0o600); err != nil {
		folder.remove()
		return "", err
	}
	return folder, nil
}

func (s staging) content() string   { return filepath.Join(string(s), "content") }
func (s staging) gitignore() string { return filepath.Join(string(s), ".gitignore") }

func (s staging) write(data []byte, perm fs.FileMode, finish func(*os.File) error) error {
	file, err := os.OpenFile(s.content(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = finish(file)
	}
	return errors.Join(err, file.Close())
}

func (s staging) remove() {
	if err := Remove(s.content()); err == nil || errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(s.gitignore())
		_ = os.Remove(string(s))
	}
}

// RemoveLeftovers removes the staging folders that killed processes left beside path, or beside its target if it is a link.
// It spares those of the last minute, which may be in use.
func RemoveLeftovers(path string) {
	parent := filepath.Dir(Target(path))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			staging(filepath.Join(parent, entry.Name())).remove()
		}
	}
}

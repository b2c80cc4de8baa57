// Package atomicfile replaces files in one step: a reader sees the old content or the new, and a failure leaves the old.
//
// The new content is first written to a staging folder beside the file. That folder has a .gitignore which ignores all
// of it, so a process that is killed leaves no copy that git would offer to commit.
package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Write puts a new file with mode perm (before the umask) at path. A symbolic link at path is itself replaced;
// pass the result of [Target] to write through it.
func Write(path string, data []byte, perm fs.FileMode) error {
	return replace(path, data, perm, func(*os.File) error { return nil })
}

// Stream is [Write] for content that is too large to hold, and too dear to lose: write produces it, and it is on disk
// before it takes the old file's place. An error of write is returned as it is.
func Stream(path string, perm fs.FileMode, write func(io.Writer) error) error {
	var failure error
	err := replace(path, nil, perm, func(staged *os.File) error {
		if failure = write(staged); failure != nil {
			return failure
		}
		return staged.Sync()
	})
	return cmp.Or(failure, err)
}

// Edit changes the content of a file that belongs to the user. A symbolic link stays and its target changes, the file
// keeps its mode and owner, and the content is on disk before it takes the old one's place. A missing file is created.
func Edit(path string, data []byte) error {
	path = Target(path)
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, data, 0o666, (*os.File).Sync)
	}
	if err != nil {
		return err
	}
	return replace(path, data, 0o600, func(staged *os.File) error {
		keepOwner(staged, old)
		return errors.Join(staged.Chmod(old.Mode().Perm()), staged.Sync())
	})
}

// Remove is [os.Remove], except that on Windows it waits briefly for readers to close the file.
func Remove(path string) error {
	return retryWhileInUse(func() error { return os.Remove(path) })
}

// Target returns the path that symbolic links at path lead to, even when there is no file there yet.
func Target(path string) string {
	const mostLinks = 40 // ends a loop of links
	for range mostLinks {
		// The folder is resolved first, since ".." in a link starts from where the link really is.
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Dir(path) + string(filepath.Separator) + next
		}
		path = next
	}
	return path
}

// replace stages data, lets finish complete the staged file, and moves it to path. Errors name path, not the staged file.
func replace(path string, data []byte, perm fs.FileMode, finish func(staged *os.File) error) error {
	folder, err := newStaging(filepath.Dir(path))
	if err == nil {
		defer folder.remove()
		err = folder.write(data, perm, finish)
	}
	if err == nil {
		err = retryWhileInUse(func() error { return os.Rename(folder.content(), path) })
	}
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// retryWhileInUse retries for half a second on Windows, which cannot replace or remove a file that another process has open.
func retryWhileInUse(change func() error) error {
	const tries, pause = 100, 5 * time.Millisecond
	for try := 1; ; try++ {
		err := change()
		if err == nil || runtime.GOOS != "windows" || errors.Is(err, fs.ErrNotExist) || try == tries {
			return err
		}
		time.Sleep(pause)
	}
}

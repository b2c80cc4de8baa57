// Package runfs opens the files of a run by their paths, whether they are on disk or inside a kept run. That is all
// it takes for one reader to serve both.
//
// A path inside a kept run starts with a zero byte, which no system accepts. Code that hands one to package os
// therefore fails, and cannot be led to a file of this machine.
package runfs

import (
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"weak"

	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
)

const mark = "\x00"

// Nowhere is the root of a kept run that has no files.
const Nowhere = mark + "nowhere"

// mounts has a *mount for each root. They are tiny and stay, since paths are used after their run is closed.
var mounts sync.Map

// roots has the root of each kept.Stamp.
var roots sync.Map

type mount struct {
	stamp kept.Stamp

	mu sync.Mutex
	// archive lasts while a run or a file is open, and is read again after that.
	archive weak.Pointer[kept.Archive]
}

// Mount gives the files of a kept run paths, and returns the folder that they are in.
// That cannot be guessed, so no text of one run can name the files of another.
func Mount(archive *kept.Archive) (root string) {
	stored, _ := roots.LoadOrStore(archive.Stamp, mark+rand.Text())
	mounts.Store(stored, &mount{stamp: archive.Stamp, archive: weak.Make(archive)})
	return stored.(string)
}

// open returns the archive, or nil once its file has been replaced or removed.
func (m *mount) open() *kept.Archive {
	m.mu.Lock()
	defer m.mu.Unlock()
	if archive := m.archive.Value(); archive != nil {
		return archive
	}
	archive, err := kept.Open(m.stamp.Path)
	if err != nil || archive.Stamp != m.stamp {
		return nil
	}
	m.archive = weak.Make(archive)
	return archive
}

// IsKept reports whether a path lies inside a kept run.
func IsKept(path string) bool { return strings.HasPrefix(path, mark) }

// inside splits a path in a kept run. One that is gone gives an empty archive.
func inside(path string) (archive *kept.Archive, name string) {
	root, name, _ := strings.Cut(filepath.ToSlash(path), "/")
	if mounted, ok := mounts.Load(root); ok {
		archive = mounted.(*mount).open()
	}
	if archive == nil {
		archive = new(kept.Archive)
	}
	return archive, name
}

// Lstat is os.Lstat.
func Lstat(path string) (fs.FileInfo, error) {
	if !IsKept(path) {
		return os.Lstat(path)
	}
	archive, name := inside(path)
	return archive.Stat(name)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// Open opens a file that is known to be regular.
func Open(path string) (File, error) {
	if !IsKept(path) {
		// The flag means nothing for a regular file, and saves Go four system calls to set it and clear it again.
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	archive, name := inside(path)
	return archive.Open(name)
}

// OpenWithin opens a regular file by a name that is not trusted: neither ".." nor a link leads out of the folder.
func OpenWithin(folder, name string) (File, fs.FileInfo, error) {
	if IsKept(folder) {
		if !fs.ValidPath(name) {
			return nil, nil, fs.ErrInvalid
		}
		info, err := Lstat(folder + "/" + name)
		if err != nil {
			return nil, nil, err
		}
		file, err := Open(folder + "/" + name)
		return file, info, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fs.ErrInvalid
	}
	file, err := root.Open(name)
	return file, info, err
}

// ReadFile is os.ReadFile, for a file whose size is known to be bearable.
func ReadFile(path string) ([]byte, error) {
	if !IsKept(path) {
		return os.ReadFile(path)
	}
	archive, name := inside(path)
	return archive.ReadFile(name, kept.MaxContentBytes)
}

// NamesIn lists a folder. One that cannot be read is empty.
func NamesIn(folder string) []string {
	if IsKept(folder) {
		archive, name := inside(folder)
		return archive.NamesIn(name)
	}
	entries, _ := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

package kept

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"time"
)

// File reads one entry. It is not safe for concurrent use.
type File struct {
	archive     *Archive
	start, size int64
	// last keeps the block that was read last from being collected.
	last *[]byte
}

// Open returns the entry with a name.
func (a *Archive) Open(name string) (*File, error) {
	i, ok := a.byName[name]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &File{archive: a, start: a.starts[i], size: a.index.Entries[i].Size}, nil
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(into []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	a := f.archive
	for n < len(into) {
		if offset >= f.size {
			return n, io.EOF
		}
		at := f.start + offset
		i := a.blockAt(at)
		if f.last, err = a.decodedBlock(i); err != nil {
			return n, err
		}
		rest := (*f.last)[at-a.places[i].inContent:]
		copied := copy(into[n:], rest[:min(int64(len(rest)), f.size-offset)])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

// Close has nothing to release.
func (f *File) Close() error { return nil }

func (a *Archive) blockAt(inContent int64) int {
	return sort.Search(len(a.places), func(i int) bool { return a.places[i].inContent > inContent }) - 1
}

// ReadFile returns a whole entry of at most limit bytes.
func (a *Archive) ReadFile(name string, limit int64) ([]byte, error) {
	file, err := a.Open(name)
	if err != nil {
		return nil, err
	}
	if file.size > limit {
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	text := make([]byte, file.size)
	_, err = file.ReadAt(text, 0)
	return text, err
}

// Stat describes the entry with a name.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	i, ok := a.byName[name]
	if !ok {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return entryInfo{&a.index.Entries[i]}, nil
}

// NamesIn lists, in order, the entries that lie directly in a folder.
func (a *Archive) NamesIn(folder string) (names []string) {
	folder += "/"
	for _, entry := range a.index.Entries {
		if name, within := strings.CutPrefix(entry.Name, folder); within && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type entryInfo struct{ entry *Entry }

func (e entryInfo) Name() string       { return path.Base(e.entry.Name) }
func (e entryInfo) Size() int64        { return e.entry.Size }
func (e entryInfo) Mode() fs.FileMode  { return 0o400 }
func (e entryInfo) ModTime() time.Time { return time.Unix(0, e.entry.Modified) }
func (e entryInfo) IsDir() bool        { return false }
func (e entryInfo) Sys() any           { return nil }

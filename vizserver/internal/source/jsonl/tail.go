package jsonl

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"iter"
	"time"
)

// ErrRewritten tells that a file does not hold what was read from it any more, so that all that came of it is void.
var ErrRewritten = errors.New("file was truncated, replaced or removed")

// Tail follows a growing file by offset. It holds no descriptor between reads.
type Tail struct {
	Path string
	// Err tells how the last loop over NewRows ended.
	Err error

	offset int64
	// size and modified are the file's at the last read that reached its end.
	size     int64
	modified time.Time
	// checksum covers the bytes just before offset, which is how a rewrite in place is noticed.
	checksum uint32
}

// Modified returns when the file was last written, as of the last read. It is zero while there has been no file.
func (t *Tail) Modified() time.Time { return t.modified }

// NewRows yields the rows written since the last loop. A file that is not there yet has none.
func (t *Tail) NewRows() iter.Seq[Row] {
	return func(yield func(Row) bool) { t.Err = t.read(yield) }
}

func (t *Tail) read(yield func(Row) bool) error {
	info, err := Stat(t.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.offset > 0:
		return ErrRewritten
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Size() == t.size && info.ModTime().Equal(t.modified):
		return nil
	}
	file, err := open(t.Path, info)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Size < t.offset || file.checksumBefore(t.offset) != t.checksum {
		return ErrRewritten
	}
	reachedEnd := true
	for row := range file.After(t.offset) {
		if !yield(row) {
			reachedEnd = false
			break
		}
	}
	t.offset, t.checksum = file.End, file.checksumBefore(file.End)
	if reachedEnd && file.Err == nil {
		t.size, t.modified = file.Size, file.Modified
	}
	return file.Err
}

func (f *File) checksumBefore(offset int64) uint32 {
	if offset == 0 {
		return 0
	}
	window := make([]byte, min(offset, 512))
	n, _ := f.data.ReadAt(window, offset-int64(len(window)))
	return crc32.ChecksumIEEE(window[:n])
}

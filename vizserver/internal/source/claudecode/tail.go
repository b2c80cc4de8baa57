package claudecode

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// errRewritten tells that a file no longer holds what was read from it, so that all that came of it is void.
var errRewritten = errors.New("file was truncated, replaced or removed")

// tail follows a growing JSON Lines file by offset. It holds no descriptor between reads.
type tail struct {
	path   string
	offset int64
	seen   stamp
	// check sums the bytes just before offset, which is how a rewrite in place is noticed.
	check uint32
}

// follow visits the rows written since the last call. A file that is not there yet has none.
func (t *tail) follow(visit func(row)) error {
	info, err := statFile(t.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.offset > 0:
		return errRewritten
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case stampOf(info) == t.seen:
		return nil
	}
	file, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.Size() < t.offset || checkBefore(file, t.offset) != t.check {
		return errRewritten
	}
	t.offset, err = rowsAfter(file, t.offset, func(r row) bool { visit(r); return true })
	t.check = checkBefore(file, t.offset)
	if err == nil {
		t.seen = stampOf(info)
	}
	return err
}

func checkBefore(file io.ReaderAt, offset int64) uint32 {
	if offset == 0 {
		return 0
	}
	window := make([]byte, min(offset, 512))
	n, _ := file.ReadAt(window, offset-int64(len(window)))
	return crc32.ChecksumIEEE(window[:n])
}

// firstRows visits a file's rows from its start until visit returns false. A file that cannot be read has none.
func firstRows(path string, visit func(row) bool) {
	withFile(path, func(file *os.File, _ int64) { _, _ = rowsAfter(file, 0, visit) })
}

func withFile(path string, use func(file *os.File, size int64)) {
	info, err := statFile(path)
	if err != nil {
		return
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		use(file, info.Size())
	}
}

// Package jsonl reads JSON Lines files that another program may still be writing, forwards, backwards or as they grow.
//
// It copies nothing and parses nothing: a row's text points into a buffer that the next row reuses. A last row that is
// half written is left for a later read. Blank lines, CRLF and a byte order mark make no difference.
package jsonl

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
)

// MaxRowBytes is the longest row that is read.
const MaxRowBytes = 64 << 20

var errNotRegular = errors.New("not a regular file")

// Row is one line of a file.
type Row struct {
	// Text is valid only until the next row is read, so whatever is kept of it must be cloned.
	// It is empty for a row that is longer than MaxRowBytes.
	Text string
	// Start and End are offsets in the file. End is where the next row starts.
	Start, End int64
}

// File is an open JSON Lines file.
type File struct {
	// Size and Modified are from when the file was opened.
	Size     int64
	Modified time.Time
	// End and Err tell how the last loop over the file's rows ended. See After and Before.
	End int64
	Err error

	data interface {
		io.ReaderAt
		io.Closer
	}
}

// Stat describes a regular file. It refuses links, which could lead anywhere, and pipes, which would block.
func Stat(path string) (fs.FileInfo, error) {
	info, err := runfs.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errNotRegular}
	}
	return info, err
}

// Open opens a regular file.
func Open(path string) (*File, error) {
	info, err := Stat(path)
	if err != nil {
		return nil, err
	}
	return open(path, info)
}

func open(path string, info fs.FileInfo) (*File, error) {
	data, err := runfs.Open(path)
	if err != nil {
		return nil, err
	}
	return &File{Size: info.Size(), Modified: info.ModTime(), data: data}, nil
}

// Close closes the file. Nothing was written, so there is no error worth returning.
func (f *File) Close() { _ = f.data.Close() }

// After yields the rows from an offset on. Afterwards, End is where the first row that was not yielded starts.
func (f *File) After(offset int64) iter.Seq[Row] {
	return func(yield func(Row) bool) { f.End, f.Err = rowsAfter(f.data, offset, yield) }
}

// Before yields the rows between floor and offset, the last first. Afterwards, End is where the last whole row ends.
func (f *File) Before(floor, offset int64) iter.Seq[Row] {
	return func(yield func(Row) bool) { f.End, f.Err = rowsBefore(f.data, floor, offset, yield) }
}

// Rows yields the rows of the file at a path, from an offset on. A file that cannot be read has none.
func Rows(path string, offset int64) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if file, err := Open(path); err == nil {
			defer file.Close()
			file.After(offset)(yield)
		}
	}
}

// Peek calls use with the first 64 KiB of a file, if it can be opened. The text is valid only during the call.
func Peek(path string, use func(head string)) {
	file, err := Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	chunk := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	n, _ := file.data.ReadAt(chunk[:64<<10], 0)
	use(AsString(chunk[:n]))
}

// AsString returns a string that shares its memory with data, for gjson to read. The bytes must not change while it is in use.
func AsString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Valid reports whether a text is JSON. Long texts get the slower check, which limits nesting and so cannot overflow the stack.
func Valid(text string) bool {
	if len(text) > 1<<20 {
		return json.Valid(unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	return gjson.Valid(text)
}

func newRow(line []byte, start, end int64) (r Row, blank bool) {
	text := strings.TrimSpace(strings.TrimPrefix(AsString(line), "\ufeff"))
	return Row{text, start, end}, text == ""
}

// isWhole tells a last row that only lacks its newline from a half-written one: no start of an object is valid JSON.
func isWhole(text string) bool { return strings.HasSuffix(text, "}") && Valid(text) }

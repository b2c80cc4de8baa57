package claudecode

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"
)

const (
	// MaxRowBytes is the longest row that is read. A longer one is skipped, and said so.
	MaxRowBytes = 64 << 20
	chunkBytes  = 256 << 10
)

var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// borrow views bytes as a string for gjson. Whatever outlives the bytes must be cloned.
func borrow(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// isJSON leaves long texts to the slower check, which limits nesting and so cannot overflow the stack.
func isJSON(text string) bool {
	if len(text) > 1<<20 {
		return json.Valid(unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	return gjson.Valid(text)
}

// row is one line of a JSON Lines file. Its text is valid only during the call that receives it.
type row struct {
	// text is empty for a row past MaxRowBytes.
	text       string
	start, end int64
}

func newRow(line []byte, start, end int64) (r row, blank bool) {
	text := strings.TrimSpace(strings.TrimPrefix(borrow(line), "\ufeff"))
	return row{text, start, end}, text == ""
}

// isWhole tells a last row that only lacks its newline from a half-written one: no start of an object is valid JSON.
func isWhole(text string) bool { return strings.HasSuffix(text, "}") && isJSON(text) }

// rowsAfter visits the whole rows from an offset on, until visit returns false. It returns where the next row starts.
func rowsAfter(file io.ReaderAt, offset int64, visit func(row) bool) (int64, error) {
	chunk := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	buffer, filled, position := chunk[:], 0, offset
	for {
		n, err := file.ReadAt(buffer[filled:], position)
		position += int64(n)
		rest := buffer[:filled+n]
		for {
			length := bytes.IndexByte(rest, '\n')
			if length < 0 {
				break
			}
			restStart := position - int64(len(rest))
			r, blank := newRow(rest[:length], offset, restStart+int64(length)+1)
			if restStart > offset {
				r.text, blank = "", false
			}
			offset, rest = r.end, rest[length+1:]
			if !blank && !visit(r) {
				return offset, nil
			}
		}
		if errors.Is(err, io.EOF) {
			if r, _ := newRow(rest, offset, position); position-offset == int64(len(rest)) && isWhole(r.text) {
				visit(r)
				offset = position
			}
			return offset, nil
		}
		if err != nil {
			return offset, err
		}
		switch {
		case position-offset >= MaxRowBytes:
			rest = nil
		case len(rest) == len(buffer):
			buffer = make([]byte, min(4*len(buffer), MaxRowBytes))
		}
		filled = copy(buffer, rest)
	}
}

// rowsBefore visits the whole rows between two offsets, the last first, until visit returns false.
// It returns where the last whole row ends.
func rowsBefore(file io.ReaderAt, floor, offset int64, visit func(row) bool) (int64, error) {
	wholeEnd, end, size := offset, offset, int64(chunkBytes/4)
	for position := offset; position > floor; {
		from := max(floor, position-size)
		window := make([]byte, position-from)
		if _, err := file.ReadAt(window, from); err != nil {
			return wholeEnd, err
		}
		for len(window) > 0 {
			start := bytes.LastIndexByte(window[:len(window)-1], '\n') + 1
			if start == 0 && from > floor {
				break
			}
			r, blank := newRow(window[start:], from+int64(start), end)
			if from+int64(len(window)) < end {
				r.text, blank = "", false
			}
			if end == offset && window[len(window)-1] != '\n' && !isWhole(r.text) {
				wholeEnd, blank = r.start, true
			}
			end, window = r.start, window[:start]
			if !blank && !visit(r) {
				return wholeEnd, nil
			}
		}
		switch next := from + int64(len(window)); {
		case next < position:
			position = next
		case size < MaxRowBytes:
			size *= 4
		default:
			position = from
		}
	}
	return wholeEnd, nil
}

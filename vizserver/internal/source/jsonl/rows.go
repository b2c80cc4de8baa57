package jsonl

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

const chunkBytes = 256 << 10

var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// rowsAfter visits the whole rows from an offset on, until visit returns false. It returns where the next row starts.
func rowsAfter(file io.ReaderAt, offset int64, visit func(Row) bool) (int64, error) {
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
				// The start of this row was dropped, as it is too long.
				r.Text, blank = "", false
			}
			offset, rest = r.End, rest[length+1:]
			if !blank && !visit(r) {
				return offset, nil
			}
		}
		if errors.Is(err, io.EOF) {
			if r, _ := newRow(rest, offset, position); position-offset == int64(len(rest)) && isWhole(r.Text) {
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
func rowsBefore(file io.ReaderAt, floor, offset int64, visit func(Row) bool) (int64, error) {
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
				// The end of this row was passed over, as it is too long.
				r.Text, blank = "", false
			}
			if end == offset && window[len(window)-1] != '\n' && !isWhole(r.Text) {
				wholeEnd, blank = r.Start, true
			}
			end, window = r.Start, window[:start]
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

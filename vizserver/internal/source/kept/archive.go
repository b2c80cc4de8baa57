package kept

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"weak"
)

// Archive is a kept run whose header and index have been read and checked. It holds no descriptor, so its file can be
// replaced or removed at any time; it then reads as gone. It is safe for concurrent use.
type Archive struct {
	Header
	Stamp  Stamp
	index  index
	byName map[string]int
	// starts has where each entry begins in the content, and places where each block does.
	starts []int64
	places []place
}

// Stamp tells one state of a file from another.
type Stamp struct {
	Path           string
	Size, Modified int64
}

// StampOf returns the stamp of a file, which is zero if there is none.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return stampOf(path, info)
}

func stampOf(path string, info fs.FileInfo) Stamp {
	return Stamp{path, info.Size(), info.ModTime().UnixNano()}
}

type place struct {
	inContent, inFile int64

	mu sync.Mutex
	// decoded lasts while a File reads it, and then until the next collection. An idle server so holds no blocks.
	decoded weak.Pointer[[]byte]
}

var errNotRegular = errors.New("not a regular file")

// openRegular opens nothing else, as a pipe would block.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errNotRegular
	}
	file, err := os.Open(path)
	return file, info, err
}

// ReadHeader reads no more of a file than its first line, whose checksum it therefore does not check.
func ReadHeader(path string) (Header, error) {
	file, _, err := openRegular(path)
	if err != nil {
		return Header{}, err
	}
	defer file.Close()
	header, _, err := readHeader(file)
	return header, err
}

// Open reads a file's header and index, and trusts neither. Blocks are checked as they are read.
func Open(path string) (*Archive, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, line, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%w: it has over %d GiB", ErrTooLarge, MaxFileBytes>>30)
	}
	a := &Archive{Header: header, Stamp: stampOf(path, info)}
	if a.index, err = readIndex(file, line, info.Size()); err != nil {
		return nil, err
	}
	a.byName, a.starts, a.places = map[string]int{}, make([]int64, len(a.index.Entries)), make([]place, len(a.index.Blocks))
	var start int64
	for i, entry := range a.index.Entries {
		a.byName[entry.Name], a.starts[i], start = i, start, start+entry.Size
	}
	if len(a.byName) != len(a.index.Entries) {
		return nil, damaged("it has two files of one name")
	}
	inContent, inFile := int64(0), int64(len(line))
	for i, b := range a.index.Blocks {
		a.places[i].inContent, a.places[i].inFile = inContent, inFile
		inContent, inFile = inContent+int64(b.Size), inFile+int64(b.Packed)
	}
	return a, nil
}

func readIndex(file io.ReaderAt, headerLine []byte, fileSize int64) (x index, err error) {
	errUnread := damaged("its list of files cannot be read")
	var trailer [trailerBytes]byte
	if _, err := file.ReadAt(trailer[:], fileSize-trailerBytes); err != nil {
		return x, err
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	packedBytes := fileSize - trailerBytes - length - int64(len(headerLine))
	if length > maxIndexBytes || packedBytes < 0 {
		return x, errUnread
	}
	packed := make([]byte, length)
	if _, err := file.ReadAt(packed, fileSize-trailerBytes-length); err != nil {
		return x, err
	}
	if checksum(headerLine, packed) != binary.LittleEndian.Uint32(trailer[4:]) {
		return x, errUnread
	}
	text, err := decoder().DecodeAll(packed, nil)
	// Each item has commas, and counting those bounds what parsing allocates.
	const mostCommas = 8 * MaxEntries
	if err != nil || bytes.Count(text, []byte(",")) > mostCommas || json.Unmarshal(text, &x) != nil {
		return x, errUnread
	}
	return x, x.check(packedBytes)
}

// Entries lists the files inside. The caller must not change them.
func (a *Archive) Entries() []Entry { return a.index.Entries }

// HasSameContent reports whether two archives hold the same run, whoever imported either.
func (a *Archive) HasSameContent(b *Archive) bool {
	return a.ID == b.ID && slices.Equal(a.index.Entries, b.index.Entries) && slices.Equal(a.index.Blocks, b.index.Blocks)
}

// readBlock returns a block as it is stored and as it decodes, in the given buffers if they have the room.
func (a *Archive) readBlock(i int, packed, content []byte) (_, _ []byte, err error) {
	file, info, err := openRegular(a.Stamp.Path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if stampOf(a.Stamp.Path, info) != a.Stamp {
		return nil, nil, &fs.PathError{Op: "read", Path: a.Stamp.Path, Err: fs.ErrNotExist}
	}
	b := a.index.Blocks[i]
	packed = slices.Grow(packed[:0], b.Packed)[:b.Packed]
	if _, err := file.ReadAt(packed, a.places[i].inFile); err != nil {
		return nil, nil, err
	}
	if checksum(packed) != b.Checksum {
		return nil, nil, damaged("a block fails its checksum")
	}
	// The decoder has a faster way when it may write a little past the end.
	const slack = 64
	content, err = decoder().DecodeAll(packed, slices.Grow(content[:0], b.Size+slack))
	if err != nil || len(content) != b.Size {
		return nil, nil, damaged("a block does not decode")
	}
	return packed, content, nil
}

func (a *Archive) decodedBlock(i int) (*[]byte, error) {
	p := &a.places[i]
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.decoded.Value(); known != nil {
		return known, nil
	}
	_, content, err := a.readBlock(i, nil, nil)
	if err != nil {
		return nil, err
	}
	p.decoded = weak.Make(&content)
	return &content, nil
}

// Package kept is the file that holds one kept run: it writes, checks and reads it, and knows nothing of what the
// files inside mean.
//
//	header   one line of JSON, which is all that a list needs
//	blocks   the content of all files, end to end, in Zstandard frames of at most 1 MiB each
//	index    one frame of JSON: the names, sizes and times of the files, and the sizes and checksums of the blocks
//	trailer  the index's length, and a checksum of header and index, as 32-bit little-endian numbers
//
// Small files share a block, since transcripts repeat each other. Any byte is reached by decoding one block, so
// nothing is ever unpacked to disk.
package kept

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Version is the number of the format. A file with a higher one is neither read nor replaced.
const Version = 1

// The limits of a kept run.
const (
	MaxFileBytes    = 1 << 30
	MaxContentBytes = 4 << 30
	MaxEntries      = 50_000
)

const (
	// opening starts the header of every version.
	opening        = `{"format":"cwviz kept run",`
	blockBytes     = 1 << 20
	maxHeaderBytes = 32 << 10
	maxIndexBytes  = 16 << 20
	maxNameBytes   = 1024
	trailerBytes   = 8
)

// The ways in which a file is refused.
var (
	ErrNotKept  = errors.New("not a kept run; \"cwviz-serve keep RUN --output FILE\" makes one")
	ErrDamaged  = errors.New("damaged or cut short")
	ErrNewer    = errors.New("made by a newer cwviz")
	ErrTooLarge = errors.New("too large for a kept run")
)

func damaged(how string) error { return fmt.Errorf("%w: %s", ErrDamaged, how) }

// Header says which run a file holds.
type Header struct {
	Format    string     `json:"format"`
	Version   int        `json:"version"`
	ID        string     `json:"id"`
	StartedAt run.Millis `json:"started_at"`
	// Cwd and Project are folders of the machine that the run was on. They are shown, and never opened.
	Cwd     string `json:"cwd"`
	Project string `json:"project"`
	Extent
	// Imported is set by the machine that holds the file, for one that came from outside.
	Imported bool `json:"imported,omitempty"`
}

// Extent is how much of a run Claude Code has, or had when it was kept.
type Extent struct {
	// LastWrite and Bytes are of its journals and records.
	LastWrite run.Millis `json:"last_write"`
	Bytes     int64      `json:"bytes"`
	// Files counts its sessions, their main transcripts and the files in its own folders.
	Files int `json:"files"`
}

// Entry is a file inside.
type Entry struct {
	// Name has slashes. It is only ever looked up.
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Modified is in Unix nanoseconds. It is evidence: no row says when an interrupted run ended.
	Modified int64 `json:"modified"`
}

type index struct {
	Entries []Entry `json:"entries"`
	Blocks  []block `json:"blocks"`
}

type block struct {
	Size     int    `json:"size"`
	Packed   int    `json:"packed"`
	Checksum uint32 `json:"crc32"`
}

// IsRunID reports whether an id can be that of a kept run. It then also is a safe name for a file.
func IsRunID(id string) bool { return strings.HasPrefix(id, "wf_") && controldir.IsName(id) }

func (h Header) encode() []byte {
	h.Format, h.Version = "cwviz kept run", Version
	line, _ := json.Marshal(h) //nolint:errchkjson // It holds only strings and numbers.
	return append(line, '\n')
}

// readHeader returns a file's header, and the line that holds it.
func readHeader(file io.ReaderAt) (header Header, line []byte, err error) {
	for size, found := 1<<10, false; !found; size *= 32 {
		if size > maxHeaderBytes {
			return header, nil, damaged("its header has no end")
		}
		head := make([]byte, size)
		n, err := file.ReadAt(head, 0)
		if err != nil && !errors.Is(err, io.EOF) {
			return header, nil, err
		}
		if !bytes.HasPrefix(head[:n], []byte(opening)) {
			return header, nil, ErrNotKept
		}
		end := bytes.IndexByte(head[:n], '\n')
		line, found = head[:end+1], end >= 0
	}
	// A later version may give any other field another type, so its number is looked at before the error.
	err = json.Unmarshal(line, &header)
	switch {
	case header.Version > Version:
		return Header{}, nil, fmt.Errorf("%w: it has format %d, and this one knows only %d", ErrNewer, header.Version, Version)
	case err != nil || header.Version != Version || !IsRunID(header.ID):
		return Header{}, nil, damaged("its header cannot be read")
	}
	return header, line, nil
}

// check holds an index to the limits, and to the number of bytes that lie between it and the header.
func (x *index) check(packedBytes int64) error {
	if len(x.Entries) > MaxEntries {
		return fmt.Errorf("%w: it has over %d files", ErrTooLarge, MaxEntries)
	}
	var content int64
	for _, entry := range x.Entries {
		if entry.Size < 0 || !isEntryName(entry.Name) {
			return damaged("its list of files has a name or size that none can have")
		}
		if entry.Size > MaxContentBytes-content {
			return fmt.Errorf("%w: its files have over %d GiB", ErrTooLarge, MaxContentBytes>>30)
		}
		content += entry.Size
	}
	for _, b := range x.Blocks {
		if b.Size <= 0 || b.Size > blockBytes || b.Packed <= 0 || b.Packed > 2*blockBytes {
			return damaged("a block has a size that none can have")
		}
		content, packedBytes = content-int64(b.Size), packedBytes-int64(b.Packed)
	}
	if content != 0 || packedBytes != 0 {
		return damaged("its parts do not add up")
	}
	return nil
}

func isEntryName(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= maxNameBytes && !strings.Contains(name, "\x00")
}

func checksum(parts ...[]byte) (sum uint32) {
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}

// The options of both are fixed and valid, so neither can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		made, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(blockBytes), zstd.WithEncoderCRC(false))
		return made
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		made, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxIndexBytes))
		return made
	})
)

// Suffix ends the name of a kept run's file.
const Suffix = ".cwviz"

// Path returns where a state folder has, or would have, a run.
func Path(stateDir, runID string) string {
	return filepath.Join(keepall.Folder(stateDir), runID+Suffix)
}

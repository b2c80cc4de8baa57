package kept

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/cwviz/cwviz/vizserver/internal/parallel"
)

// Part is a file that is to be kept: the first Size bytes of the one at Path, or else Text.
type Part struct {
	Entry
	Path, Text string
	// StartsBlock keeps the parts before it out of its block, so that reading them does not decode it.
	StartsBlock bool
}

// TextPart returns a part that is in no file.
func TextPart(name, text string, modified int64) Part {
	return Part{Entry: Entry{name, int64(len(text)), modified}, Text: text}
}

// piece is what one part gives to one block.
type piece struct {
	*Part
	offset int64
	size   int
}

// Write writes a kept run. It holds only a few blocks in memory, and compresses those side by side.
func Write(ctx context.Context, to io.Writer, header Header, parts []Part) error {
	var x index
	plan := planBlocks(parts)
	for _, part := range parts {
		x.Entries = append(x.Entries, part.Entry)
	}
	for _, pieces := range plan {
		planned := block{Packed: 1}
		for _, p := range pieces {
			planned.Size += p.size
		}
		x.Blocks = append(x.Blocks, planned)
	}
	// A run that would be refused is refused before it is compressed.
	if err := x.check(int64(len(plan))); err != nil {
		return err
	}
	return writeFile(ctx, to, header, &x, func(i int, scratch *buffers) error {
		content := scratch.content[:0]
		for _, p := range plan[i] {
			content = content[:len(content)+p.size]
			if err := p.read(content[len(content)-p.size:]); err != nil {
				return err
			}
		}
		scratch.packed = encoder().EncodeAll(content, scratch.packed[:0])
		x.Blocks[i].Packed, x.Blocks[i].Checksum = len(scratch.packed), checksum(scratch.packed)
		return nil
	})
}

func planBlocks(parts []Part) (plan [][]piece) {
	room := 0
	for i := range parts {
		part := &parts[i]
		// A file that lies in one block costs one to read.
		if part.StartsBlock || part.Size > int64(room) && room < blockBytes/2 {
			room = 0
		}
		for offset := int64(0); offset < min(part.Size, MaxContentBytes); {
			if room == 0 {
				plan, room = append(plan, nil), blockBytes
			}
			size := int(min(part.Size-offset, int64(room)))
			plan[len(plan)-1] = append(plan[len(plan)-1], piece{part, offset, size})
			offset, room = offset+int64(size), room-size
		}
	}
	return plan
}

func (p piece) read(into []byte) error {
	if p.Path == "" {
		copy(into, p.Text[p.offset:])
		return nil
	}
	file, err := os.Open(p.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = file.ReadAt(into, p.offset); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s shrank while it was read", p.Path)
	}
	return err
}

// buffers belong to one block at a time.
type buffers struct {
	content, packed []byte
	err             error
}

// writeFile writes the header, each block as pack leaves it in its buffers, and the index.
func writeFile(ctx context.Context, to io.Writer, header Header, x *index, pack func(i int, scratch *buffers) error) error {
	const mostAtOnce = 16
	written := 0
	write := func(data []byte) error {
		if written += len(data); written > MaxFileBytes {
			return fmt.Errorf("%w: it has over %d GiB when compressed", ErrTooLarge, MaxFileBytes>>30)
		}
		_, err := to.Write(data)
		return err
	}
	line := header.encode()
	if len(line) > maxHeaderBytes {
		return fmt.Errorf("%w: the path of its folder is too long", ErrTooLarge)
	}
	if err := write(line); err != nil {
		return err
	}
	scratch := make([]buffers, min(len(x.Blocks), 4*runtime.GOMAXPROCS(0), mostAtOnce))
	for i := range scratch {
		scratch[i].content = make([]byte, 0, blockBytes)
	}
	for first := 0; first < len(x.Blocks); first += len(scratch) {
		batch := scratch[:min(len(scratch), len(x.Blocks)-first)]
		parallel.Each(len(batch), func(i int) { batch[i].err = pack(first+i, &batch[i]) })
		for _, done := range batch {
			if err := errors.Join(ctx.Err(), done.err); err != nil {
				return err
			}
			if err := write(done.packed); err != nil {
				return err
			}
		}
	}
	text, _ := json.Marshal(x) //nolint:errchkjson // It holds only strings and numbers.
	if len(text) > maxIndexBytes {
		return fmt.Errorf("%w: its list of files has over %d MiB", ErrTooLarge, maxIndexBytes>>20)
	}
	end := encoder().EncodeAll(text, nil)
	sum := checksum(line, end)
	end = binary.LittleEndian.AppendUint32(end, uint32(len(end)))
	return write(binary.LittleEndian.AppendUint32(end, sum))
}

// Copy writes the archive again under a header, and fails unless every block is whole.
func (a *Archive) Copy(ctx context.Context, to io.Writer, header Header) error {
	return writeFile(ctx, to, header, &a.index, func(i int, scratch *buffers) (err error) {
		scratch.packed, _, err = a.readBlock(i, scratch.packed, scratch.content)
		return err
	})
}

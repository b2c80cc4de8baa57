package kept

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"
)

var testHeader = Header{ID: "wf_test", StartedAt: 1000, Project: "/home/dev/shop"}

func written(tb testing.TB, parts ...Part) []byte {
	var file bytes.Buffer
	is.New(tb).NoErr(Write(tb.Context(), &file, testHeader, parts))
	return file.Bytes()
}

func saved(tb testing.TB, data []byte) string {
	path := filepath.Join(tb.TempDir(), "run.cwviz")
	is.New(tb).NoErr(os.WriteFile(path, data, 0o600))
	return path
}

// checked opens a file and decodes all of it, as an import does.
func checked(tb testing.TB, path string) (*Archive, error) {
	archive, err := Open(path)
	if err != nil {
		return nil, err
	}
	return archive, archive.Copy(tb.Context(), io.Discard, archive.Header)
}

func TestAnyRangeReadsAsItWasWritten(t *testing.T) {
	for seed := range uint64(6) {
		is, random := is.New(t), rand.New(rand.NewPCG(seed, 1))
		var parts []Part
		texts := map[string]string{}
		for i := range 1 + random.IntN(12) {
			sizes := []int{0, 1, random.IntN(5000), blockBytes, random.IntN(blockBytes * 3 / 2)}
			text := make([]byte, sizes[random.IntN(len(sizes))])
			for at := 0; at < len(text); at += 1 + random.IntN(200) {
				text[at] = byte(random.Uint32())
			}
			part := TextPart(fmt.Sprint("folder/", i), string(text), random.Int64())
			if part.StartsBlock = random.IntN(4) == 0; random.IntN(2) == 0 {
				// A file that has grown since it was measured is kept as far as it went then.
				part.Path, part.Text = saved(t, []byte(string(text)+"later")), ""
			}
			parts, texts[part.Name] = append(parts, part), string(text)
		}
		archive, err := checked(t, saved(t, written(t, parts...)))
		is.NoErr(err)
		is.Equal(len(archive.NamesIn("folder")), len(parts))
		for _, part := range parts {
			info, err := archive.Stat(part.Name)
			is.NoErr(err)
			is.Equal(info.ModTime().UnixNano(), part.Modified)
			file, err := archive.Open(part.Name)
			is.NoErr(err)
			for range 5 {
				offset, length := random.Int64N(part.Size+2), 1+random.Int64N(part.Size+2)
				got, want := make([]byte, length), make([]byte, length)
				n, err := file.ReadAt(got, offset)
				wantN, wantErr := strings.NewReader(texts[part.Name]).ReadAt(want, offset)
				is.True(n == wantN && errors.Is(err, wantErr) && bytes.Equal(got, want))
			}
		}
	}
}

func TestEveryChangedOrMissingByteIsNoticed(t *testing.T) {
	rest := TextPart("b/c", strings.Repeat("second ", 40), 2)
	rest.StartsBlock = true
	whole := written(t, TextPart("a", "first", 1), rest)
	path, random := saved(t, whole), rand.New(rand.NewPCG(1, 2))
	for at := range whole {
		changed := bytes.Clone(whole)
		changed[at] ^= 1 << random.IntN(8)
		for how, data := range map[string][]byte{"changed": changed, "cut": whole[:at]} {
			is.New(t).NoErr(os.WriteFile(path, data, 0o600))
			if _, err := checked(t, path); !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotKept) && !errors.Is(err, ErrNewer) {
				t.Fatalf("%s at byte %d: %v", how, at, err)
			}
		}
	}
}

// forged returns a file with right checksums around any header, blocks and index.
func forged(header, blocks, indexText []byte) []byte {
	packed := encoder().EncodeAll(indexText, nil)
	file := binary.LittleEndian.AppendUint32(bytes.Join([][]byte{header, blocks, packed}, nil), uint32(len(packed)))
	return binary.LittleEndian.AppendUint32(file, checksum(header, packed))
}

func TestForgedFilesAreRefused(t *testing.T) {
	withIndex := func(blocks []byte, x index) []byte {
		text, err := json.Marshal(x)
		is.New(t).NoErr(err)
		return forged(testHeader.encode(), blocks, text)
	}
	named := func(names ...string) []byte {
		var x index
		for _, name := range names {
			x.Entries = append(x.Entries, Entry{Name: name})
		}
		return withIndex(nil, x)
	}
	bomb := encoder().EncodeAll(make([]byte, maxIndexBytes+1), nil)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":            {nil, ErrNotKept},
		"other JSON":       {[]byte(`{"runs":[]}` + "\n"), ErrNotKept},
		"a later format":   {[]byte(opening + `"version":2,"id":{"now":"an object"}}` + "\n"), ErrNewer},
		"a path for an id": {forged(Header{ID: "wf_/../x"}.encode(), nil, []byte("{}")), ErrDamaged},
		"last for an id":   {forged(Header{ID: "last"}.encode(), nil, []byte("{}")), ErrDamaged},
		"a way out":        {named("../x"), ErrDamaged},
		"an absolute name": {named("/x"), ErrDamaged},
		"one name twice":   {named("a", "a"), ErrDamaged},
		"too many files":   {named(strings.Fields(strings.Repeat("a ", MaxEntries+1))...), ErrTooLarge},
		"too many bytes":   {withIndex(nil, index{Entries: []Entry{{"a", MaxContentBytes, 0}, {"b", 1, 0}}}), ErrTooLarge},
		"a negative size":  {withIndex(nil, index{Entries: []Entry{{"a", 5, 0}, {"b", -5, 0}}}), ErrDamaged},
		"a swelling block": {withIndex(bomb, index{[]Entry{{"a", 1, 0}}, []block{{1, len(bomb), checksum(bomb)}}}), ErrDamaged},
		"a swelling index": {forged(testHeader.encode(), nil, make([]byte, maxIndexBytes+1)), ErrDamaged},
	} {
		if _, err := checked(t, saved(t, c.file)); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func TestAFileThatWasReplacedReadsAsGone(t *testing.T) {
	is, path := is.New(t), saved(t, written(t, TextPart("a", "first", 1)))
	archive, err := Open(path)
	is.NoErr(err)
	is.NoErr(os.WriteFile(path, written(t, TextPart("a", "another, longer text", 1)), 0o600))
	_, err = archive.ReadFile("a", 100)
	is.True(errors.Is(err, fs.ErrNotExist))
}

// FuzzOpen forges the checksums, so that its inputs reach what lies behind them.
func FuzzOpen(f *testing.F) {
	blocks := encoder().EncodeAll([]byte("firstsecond"), nil)
	f.Add(testHeader.encode(), blocks, fmt.Appendf(nil,
		`{"entries":[{"name":"a","size":5},{"name":"b/c","size":6}],"blocks":[{"size":11,"packed":%d,"crc32":%d}]}`, len(blocks), checksum(blocks)))
	f.Fuzz(func(t *testing.T, header, blocks, indexText []byte) {
		archive, err := checked(t, saved(t, forged(header, blocks, indexText)))
		if err != nil {
			return
		}
		for _, entry := range archive.Entries() {
			if text, err := archive.ReadFile(entry.Name, MaxContentBytes); err != nil || int64(len(text)) != entry.Size || !fs.ValidPath(entry.Name) {
				t.Errorf("%q was accepted, and reads as %d of %d bytes: %v", entry.Name, len(text), entry.Size, err)
			}
		}
	})
}

// Package pricefile reads the user's own prices from the state folder, and again when they are edited.
package pricefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cwviz/cwviz/vizserver/internal/model/price"
)

// Name is the file's name in the state folder.
const Name = "prices.json"

const mostBytes = 1 << 20

// File is safe for concurrent use.
type File struct {
	path string

	mu sync.Mutex
	// read is the state of the file that table was made from. Both are nil while there is no file.
	read  fs.FileInfo
	table *price.Table
}

// Open reads nothing yet. With no state folder, the list prices hold.
func Open(stateDir string) *File {
	if stateDir == "" {
		return &File{}
	}
	return &File{path: filepath.Join(stateDir, Name)}
}

// Table returns the prices that hold now, and the same table until the file changes.
// A file that cannot be used gives the list prices, with the reason.
func (f *File) Table() *price.Table {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		f.read, f.table = nil, nil
	case f.read == nil || info.Size() != f.read.Size() || info.Mode() != f.read.Mode() || !info.ModTime().Equal(f.read.ModTime()):
		f.read = info
		if f.table, err = load(f.path, info); err != nil {
			f.table = price.Fallback(fmt.Sprintf("%s is not used, so the list prices hold: %v", f.path, err))
		}
	}
	return f.table
}

func load(path string, info fs.FileInfo) (*price.Table, error) {
	switch {
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > mostBytes:
		return nil, errors.New("it is larger than 1 MiB")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	return price.Override(text)
}

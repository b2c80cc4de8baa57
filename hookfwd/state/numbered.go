package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ReadNumbered reads a JSON file whose "format" must be the given number. With no file it returns the zero value, and no error.
func ReadNumbered[T any](path string, format int) (T, error) {
	var stored, none T
	var numbered struct{ Format int }
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	// Another format may give the other fields other types, so its number is read first.
	if err == nil {
		err = json.Unmarshal(data, &numbered)
	}
	if err == nil && numbered.Format != format {
		return none, fmt.Errorf("%s has format %d, and this cwviz knows only %d", path, numbered.Format, format)
	}
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		return none, fmt.Errorf("read %s: %w", path, err)
	}
	return stored, nil
}

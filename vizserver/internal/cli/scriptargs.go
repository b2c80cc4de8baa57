package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cwviz/cwviz/vizserver/internal/runner"
)

// parseScriptArgs reads the value of --args: JSON, or @FILE for more than a command line can hold. @- is standard input.
func parseScriptArgs(text string) (args json.RawMessage, err error) {
	if text == "" {
		return nil, nil
	}
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		return readScriptArgs(path)
	}
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		return nil, usageError(fmt.Sprintf(`--args is not JSON (%v); a plain text needs its own quotes, as in --args '"a topic"'`, err))
	}
	return args, nil
}

// readValueFile reads the FILE of a flag's @FILE, which is standard input for "-".
func readValueFile(path string) (data []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	// PowerShell writes UTF-16, with a byte order mark.
	data, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), runner.MaxArgsBytes+1))
	if len(data) > runner.MaxArgsBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB; have an agent read the data from a file", file.Name(), runner.MaxArgsBytes>>20)
	}
	return data, err
}

func readScriptArgs(path string) (args json.RawMessage, err error) {
	data, err := readValueFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the arguments: %w", err)
	}
	if err := json.Unmarshal(data, &args); err != nil {
		if path == "-" {
			path = "standard input"
		}
		return nil, fmt.Errorf("%s is not JSON: %w", path, err)
	}
	return args, nil
}

package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode"
)

// GraphSuffixes are the endings of a graph file's name. Where a workflow has a file of each, the first is used.
var GraphSuffixes = [...]string{".viz.yaml", ".viz.yml"}

// GraphFile is a graph file in a viz folder.
type GraphFile struct {
	Path string
	// Stem is its path from the viz folder, with forward slashes and without its ending.
	Stem string
}

// GraphFiles lists the graph files in a viz folder. It also looks one folder down, where someone may have put
// the file of a workflow with a slash in its name. A folder that does not exist is no error.
func GraphFiles(vizDir string) ([]GraphFile, error) {
	entries, err := os.ReadDir(vizDir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var files []GraphFile
	add := func(name string) {
		for _, suffix := range GraphSuffixes {
			if cut := len(name) - len(suffix); cut > 0 && strings.EqualFold(name[cut:], suffix) {
				files = append(files, GraphFile{Path: filepath.Join(vizDir, name), Stem: name[:cut]})
			}
		}
	}
	for _, entry := range entries {
		add(entry.Name())
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			// The viz folder can be one that holds other things, so a folder in it that cannot be read is no fault.
			inner, _ := os.ReadDir(filepath.Join(vizDir, entry.Name()))
			for _, file := range inner {
				add(entry.Name() + "/" + file.Name())
			}
		}
	}
	return files, err
}

// MayBeFor reports whether the file's name suggests a workflow, whatever the case and the punctuation.
// The workflow's name may be empty for one that is not known, or the form that Claude Code names its copy
// of the script with: ASCII letters and digits alone, or "workflow" when there are none.
func (f GraphFile) MayBeFor(workflow string) bool {
	stem := lettersOf(unescape(f.Stem), unicode.MaxRune)
	ascii := lettersOf(unescape(f.Stem), unicode.MaxASCII)
	name := lettersOf(workflow, unicode.MaxRune)
	return workflow == "" || name == stem || name == ascii || name == "workflow" && ascii == "" ||
		stem == lettersOf(path.Base(workflow), unicode.MaxRune)
}

// lettersOf returns a name's first letters and digits in lower case. Long names are cut short in file names.
func lettersOf(name string, highest rune) string {
	const most = 32
	var letters []rune
	for _, r := range name {
		if r <= highest && (unicode.IsLetter(r) || unicode.IsDigit(r)) && len(letters) < most {
			letters = append(letters, unicode.ToLower(r))
		}
	}
	return string(letters)
}

// unescape undoes %2F and the like. It does without net/url, which would slow every start of the hook.
func unescape(name string) string {
	var plain []byte
	for i := 0; i < len(name); i++ {
		c := name[i]
		if c == '%' && i+3 <= len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

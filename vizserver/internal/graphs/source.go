package graphs

import (
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/wfparse"
)

// ReadScript returns the text of a script that the user named, and its children as FromFile finds them. It draws nothing.
func ReadScript(path, configDir string) (string, *Children, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	text, err := readText(path, wfparse.MaxScriptBytes, os.Open)
	return text, newChildren(Subject{Cwd: workingFolder(absolute), ConfigDir: configDir}), err
}

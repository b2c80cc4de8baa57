package graphs

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/wfparse"
)

// FromFile draws a script or a .viz.yaml that the user named, and returns the file's text too.
// A file that can be read but not drawn gives Findings and no Graph, and is no error.
func FromFile(path, configDir string) (Choice, string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Choice{}, "", err
	}
	isGraph, limit := IsGraphFile(path), wfparse.MaxScriptBytes
	if isGraph {
		limit = vizgraph.MaxFileBytes
	}
	text, err := readText(path, limit, os.Open)
	if err != nil {
		return Choice{}, "", err
	}
	var choice Choice
	if isGraph {
		choice = parseGraph(path, text)
	} else {
		choice = parseScript(text, newChildren(Subject{Cwd: workingFolder(path), ConfigDir: configDir})).choice
		addRefusals(&choice, wfparse.Check(text))
	}
	choice.File = path
	return choice, text, nil
}

// IsGraphFile reports whether FromFile reads a path as a graph, and not as a script.
func IsGraphFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

// addRefusals puts first the reasons why Claude Code would not launch a script. They matter only before a run:
// the script of a run has been launched, perhaps by a client with other rules.
func addRefusals(choice *Choice, refusals []wfparse.Finding) {
	if len(refusals) == 0 {
		return
	}
	foundByBoth := []wfparse.Code{wfparse.CodeSyntaxError, wfparse.CodeMissingMeta, wfparse.CodeTooLarge}
	others := slices.DeleteFunc(choice.Findings, func(f api.Finding) bool { return slices.Contains(foundByBoth, wfparse.Code(f.Code)) })
	choice.Findings = append(apiFindings(refusals), others...)
	choice.Refused, choice.Note = true, "Claude Code would refuse to launch this script: "+asSentence(refusals[0])
}

// workingFolder returns the folder that a script is likeliest to be run from.
func workingFolder(script string) string {
	dir := filepath.Dir(script)
	return strings.TrimSuffix(dir, string(filepath.Separator)+projectWorkflows)
}

type opener func(path string) (*os.File, error)

// readText reads a regular file of at most limit bytes. Opening any other kind, such as a pipe, could block for good.
func readText(path string, limit int, open opener) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	return string(data), nil
}

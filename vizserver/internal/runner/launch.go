package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cwviz/cwviz/wfparse"
)

// MaxArgsBytes is the size of the largest arguments that a run may have.
const MaxArgsBytes = 16 << 20

// Launch is what to run, and how.
type Launch struct {
	// Script is the source. It reaches the client through a pipe, so that its file may lie anywhere.
	Script string
	// Name stands in for Script when only the client has the workflow: a built-in one, or a plugin's.
	Name string
	// Args is JSON, or nil for none.
	Args json.RawMessage `json:",omitempty"`
	// Dir is the folder to work in, if not the current one. AddDirs are further folders that the run may use.
	Dir     string
	AddDirs []string
	// MaxUSD is the client's own budget. Zero is none.
	MaxUSD float64
	// Detach lets the run outlive the process that starts it.
	Detach      bool
	ClaudeFlags []string
}

const needsOwnSession = "a run gets a session of its own, so that no earlier one is written to; to go on from a run, use rewind"

// unusableFlags are the client's flags that cannot be passed through, with the reasons.
var unusableFlags = map[string]string{
	"--input-format":           "cwviz sets it",
	"--output-format":          "cwviz sets it",
	"--bg":                     "use --detach",
	"--background":             "use --detach",
	"--bare":                   "it leaves out the Workflow tool",
	"--cloud":                  "the run has to be on this machine",
	"--no-session-persistence": "cwviz reads the run from the session's files",
	"--continue":               needsOwnSession,
	"-c":                       needsOwnSession,
	"--resume":                 needsOwnSession,
	"-r":                       needsOwnSession,
}

// Check returns what would make the launch fail, as far as that can be told for free.
func (l *Launch) Check() error {
	for _, flag := range l.ClaudeFlags {
		if name, _, _ := strings.Cut(flag, "="); unusableFlags[name] != "" {
			return fmt.Errorf("%s cannot be passed to Claude Code: %s", name, unusableFlags[name])
		}
	}
	switch {
	case len(l.Args) > MaxArgsBytes:
		return fmt.Errorf("the arguments are larger than %d MiB; have an agent read the data from a file", MaxArgsBytes>>20)
	case l.Args != nil && (!json.Valid(l.Args) || !utf8.Valid(l.Args)):
		return errors.New("the arguments are not JSON in UTF-8")
	case l.Dir != "" && !isFolder(l.Dir):
		return fmt.Errorf("the working folder %s is not there", l.Dir)
	case l.Name != "":
		return nil
	}
	return checkScript(l.Script)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func checkScript(source string) error {
	if !utf8.ValidString(source) {
		return errors.New("the script is not UTF-8; save it in that encoding")
	}
	var faults strings.Builder
	for _, fault := range wfparse.Check(source) {
		fmt.Fprintf(&faults, "\n  line %d: %s", fault.Line, fault.Message)
	}
	if faults.Len() > 0 {
		return errors.New("nothing was started, as Claude Code would refuse this script:" + faults.String())
	}
	return nil
}

// clientArgs puts the user's flags last, so that one which takes a list cannot swallow ours.
func (l *Launch) clientArgs() []string {
	args := []string{"--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"}
	for _, dir := range l.AddDirs {
		args = append(args, "--add-dir="+dir)
	}
	if l.MaxUSD > 0 {
		args = append(args, "--max-budget-usd="+strconv.FormatFloat(l.MaxUSD, 'f', -1, 64))
	}
	return append(args, l.ClaudeFlags...)
}

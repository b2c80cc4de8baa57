// Package controldir names the files through which the control hook and the server agree on what is pending for an agent.
// They are files so that the hook never has to ask a server that may be dead or hung.
package controldir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// LongestHold is how long one call of the hook holds an agent. Claude Code's timers end at about 24 days.
const LongestHold = 20 * 24 * time.Hour

// HeldExit is the exit code by which "cwviz-serve control-hook" has the hook wait, and then ask again.
const HeldExit = 3

// Dir is the folder of control state.
type Dir string

// In returns the control folder of a state folder.
func In(stateDir string) Dir { return Dir(filepath.Join(stateDir, "control")) }

// Logs is the folder that has a file <run id>.jsonl for each run that a control was used on.
func (d Dir) Logs() string { return filepath.Join(string(d), "runs") }

// Log is the file of one run in Logs.
func (d Dir) Log(runID string) string { return filepath.Join(d.Logs(), runID+".jsonl") }

// Agents is the folder that has a file, holding the run's id, for each agent that an action still has to reach.
func (d Dir) Agents() string { return filepath.Join(string(d), "agents") }

// Armed is the folder that has a file for each run with something, such as a gate, that may concern any of its agents.
func (d Dir) Armed() string { return filepath.Join(string(d), "armed") }

// Capped is the folder that has a file for each run with a cap.
func (d Dir) Capped() string { return filepath.Join(string(d), "capped") }

// Spend is the folder that has, for each run with a cap, what its agents have used as far as it has been counted.
func (d Dir) Spend() string { return filepath.Join(string(d), "spend") }

// Cleared is the folder that has a file for each agent whose node has nothing for it. An action on a node empties it,
// and a file in it counts only while it is newer than the graph files.
func (d Dir) Cleared() string { return filepath.Join(string(d), "cleared") }

// Held is the folder that has a file for each agent that waits at a gate or a cap, holding the calls that it waits to make.
func (d Dir) Held() string { return filepath.Join(string(d), "held") }

// Faults is the folder that has a file, holding the cause, for each agent that the hook holds because it got no decision.
func (d Dir) Faults() string { return filepath.Join(string(d), "faults") }

// Unrecorded is the folder that has an empty file for each agent that the hook holds while the state folder cannot say so.
// It lies outside that folder, where others may write, so it counts only for a reader that finds the same fault.
func Unrecorded() string { return filepath.Join(os.TempDir(), "cwviz-held-"+strconv.Itoa(os.Getuid())) }

// Graph is the file that names the server's --graph, while it has one.
func (d Dir) Graph() string { return filepath.Join(string(d), "graph") }

// IsAbsent reports whether an error proves that a file is not there. Any other leaves that open.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsName reports whether an id is safe as the name of a file.
func IsName(id string) bool {
	for _, c := range []byte(id) {
		if c != '-' && c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return id != "" && len(id) <= 128
}

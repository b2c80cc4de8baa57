// Package mailbox names the files through which the control hook and the server agree on what is pending for an agent.
// They are files so that the hook never has to ask a server that may be dead or hung.
package mailbox

import (
	"path/filepath"
	"time"
)

// LongestHold is how long one call of the hook holds an agent. Claude Code's timers end at about 24 days.
const LongestHold = 20 * 24 * time.Hour

// HeldExit is the exit code by which "cwviz-serve control-hook" has the hook wait, and then ask again.
const HeldExit = 3

// Box is the folder of control state.
type Box string

// In returns the box of a state folder.
func In(stateDir string) Box { return Box(filepath.Join(stateDir, "control")) }

// Logs is the folder that has a file <run id>.jsonl for each run that a control was used on.
func (b Box) Logs() string { return filepath.Join(string(b), "runs") }

// Log is the file of one run in Logs.
func (b Box) Log(runID string) string { return filepath.Join(b.Logs(), runID+".jsonl") }

// Agents is the folder that has a file, holding the run's id, for each agent that an action still has to reach.
func (b Box) Agents() string { return filepath.Join(string(b), "agents") }

// Runs is the folder that has a file for each run with a gate or a note on a node, which any of its agents may be on.
func (b Box) Runs() string { return filepath.Join(string(b), "armed") }

// Cleared is the folder that has a file for each agent whose node has nothing for it. An action on a node empties it,
// and a file in it counts only while it is newer than the graph files.
func (b Box) Cleared() string { return filepath.Join(string(b), "cleared") }

// Held is the folder that has a file for each agent that waits at a gate.
func (b Box) Held() string { return filepath.Join(string(b), "held") }

// Faults is the folder that has a file, holding the cause, for each agent that the hook holds because it got no decision.
func (b Box) Faults() string { return filepath.Join(string(b), "faults") }

// Graph is the file that names the server's --graph, while it has one.
func (b Box) Graph() string { return filepath.Join(string(b), "graph") }

// IsName reports whether an id is safe as the name of a file.
func IsName(id string) bool {
	for _, c := range []byte(id) {
		if c != '-' && c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return id != "" && len(id) <= 128
}

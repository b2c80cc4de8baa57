package control

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// markRun has the hook ask about every agent of a run, or stop doing so.
func (s *Store) markRun(runID string, armed bool) error {
	return setMarker(s.folders.Armed(), runID, armed)
}

// setMarker makes or removes a run's file in a folder.
func setMarker(folder, runID string, wanted bool) error {
	path := filepath.Join(folder, runID)
	switch {
	case wanted == hasMarker(folder, runID):
		return nil
	case wanted:
		return writeFile(path, runID)
	default:
		return os.Remove(path)
	}
}

func hasMarker(folder, runID string) bool {
	_, err := os.Lstat(filepath.Join(folder, runID))
	return err == nil
}

// mayBeArmed tells whether a run is marked as armed, in a state folder that may be unreadable. One that was so before the run began
// has taken no gate for it, and must not hold a run that has none.
func (s *Store) mayBeArmed(runID string, began time.Time) bool {
	path := filepath.Join(s.folders.Armed(), runID)
	if _, err := os.Lstat(path); err == nil || controldir.IsAbsent(err) {
		return err == nil
	}
	// The last part of the path that can be seen is the one that bars the way.
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			return !changeTime(info).Before(began)
		}
	}
	return true
}

// markPending has the hook ask about one agent.
func (s *Store) markPending(runID, agentID string) error {
	return writeFile(filepath.Join(s.folders.Agents(), agentID), runID)
}

// markCleared has the hook stop asking about an agent until a graph file changes. The marker gets the time at which
// the decision began, so that an edit made during it counts as later.
func (s *Store) markCleared(agentID string, began time.Time) error {
	path := filepath.Join(s.folders.Cleared(), agentID)
	return errors.Join(os.RemoveAll(filepath.Join(s.folders.Agents(), agentID)), writeFile(path, ""), os.Chtimes(path, began, began))
}

func (s *Store) heldMarker(agentID string) string { return filepath.Join(s.folders.Held(), agentID) }

// markHeld has the hook wait. The marker has a line for each call that is held, which keeps the calls out of the log.
func (s *Store) markHeld(agentID string, call claudecode.Call) error {
	line, err := json.Marshal(call)
	if err != nil {
		return err
	}
	lines, _ := os.ReadFile(s.heldMarker(agentID))
	if bytes.Contains(lines, line) {
		return nil
	}
	return writeFile(s.heldMarker(agentID), string(lines)+string(line)+"\n")
}

// heldCalls returns what markHeld was given for an agent.
func (s *Store) heldCalls(agentID string) (calls []claudecode.Call) {
	lines, _ := os.ReadFile(s.heldMarker(agentID))
	for line := range bytes.Lines(lines) {
		var call claudecode.Call
		if json.Unmarshal(line, &call) == nil {
			calls = append(calls, call)
		}
	}
	return calls
}

// wake has the hook that holds an agent ask again at once.
func (s *Store) wake(agentID string) error { return os.RemoveAll(s.heldMarker(agentID)) }

// freshMarkers returns the agents that have a marker in a folder. A hook that is alive keeps its own fresh.
func freshMarkers(folder string) (agentIDs []string) {
	const stale = 2 * time.Minute
	markers, _ := os.ReadDir(folder)
	for _, marker := range markers {
		if info, err := marker.Info(); err == nil && time.Since(info.ModTime()) < stale {
			agentIDs = append(agentIDs, marker.Name())
		}
	}
	return agentIDs
}

// checkWritable tries what recording a hold takes: a new file with something in it.
func (s *Store) checkWritable() error {
	if err := os.MkdirAll(s.folders.Logs(), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.folders.Logs(), ".probe")
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n")
	err = errors.Join(err, file.Close())
	_ = os.Remove(file.Name())
	return err
}

// UseGraph has control hooks place agents on the server's --graph, or on none if the path is empty.
func (s *Store) UseGraph(path string) error {
	if path == "" {
		return os.RemoveAll(s.folders.Graph())
	}
	path, err := filepath.Abs(path)
	return errors.Join(err, writeFile(s.folders.Graph(), path))
}

// Graph returns the path that UseGraph was given.
func (s *Store) Graph() string {
	path, _ := os.ReadFile(s.folders.Graph())
	return string(path)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

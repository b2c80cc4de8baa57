// Package launches stores what only cwviz knows of the runs that it started. Claude Code's files have the call that
// the model typed in place of the one that ran, and do not say why a run was stopped.
package launches

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/proc"
)

const (
	format = 1

	launchFile = "launch.json"
	argsFile   = "args.json"
	cancelFile = "cancel"
)

// Launch is one run that cwviz started.
type Launch struct {
	Format int `json:"format"`
	// TaskID tells this launch from a later resume of the run, which cwviz did not start.
	TaskID string `json:"task_id"`
	// Session is the folder of the session that launched it.
	Session string `json:"session"`
	HasArgs bool   `json:"has_args,omitempty"`
	// Supervisor is the process of cwviz that drives Client, which is Claude Code.
	Supervisor Process `json:"supervisor"`
	Client     Process `json:"client"`
	// Cause says why the run was ended early.
	Cause string `json:"cause,omitempty"`
	// Denied counts, by tool, the calls that lacked a permission.
	Denied map[string]int `json:"denied,omitempty"`
}

// Process names one process for good, which a pid alone does not.
type Process struct {
	PID    int    `json:"pid"`
	Start  string `json:"start"`
	Domain string `json:"domain"`
}

// ProcessOf names the process that has a pid now.
func ProcessOf(pid int) Process { return Process{pid, proc.Start(pid), proc.Domain()} }

// Alive is true only with proof that this very process runs.
func (p Process) Alive() bool {
	return p.Start != "" && p == ProcessOf(p.PID) && proc.Alive(p.PID, p.Start)
}

// Store is a folder with one folder for each launch. The zero Store holds none.
type Store string

// In returns the store of a state folder.
func In(stateDir string) Store {
	if stateDir == "" {
		return ""
	}
	return Store(filepath.Join(stateDir, "launches"))
}

func (s Store) path(runID, file string) string { return filepath.Join(string(s), runID, file) }

// Read returns a run's launch. The error is fs.ErrNotExist for a run that cwviz did not start.
func (s Store) Read(runID string) (launch Launch, err error) {
	if s == "" {
		return launch, fs.ErrNotExist
	}
	path := s.path(runID, launchFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return launch, err
	}
	if err := json.Unmarshal(data, &launch); err != nil {
		return Launch{}, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if launch.Format != format {
		return Launch{}, fmt.Errorf("%s has format %d, and this cwviz reads %d", path, launch.Format, format)
	}
	return launch, nil
}

// Create stores a new launch with its arguments, which are nil if it has none.
func (s Store) Create(runID string, launch *Launch, args []byte) error {
	if err := os.MkdirAll(s.path(runID, ""), 0o700); err != nil {
		return err
	}
	if launch.HasArgs = args != nil; launch.HasArgs {
		if err := atomicfile.Write(s.path(runID, argsFile), args, 0o600); err != nil {
			return err
		}
	}
	return s.Update(runID, launch)
}

// Update replaces a stored launch.
func (s Store) Update(runID string, launch *Launch) error {
	launch.Format = format
	data, err := json.Marshal(launch)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(runID, launchFile), data, 0o600)
}

// Args returns the arguments that a launch was given, as JSON.
func (s Store) Args(runID string, launch *Launch) (args string, known bool) {
	if !launch.HasArgs {
		return "", true
	}
	data, err := os.ReadFile(s.path(runID, argsFile))
	return string(data), err == nil
}

// DropArgs removes the copy of the arguments, for when Claude Code's record has them.
func (s Store) DropArgs(runID string) { _ = atomicfile.Remove(s.path(runID, argsFile)) }

// AskToCancel leaves the mark that a run's supervisor looks for.
func (s Store) AskToCancel(runID string) error {
	return os.WriteFile(s.path(runID, cancelFile), nil, 0o600)
}

// IsAskedToCancel reports whether the mark is there.
func (s Store) IsAskedToCancel(runID string) bool {
	_, err := os.Stat(s.path(runID, cancelFile))
	return err == nil
}

// Prune removes the launches of runs that are gone.
func (s Store) Prune(isGone func(runID, session string) bool) (err error) {
	folders, _ := os.ReadDir(string(s))
	for _, folder := range folders {
		runID := folder.Name()
		if launch, unread := s.Read(runID); unread == nil && !launch.Supervisor.Alive() && isGone(runID, launch.Session) {
			err = errors.Join(err, os.RemoveAll(s.path(runID, "")))
		}
	}
	return err
}

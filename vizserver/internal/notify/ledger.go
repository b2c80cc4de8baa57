package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/state"
)

const (
	toldFormat = 1
	// toldLife is how long a run's file is kept after its last event. It outlasts the longest hold.
	toldLife = 30 * 24 * time.Hour
)

// A ledger keeps what was told in notified/<run>.json, for the next server and for one beside this one.
type ledger struct {
	stateDir string
	// unsaved stands in for the files that could not be written, so that a full disk repeats no event.
	unsaved map[string]told
}

func (l *ledger) folder() string           { return filepath.Join(l.stateDir, "notified") }
func (l *ledger) path(runID string) string { return filepath.Join(l.folder(), runID+".json") }

// read returns what was told of a run. A file that cannot be read says nothing.
func (l *ledger) read(runID string) told {
	known, isUnsaved := l.unsaved[runID]
	if isUnsaved {
		return known
	}
	data, _ := os.ReadFile(l.path(runID))
	if json.Unmarshal(data, &known) != nil {
		return told{}
	}
	return known
}

// update has change work on what was told of a run, under the lock, and stores the result. change is called whatever fails.
func (l *ledger) update(runID string, change func(*told)) error {
	const patience = 5 * time.Second
	if unlock, err := state.Lock(l.stateDir, "notify", patience); err == nil {
		defer unlock()
	}
	known := l.read(runID)
	before := known.encode()
	change(&known)
	if bytes.Equal(known.encode(), before) {
		return nil
	}
	err := os.MkdirAll(l.folder(), 0o700)
	if err == nil {
		err = atomicfile.Write(l.path(runID), known.encode(), 0o600)
	}
	if err != nil {
		l.unsaved[runID] = known
		return fmt.Errorf("note what was told: %w", err)
	}
	delete(l.unsaved, runID)
	return nil
}

func (t *told) encode() []byte {
	t.Format = toldFormat
	data, _ := json.Marshal(t) //nolint:errchkjson // It holds no value that JSON lacks.
	return data
}

// running returns the runs whose end has not been told, and removes the files that are past their time.
func (l *ledger) running() (runIDs []string) {
	files, _ := os.ReadDir(l.folder())
	for _, file := range files {
		runID, isRun := strings.CutSuffix(file.Name(), ".json")
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > toldLife {
			_ = os.RemoveAll(filepath.Join(l.folder(), file.Name()))
		} else if isRun && l.read(runID).Running {
			runIDs = append(runIDs, runID)
		}
	}
	return runIDs
}

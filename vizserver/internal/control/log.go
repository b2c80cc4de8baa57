// Package control lets the user steer, stop and gate the agents of a run. The code that observes runs does not import it.
//
// All its state is one append-only log a run in the state folder. The server adds what the user does, and the control
// hook adds what has reached an agent; neither needs the other to be alive.
package control

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/hookfwd/mailbox"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// formatVersion is that of the logs. A log of a later one is neither used nor changed.
const formatVersion = 1

const logExtension = ".jsonl"

// The kinds of entry beside the user's actions.
const (
	entryHeld      api.ActionKind = "held"
	entryDelivered api.ActionKind = "delivered"
)

// header is a log's first line.
type header struct {
	Version int                `json:"version"`
	Session claudecode.Session `json:"session"`
}

// entry is any other line.
type entry struct {
	At run.Millis `json:"at"`
	api.ActionRequest
	// Action is the index of the action that was delivered.
	Action int `json:"action,omitempty"`
}

// Store is the control state in a state folder.
type Store struct {
	stateDir string
	box      mailbox.Box
	// Off hides the controls, as they must be on a network. It is set before the store is used.
	Off bool
}

// NewStore touches no file.
func NewStore(stateDir string) *Store { return &Store{stateDir: stateDir, box: mailbox.In(stateDir)} }

func (s *Store) logPath(runID string) string {
	return filepath.Join(s.box.Logs(), runID+logExtension)
}

// read folds a run's log. Whatever follows its last newline was never acknowledged, and is left out.
func (s *Store) read(runID string) (*ledger, error) {
	book := newLedger()
	data, err := os.ReadFile(s.logPath(runID))
	if errors.Is(err, fs.ErrNotExist) {
		return book, nil
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	book.size = int64(len(data))
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(first, &book.header) == nil && book.Version > formatVersion {
		return newLedger(), fmt.Errorf("%s has format version %d, and this cwviz knows only %d", s.logPath(runID), book.Version, formatVersion)
	}
	for line := range bytes.Lines(rest) {
		// One damaged line must not open every gate.
		var e entry
		if json.Unmarshal(line, &e) == nil {
			book.apply(e)
		} else {
			book.damaged++
		}
	}
	return book, err
}

// update calls change with a run's ledger under the lock, and has the entries that it adds on disk before it returns.
// Then, still under the lock, it calls after.
func (s *Store) update(runID string, session claudecode.Session, change, after func(*ledger) error) error {
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	book, err := s.read(runID)
	if err == nil {
		err = change(book)
	}
	if err == nil && len(book.unsaved) > 0 {
		err = s.save(runID, session, book)
	}
	if err != nil {
		return err
	}
	return after(book)
}

func (s *Store) lock() (unlock func(), err error) {
	const patience = time.Minute
	return state.Lock(s.stateDir, "control", patience)
}

func (s *Store) save(runID string, session claudecode.Session, book *ledger) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	err := os.MkdirAll(s.box.Logs(), 0o700)
	if book.size == 0 {
		err = errors.Join(err, encoder.Encode(header{formatVersion, session}))
	}
	for _, e := range book.unsaved {
		err = errors.Join(err, encoder.Encode(e))
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(s.logPath(runID), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err = file.Truncate(book.size); err == nil {
		_, err = file.WriteAt(lines.Bytes(), book.size)
	}
	return errors.Join(err, file.Sync(), file.Close())
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

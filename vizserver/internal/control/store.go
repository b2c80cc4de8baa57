// Package control lets the user steer, stop, gate and cap the agents of a run. The code that observes runs does not import it.
//
// Its state is one append-only log a run in the state folder. The server adds what the user does (Act), and the control
// hook adds what has happened to an agent (Decide); neither needs the other to be alive. Beside the logs lie marker
// files, which tell the hook cheaply whether it has to ask at all. A Follower turns both into input for a run's view.
package control

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// formatVersion is that of the logs. A log of a later one is neither used nor changed.
// Each version has more kinds of entry than the last, and gives every line of an earlier one the same meaning.
const formatVersion = 3

// header is a log's first line.
type header struct {
	Version int                `json:"version"`
	Session claudecode.Session `json:"session"`
}

// Store is the control state in a state folder.
type Store struct {
	stateDir string
	folders  controldir.Dir
	// Off hides the controls, as they must be on a network. It is set before the store is used.
	Off bool
}

// NewStore touches no file.
func NewStore(stateDir string) *Store {
	return &Store{stateDir: stateDir, folders: controldir.In(stateDir)}
}

// read folds a run's log. Whatever follows its last newline was never acknowledged, and is left out.
func (s *Store) read(runID string) (*runLog, error) {
	data, err := os.ReadFile(s.folders.Log(runID))
	if controldir.IsAbsent(err) {
		return newRunLog(), nil
	}
	log, newer := parseLog(s.folders.Log(runID), data)
	return log, cmp.Or(newer, err)
}

// parseLog folds the text of the log with a name. It fails only for a later version.
func parseLog(name string, data []byte) (*runLog, error) {
	log := newRunLog()
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	log.size = int64(len(data))
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	log.firstLine = first
	switch headerErr := json.Unmarshal(first, &log.header); {
	case log.Version > formatVersion:
		return newRunLog(), fmt.Errorf("%s has format version %d, and this cwviz knows only %d", name, log.Version, formatVersion)
	case headerErr != nil && len(data) > 0:
		log.damaged++
	}
	for line := range bytes.Lines(rest) {
		// The lines after a damaged one still count.
		var e entry
		if json.Unmarshal(line, &e) == nil {
			log.apply(e)
		} else {
			log.damaged++
		}
	}
	return log, nil
}

// errMarkers is the cause of an update whose entries are on disk, but whose marker files could not all be written.
var errMarkers = errors.New("the hook's marker files are out of date")

// update calls change with a run's log under the lock, and has the entries that it adds on disk before it returns.
// Then, still under the lock, it calls mark to bring the marker files up to date.
func (s *Store) update(runID string, session claudecode.Session, change, mark func(*runLog) error) error {
	const patience = time.Minute
	unlock, err := state.Lock(s.stateDir, "control", patience)
	if err != nil {
		return err
	}
	defer unlock()
	log, err := s.read(runID)
	if err == nil {
		err = change(log)
	}
	if err == nil && len(log.unsaved) > 0 {
		err = s.save(runID, session, log)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(s.markRun(runID, log.isArmed()), mark(log)); err != nil {
		return fmt.Errorf("%w: %w", errMarkers, err)
	}
	return nil
}

func (s *Store) save(runID string, session claudecode.Session, log *runLog) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	err := os.MkdirAll(s.folders.Logs(), 0o700)
	if log.size == 0 {
		err = errors.Join(err, encoder.Encode(header{formatVersion, session}))
	}
	for _, e := range log.unsaved {
		err = errors.Join(err, encoder.Encode(e))
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(s.folders.Log(runID), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	err = file.Truncate(log.size)
	if err == nil && log.Version > 0 && log.Version < formatVersion {
		// A reader of an earlier version would take the newer kinds of entry for actions.
		field := func(version int) []byte { return fmt.Appendf(nil, `"version":%d`, version) }
		_, err = file.WriteAt(bytes.Replace(log.firstLine, field(log.Version), field(formatVersion), 1), 0)
	}
	if err == nil {
		_, err = file.WriteAt(lines.Bytes(), log.size)
	}
	return errors.Join(err, file.Sync(), file.Close())
}

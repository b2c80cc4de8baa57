// Package runner starts a workflow in the user's own Claude Code, headless, and stops it.
//
// [Start] starts a supervisor, which is this program again, in a session of its own. The supervisor starts the client
// and answers its hooks for as long as the run lasts. It ends the run when the pipe from its parent closes, so that a
// parent which is killed in any way leaves no run behind, unless the run is detached.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// SupervisorCommand is the argument with which this program has to call [Supervise].
const SupervisorCommand = "supervise-run"

// Started is a run that Claude Code has launched.
type Started struct {
	RunID string
	// Over is closed when the supervisor has ended.
	Over <-chan struct{}

	toSupervisor io.WriteCloser
}

// order is the first line that a supervisor reads. Any later line tells it to cancel the run.
type order struct {
	Launch
	// Client is the path of Claude Code.
	Client   string
	StateDir string
}

// report is a line from a supervisor. One with a run or an error is its last.
type report struct {
	Remark string `json:",omitempty"`
	RunID  string `json:",omitempty"`
	Error  string `json:",omitempty"`
}

// Start returns once Claude Code has launched the workflow. remark is told why that takes long, if it does.
// A launch that can be seen to fail is refused before the client is started.
func Start(ctx context.Context, stateDir string, launch Launch, remark func(string)) (*Started, error) {
	if err := launch.Check(); err != nil {
		return nil, err
	}
	// The client takes no carriage return in an inline script. JavaScript reads both line ends alike, in a template too.
	launch.Script = strings.ReplaceAll(strings.TrimPrefix(launch.Script, "\uFEFF"), "\r\n", "\n")
	client, err := findClient()
	if err != nil {
		return nil, err
	}
	store := launches.In(stateDir)
	if err := errors.Join(state.Create(stateDir), os.MkdirAll(string(store), 0o700)); err != nil {
		return nil, fmt.Errorf("prepare the state folder: %w", err)
	}
	_ = store.Prune(func(runID, session string) bool { return claudecode.IsDeleted(runID, claudecode.Session(session)) })

	started, reports, err := startSupervisor(stateDir)
	if err != nil {
		return nil, fmt.Errorf("start the run's supervisor: %w", err)
	}
	defer reports.Close()
	// A supervisor that cannot be written to has ended, which reading from it tells.
	_ = writeLine(started.toSupervisor, order{launch, client, stateDir})
	defer context.AfterFunc(ctx, started.Cancel)()
	for lines := json.NewDecoder(reports); ; {
		var heard report
		switch err := lines.Decode(&heard); {
		case err != nil:
			return nil, errors.New("the run's supervisor ended early; see " + state.LogPath(stateDir))
		case heard.Error != "":
			return nil, errors.New(heard.Error)
		case heard.RunID != "":
			started.RunID = heard.RunID
			return started, nil
		}
		remark(heard.Remark)
	}
}

// Cancel has the run stopped, detached or not, and does not wait for that.
func (s *Started) Cancel() { _, _ = io.WriteString(s.toSupervisor, "cancel\n") }

func findClient() (string, error) {
	path, err := exec.LookPath("claude")
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("Claude Code is not installed, or its \"claude\" is not on your PATH; see https://code.claude.com/docs/en/setup") //nolint:staticcheck // It opens with a name.
	}
	return path, err
}

func startSupervisor(stateDir string) (started *Started, reports io.ReadCloser, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	log, err := state.OpenLog(stateDir)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	// The pipe of StdoutPipe would be closed by Wait, perhaps before its last line was read.
	reports, theirEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirEnd.Close()
	cmd := exec.Command(self, SupervisorCommand)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = theirEnd, log, proc.Detached()
	orders, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, errors.Join(err, reports.Close())
	}
	over := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The run's files tell how it went.
		close(over)
	}()
	return &Started{Over: over, toSupervisor: orders}, reports, nil
}

func writeLine(w io.Writer, value any) error {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return lines.Encode(value)
}

package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/hookfwd/proc"
)

// heldRun is a world whose agents answer only once they are released.
type heldRun struct {
	t       *testing.T
	w       *harness.World
	asked   *requests
	release func()
}

func newHeldRun(t *testing.T) *heldRun {
	t.Helper()
	released := make(chan struct{})
	w, asked := greetWorld(t, model.Script{
		Main: model.Turns(model.Launch(wrongScript, model.Object{"who": "Eve"})),
		Agent: func(request model.Request) model.Reply {
			request.Hold(released)
			return model.Say("Hello.")
		},
	})
	// A test that fails must not leave a detached run behind.
	t.Cleanup(func() { w.Run("cwviz-serve", "cancel", "last") })
	return &heldRun{t, w, asked, func() { close(released) }}
}

type launchedProcess struct {
	PID   int
	Start string
}

type storedLaunch struct {
	path               string
	Supervisor, Client launchedProcess
}

// awaitAgent waits until the agent is at work, and returns the processes behind it.
func (h *heldRun) awaitAgent() (launch storedLaunch) {
	h.t.Helper()
	harness.Eventually(h.t, func() error {
		paths, _ := filepath.Glob(filepath.Join(h.w.StateDir(), "launches", "*", "launch.json"))
		if _, tasks := h.asked.get(); len(tasks) == 0 || len(paths) == 0 {
			return errors.New("no agent has started")
		}
		launch.path = paths[0]
		data, err := os.ReadFile(launch.path)
		return errors.Join(err, json.Unmarshal(data, &launch))
	})
	return launch
}

func (h *heldRun) awaitExit(processes ...launchedProcess) {
	h.t.Helper()
	harness.Eventually(h.t, func() error {
		for _, process := range processes {
			if proc.Alive(process.PID, process.Start) {
				return errors.New("a process of the run is left")
			}
		}
		return nil
	})
}

func (h *heldRun) kill(process launchedProcess) {
	h.t.Helper()
	found, err := os.FindProcess(process.PID)
	harness.Must(h.t, err)
	harness.Must(h.t, found.Kill())
	h.awaitExit(process)
}

func TestCancelStopsADetachedRun(t *testing.T) {
	t.Parallel()
	is, h := is.New(t), newHeldRun(t)
	id := strings.TrimSpace(h.w.MustRun("cwviz-serve", greet("--detach")...))
	launch := h.awaitAgent()
	// There is no record yet, and the main transcript has only what the model typed.
	live := textsOfLast(t, h.w)
	is.Equal(live.Script, greetScript)
	is.Equal(strings.Join(strings.Fields(string(live.Args)), ""), greetArgs)

	wantEnd(t, h.w.Run("cwviz-serve", "cancel", id[:7]), 0, "cancelled "+id)
	is.True(!proc.Alive(launch.Client.PID, launch.Client.Start))
	wantEnd(t, h.w.Run("cwviz-serve", "show", id, "--watch"), 5, "cancelled with cwviz-serve cancel")
	wantEnd(t, h.w.Run("cwviz-serve", "cancel", id), 0, "had already ended: stopped")
}

func TestRunLeavesNoOrphan(t *testing.T) {
	for name, c := range map[string]struct {
		end func(*heldRun, *harness.Process, storedLaunch)
		// code is that of "run", and shown that of a later watch.
		code, shown int
		cause       string
	}{
		"an interrupt": {func(_ *heldRun, p *harness.Process, _ storedLaunch) { p.Signal(os.Interrupt) }, 130, 5, "was interrupted"},
		"a kill":       {func(_ *heldRun, p *harness.Process, _ storedLaunch) { p.Kill() }, -1, 5, "was closed"},
		"cancel": {
			func(h *heldRun, _ *harness.Process, _ storedLaunch) { h.w.MustRun("cwviz-serve", "cancel", "last") }, 5, 5, "cancelled with",
		},
		"a killed supervisor": {func(h *heldRun, _ *harness.Process, l storedLaunch) { h.kill(l.Supervisor) }, 6, 6, "its supervisor was killed"},
		"a killed client":     {func(h *heldRun, _ *harness.Process, l storedLaunch) { h.kill(l.Client) }, 6, 6, "(signal: killed)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHeldRun(t)
			command := h.w.Start("cwviz-serve", greet()...)
			launch := h.awaitAgent()
			c.end(h, command, launch)
			wantEnd(t, command.Wait(), c.code)
			h.awaitExit(launch.Supervisor, launch.Client)
			wantEnd(t, h.w.Run("cwviz-serve", "show", "last", "--watch"), c.shown, c.cause)
		})
	}
}

func TestOnlyADetachedRunSurvivesItsTerminal(t *testing.T) {
	for flag, code := range map[string]int{"--detach": 0, "": 5} {
		t.Run("run "+flag, func(t *testing.T) {
			t.Parallel()
			h := newHeldRun(t)
			h.w.MustRun("cwviz-install")
			terminal := newPane(t, h.w, "100", "30")
			terminal.enter("cwviz-serve run greet.js --args '" + greetArgs + "' " + flag)
			launch := h.awaitAgent()
			awaitText(t, terminal.screen, `exit=0|greeter`)
			// The second window keeps tmux itself alive.
			terminal.do("new-window", "-d", "sh")
			terminal.do("kill-pane")
			if flag != "" {
				h.release()
			}
			h.awaitExit(launch.Supervisor, launch.Client)
			wantEnd(t, h.w.Run("cwviz-serve", "show", "last", "--watch"), code)
		})
	}
}

func TestAnInterruptBeforeTheLaunchStartsNothing(t *testing.T) {
	t.Parallel()
	asked, gone := make(chan struct{}), make(chan struct{})
	w, _ := greetWorld(t, model.Script{Main: func(request model.Request) model.Reply {
		close(asked)
		request.Hold(nil)
		close(gone)
		return model.Reply{}
	}})
	command := w.Start("cwviz-serve", greet("--detach")...)
	<-asked
	command.Signal(os.Interrupt)
	wantEnd(t, command.Wait(), 130)
	<-gone
	wantEnd(t, w.Run("cwviz-serve", "show", "last"), 1)
}

func TestCancelEndsAClientWithNoSupervisorButNoStranger(t *testing.T) {
	t.Parallel()
	is, h := is.New(t), newHeldRun(t)
	h.w.MustRun("cwviz-serve", greet("--detach")...)
	launch := h.awaitAgent()
	h.kill(launch.Supervisor)

	// With another start time, the client stands for a process that has been given the old one's pid.
	stored, err := os.ReadFile(launch.path)
	is.NoErr(err)
	is.NoErr(os.WriteFile(launch.path, []byte(strings.ReplaceAll(string(stored), `"start":"`, `"start":"1`)), 0o600))
	wantEnd(t, h.w.Run("cwviz-serve", "cancel", "last"), 1, "was not cancelled")
	is.True(proc.Alive(launch.Client.PID, launch.Client.Start))

	is.NoErr(os.WriteFile(launch.path, stored, 0o600))
	wantEnd(t, h.w.Run("cwviz-serve", "cancel", "last"), 0, "cancelled wf_")
	is.True(!proc.Alive(launch.Client.PID, launch.Client.Start))
	wantEnd(t, h.w.Run("cwviz-serve", "show", "last"), 0, "cancelled with cwviz-serve cancel")
}

func TestCancelLeavesTheRunsOfOtherSessionsAlone(t *testing.T) {
	t.Parallel()
	w, started := harness.NewWorld(t), make(chan struct{})
	client := w.StartClaude(model.Script{Main: model.Turns(model.Launch(wrongScript, nil)), Agent: func(request model.Request) model.Reply {
		close(started)
		request.Hold(nil)
		return model.Reply{}
	}})
	<-started
	wantEnd(t, w.Run("cwviz-serve", "cancel", client.RunID()), 1, "cwviz did not start it", "/workflows")
	is.New(t).True(!client.Exited())
}

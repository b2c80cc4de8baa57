package control

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/internal/payload"
	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/hookfwd/state"
)

const (
	markerPoll = 100 * time.Millisecond
	// askAgain covers an answer whose server died between storing it and releasing the agent.
	askAgain   = 10 * time.Second
	serverWait = 5 * time.Second
)

// A waiter asks for a decision on one call until the agent is no longer held.
type waiter struct {
	agent  *agent
	decide func(event payload.Payload, wasHeld bool) (decision, error)
	// client is Claude Code's process id.
	client int
	// ended tells that the hook has been asked to end.
	ended <-chan os.Signal
	// retryPause is the time between two questions while a fault keeps a hold from being recorded.
	retryPause, longestHold time.Duration

	// wasHeld tells that the hold has been on record, so that only an answer may end it.
	wasHeld bool
	fault   string
	// marked tells that the agent has a file in controldir.Unrecorded.
	marked bool
}

// answer returns the hook's output.
func (w *waiter) answer() []byte {
	defer w.reportFault(nil)
	defer w.markUnrecorded(false)
	for deadline := time.Now().Add(w.longestHold); time.Now().Before(deadline); {
		decided, err := w.decide(w.agent.event, w.wasHeld)
		switch {
		case err == nil && !decided.hold:
			return decided.output
		// The time that an agent is held as it finishes would count as a stall.
		case err != nil && (w.agent.event.Event() != "PreToolUse" || !w.wasHeld && !w.agent.mayBeGated() && !w.agent.mayBeCapped()):
			return nil
		}
		w.reportFault(err)
		if !w.wait() || !proc.Alive(w.client, "") {
			break
		}
	}
	return []byte(stillHeld)
}

// wait returns when it is worth asking again, or false when the hook has to end.
func (w *waiter) wait() bool {
	const pollsPerServerCheck = 10
	marker := w.agent.marker(w.agent.folders.Held())
	recorded := exists(marker)
	w.markUnrecorded(!recorded)
	if !recorded {
		return w.sleep(w.retryPause)
	}
	w.wasHeld = true
	for poll := 0; poll < int(askAgain/markerPoll) && exists(marker); poll++ {
		if !w.sleep(markerPoll) {
			return false
		}
		if poll%pollsPerServerCheck == 0 {
			w.restartCrashedServer()
		}
	}
	return true
}

func (w *waiter) sleep(pause time.Duration) bool {
	select {
	case <-w.ended:
		return false
	case <-time.After(pause):
		return true
	}
}

// markUnrecorded makes or refreshes the agent's file in controldir.Unrecorded, or takes it away.
func (w *waiter) markUnrecorded(held bool) {
	if !held && !w.marked {
		return
	}
	w.marked = held
	_ = os.Mkdir(controldir.Unrecorded(), 0o700)
	// Another user may have made the folder, and put links in it.
	folder, err := os.OpenRoot(controldir.Unrecorded())
	if err != nil {
		return
	}
	defer folder.Close()
	if !held {
		_ = folder.Remove(w.agent.id)
		return
	}
	if file, err := folder.OpenFile(w.agent.id, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	_ = folder.Chtimes(w.agent.id, time.Time{}, time.Now())
}

// restartCrashedServer gives the user a page to answer in. A server that the user stopped leaves no record, and stays stopped.
func (w *waiter) restartCrashedServer() {
	if server, recorded := state.ReadServer(w.agent.stateDir); recorded && !server.Alive() {
		if binary, err := launch.Sibling("cwviz-serve"); err == nil {
			_, _ = launch.Ensure(w.agent.stateDir, binary, serverWait)
		}
	}
}

// reportFault leaves the cause of a hold where the page and the log show it, as far as the state folder allows.
// A nil fault takes it away again.
func (w *waiter) reportFault(fault error) {
	marker := w.agent.marker(w.agent.folders.Faults())
	if fault == nil {
		if w.fault != "" {
			_ = os.Remove(marker)
		}
		w.fault = ""
		return
	}
	if w.agent.stateDir == "" {
		return
	}
	if fault.Error() != w.fault {
		if log, err := state.OpenLog(w.agent.stateDir); err == nil {
			fmt.Fprintf(log, "time=%s level=ERROR msg=%q agent=%s error=%q\n",
				time.Now().Format(time.RFC3339), "an agent that may be gated or capped is held, as the hook got no decision", w.agent.id, fault)
			_ = log.Close()
		}
	}
	w.fault = fault.Error()
	// Writing it at each try shows that the hook is still there.
	if os.MkdirAll(filepath.Dir(marker), 0o700) == nil {
		_ = os.WriteFile(marker, []byte(w.fault), 0o600)
	}
}

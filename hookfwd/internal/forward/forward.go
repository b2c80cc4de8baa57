// Package forward passes a hook event to the server, and decides when to start one.
package forward

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/hookfwd/internal/payload"
	"github.com/cwviz/cwviz/hookfwd/internal/wire"
	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/state"
)

const (
	// MaxWait is how long after its start [Run] stops waiting for a new server.
	MaxWait = 9 * time.Second

	inputWait  = 2 * time.Second
	answerWait = 2 * time.Second
	// exitWait is how long a server that refuses a launch has to exit.
	exitWait = 5 * time.Second
	exitPoll = 10 * time.Millisecond

	statusUnauthorized = 401
	statusUnavailable  = 503
)

// errRefused is the cause when a server will never take the event: it is on
// its way out, or the port is no longer its own.
var errRefused = errors.New("the server refused the event")

// Run forwards the event on stdin. It prints nothing; a server that cannot be started is logged in debug.log.
func Run(stdin io.Reader) {
	deadline := time.Now().Add(MaxWait)
	event := payload.Read(stdin, inputWait)
	dir, err := state.Dir()
	if len(event) == 0 || err != nil {
		return
	}

	server, recorded := state.ReadServer(dir)
	if recorded && server.Alive() {
		if !event.LaunchesWorkflow() {
			_ = wire.Send(server, "/hook", event, time.Now().Add(answerWait))
			return
		}
		if !errors.Is(post(server, event), errRefused) {
			return
		}
		awaitExit(dir, server)
	} else if !event.LaunchesWorkflow() && (!recorded || !restartsServer(dir, event)) {
		return
	}

	if err := startAndPost(dir, event, deadline); err != nil {
		logFailure(dir, err)
	}
}

// restartsServer reports whether event should start a server in place of the dead one that server.json named.
func restartsServer(dir string, event payload.Payload) bool {
	// A server that was stopped a moment ago has removed the file by now; one that crashed has not.
	_, crashed := state.ReadServer(dir)
	name := event.Event()
	return crashed && name != "" && name != "SessionEnd"
}

func startAndPost(dir string, event payload.Payload, deadline time.Time) error {
	binary, err := launch.Sibling("cwviz-serve")
	if err != nil {
		return err
	}
	server, err := launch.Ensure(dir, binary, time.Until(deadline))
	if err != nil {
		return err
	}
	return post(server, event)
}

func post(server state.Server, event payload.Payload) error {
	deadline := time.Now().Add(answerWait)
	status, err := wire.Post(server, "/hook", event, deadline)
	if errors.Is(err, wire.ErrHungUp) {
		// A server that was just dying refuses a second try, and the same event twice does no harm.
		status, err = wire.Post(server, "/hook", event, deadline)
	}
	if errors.Is(err, wire.ErrUnreachable) || status == statusUnauthorized || status == statusUnavailable {
		return errRefused
	}
	return err
}

// awaitExit waits until server has exited or has a successor. If neither happens,
// server.json names a process that does not serve, and has to go.
func awaitExit(dir string, server state.Server) {
	for deadline := time.Now().Add(exitWait); time.Now().Before(deadline); time.Sleep(exitPoll) {
		if current, ok := state.ReadServer(dir); !server.Alive() || ok && current != server {
			return
		}
	}
	_ = state.RemoveServer(dir, server.Token)
}

func logFailure(dir string, cause error) {
	log, err := state.OpenLog(dir)
	if err != nil {
		return
	}
	defer log.Close()
	_, _ = log.WriteString(time.Now().Format(time.RFC3339) + " cwviz-hook: " + strconv.Quote(cause.Error()) + "\n")
}

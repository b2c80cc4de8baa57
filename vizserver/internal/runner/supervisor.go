package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
)

const (
	// launchPatience is how long the client has to launch the workflow.
	launchPatience = 5 * time.Minute
	// endPatience is how long it has to follow each of the ever harder ways of ending it.
	endPatience = 5 * time.Second
	// cancelPause is how often the mark of "cwviz-serve cancel" is looked for.
	cancelPause = 100 * time.Millisecond
)

// Why a run was cancelled, as it is shown after "stopped".
const (
	causeCancelled   = "cancelled with cwviz-serve cancel"
	causeInterrupted = "cancelled, as the command that started it was interrupted"
	causeAbandoned   = "cancelled, as the command that started it, or its terminal, was closed"
	causeSignalled   = "cancelled, as its supervisor was told to end"
)

// supervisor drives one client from its start to its exit. All of it runs on one goroutine.
type supervisor struct {
	order
	client  *client
	parent  io.Writer
	store   launches.Store
	pin     pin
	attempt attempt

	// runID is empty until the launch, and stored is what the store has from then on.
	runID  string
	stored launches.Launch
	// failure is why there is no run, or none that was wanted.
	failure string
	// recorded tells that the client has ended the run itself, and so has written its record.
	recorded bool
	// ending tells that the client has been asked to exit, and terminated that it has been signalled too.
	ending, terminated bool
	// deadline is when the client has taken too long over what it was last asked for.
	deadline *time.Timer
}

// Supervise is the process that [Start] starts. It reads its order from one pipe, and reports to the other.
func Supervise(ctx context.Context, fromParent io.Reader, toParent io.Writer) error {
	// A write to a parent that is gone must not end this process. To ignore the signal would pass that on to the client.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	s := &supervisor{parent: toParent}
	orders := bufio.NewReader(fromParent)
	line, err := orders.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &s.order)
	}
	if err != nil {
		return fmt.Errorf("read the order for a run: %w", err)
	}
	s.store, s.pin.launch = launches.In(s.StateDir), &s.Launch
	if s.client, err = startClient(s.Client, &s.Launch); err != nil {
		s.tell(report{Error: "could not start Claude Code: " + err.Error()})
		return nil
	}
	s.deadline = time.NewTimer(launchPatience)
	s.client.request("initialize", object{"hooks": hooks})
	s.finish(s.serve(ctx, causeFrom(orders)))
	return nil
}

// causeFrom tells when the parent asks for the run to be cancelled, or is gone.
func causeFrom(orders *bufio.Reader) <-chan string {
	cause := make(chan string, 1)
	go func() {
		if _, err := orders.ReadByte(); err != nil {
			cause <- causeAbandoned
		} else {
			cause <- causeInterrupted
		}
	}()
	return cause
}

// serve returns how the client exited.
func (s *supervisor) serve(ctx context.Context, fromParent <-chan string) (exit string) {
	for signalled, ticks := ctx.Done(), time.Tick(cancelPause); ; {
		select {
		case message := <-s.client.messages:
			s.handle(message)
		case line := <-s.client.complaints:
			s.handleComplaint(line)
		case cause := <-fromParent:
			if cause != causeAbandoned || !s.Detach || s.runID == "" {
				s.cancel(cause)
			}
		case <-signalled:
			signalled = nil
			s.cancel(causeSignalled)
		case <-ticks:
			if s.runID != "" && s.store.IsAskedToCancel(s.runID) {
				ticks = nil
				s.cancel(causeCancelled)
			}
		case <-s.deadline.C:
			s.losePatience()
		case exit := <-s.client.exited:
			return exit
		}
	}
}

// cancel has the client stop the run, which leaves a record as a signal would not.
func (s *supervisor) cancel(cause string) {
	switch {
	case s.runID == "":
		s.fail("nothing was launched: " + cause)
	case !s.ending && s.stored.Cause == "":
		s.setCause(cause)
		s.client.request("stop_task", object{"task_id": s.stored.TaskID})
		s.deadline.Reset(endPatience)
	}
}

// fail gives up on the launch.
func (s *supervisor) fail(why string) {
	if !s.ending {
		s.failure = why
		s.end()
	}
}

// end asks the client to exit. Closing its input would not do: it would first have the model read the run's result.
func (s *supervisor) end() {
	if !s.ending {
		s.ending = true
		s.client.request("end_session", object{})
		s.deadline.Reset(endPatience)
	}
}

func (s *supervisor) losePatience() {
	switch {
	case s.runID == "" && !s.ending:
		s.fail(s.attempt.withComplaints(fmt.Sprintf("Claude Code launched nothing in %.0f minutes", launchPatience.Minutes())))
	case !s.terminated:
		s.ending, s.terminated = true, true
		terminate(s.client.process)
		s.deadline.Reset(endPatience)
	default:
		_ = s.client.process.Kill()
	}
}

func (s *supervisor) finish(exit string) {
	switch {
	case s.failure != "":
		s.tell(report{Error: s.failure})
	case s.runID == "":
		s.tell(report{Error: s.attempt.withComplaints("Claude Code ended before it launched the workflow (" + exit + ")")})
	case s.recorded:
		s.store.DropArgs(s.runID)
	default:
		s.setCause("Claude Code ended before the run did (" + exit + ")")
	}
}

// setCause stores why the run ends, unless that is known already.
func (s *supervisor) setCause(cause string) {
	if s.stored.Cause == "" {
		s.stored.Cause = cause
		s.save()
	}
}

func (s *supervisor) save() {
	if s.runID == "" {
		return
	}
	if err := s.store.Update(s.runID, &s.stored); err != nil {
		// This is the debug log. The run matters more than the note on it.
		fmt.Fprintln(os.Stderr, "store the launch of", s.runID+":", err)
	}
}

func (s *supervisor) tell(news report) { _ = writeLine(s.parent, news) }

package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
)

// The reasons for which [Cancel] does nothing.
var (
	ErrNotOurs = errors.New("cwviz did not start it")
	ErrEnded   = errors.New("the Claude Code that cwviz started for it has ended")
)

// Cancel stops a run that cwviz started, and waits until its client is gone.
// It asks the supervisor through a file. Only a client that has lost its supervisor gets a signal.
func Cancel(ctx context.Context, stateDir, runID string) error {
	store := launches.In(stateDir)
	launch, err := store.Read(runID)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ErrNotOurs
	case err != nil:
		return err
	case launch.Supervisor.Domain != proc.Domain():
		return errors.New("it was started on another machine or in another container; cancel it there")
	case !launch.Supervisor.Alive() && !launch.Client.Alive():
		return ErrEnded
	}
	if err := store.AskToCancel(runID); err != nil {
		return err
	}
	if !awaitExit(ctx, launch.Supervisor, 4*endPatience) {
		return fmt.Errorf("its supervisor (pid %d) was asked to stop it, but still runs", launch.Supervisor.PID)
	}
	return EndOrphan(ctx, stateDir, runID, causeCancelled)
}

// EndOrphan ends the client of a run whose supervisor was killed, and stores a cause. With no such client it does nothing.
func EndOrphan(ctx context.Context, stateDir, runID, cause string) error {
	store := launches.In(stateDir)
	launch, err := store.Read(runID)
	if err != nil {
		return err
	}
	// The handle comes before the check: on Linux and Windows it then stays with this process, whoever gets the pid.
	process, gone := os.FindProcess(launch.Client.PID)
	if gone != nil || !launch.Client.Alive() {
		return nil //nolint:nilerr // A process that is gone needs no ending.
	}
	launch.Cause = cause
	err = store.Update(runID, &launch)
	terminate(process)
	if !awaitExit(ctx, launch.Client, endPatience) && launch.Client.Alive() {
		err = errors.Join(err, process.Kill())
		awaitExit(ctx, launch.Client, endPatience)
	}
	return err
}

func awaitExit(ctx context.Context, process launches.Process, patience time.Duration) (exited bool) {
	const pause = 20 * time.Millisecond
	for deadline := time.Now().Add(patience); process.Alive(); time.Sleep(pause) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

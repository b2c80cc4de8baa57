package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/runner"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// launchUsage is the usage of the flags that addLaunchFlags adds.
const launchUsage = "[--detach] [--max-usd N] [-- CLAUDE_FLAGS]"

// addLaunchFlags adds the flags of every command that starts a run, and returns the launch that they fill in.
func addLaunchFlags(flags mixedFlags) *runner.Launch {
	launch := new(runner.Launch)
	flags.BoolVar(&launch.Detach, 0, "detach", "print the run's id and return; the run outlives this terminal")
	flags.ValueLong("max-usd", (*dollarsFlag)(&launch.MaxUSD), "have Claude Code stop the run once it has cost `N` dollars")
	return launch
}

// dollarsFlag is an amount above zero.
type dollarsFlag float64

func (f *dollarsFlag) Set(text string) error {
	amount, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
	if err != nil || !(amount > 0) || math.IsInf(amount, 0) {
		return errors.New("give dollars above zero, such as 5 or 0.50")
	}
	*f = dollarsFlag(amount)
	return nil
}

func (f *dollarsFlag) String() string {
	if *f == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*f), 'f', -1, 64)
}

// cutClaudeFlags parts a command's own arguments from the flags after "--", which alone can start with a dash.
func cutClaudeFlags(args []string) (own, claudeFlags []string) {
	if first := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); first >= 0 {
		return args[:first], args[first:]
	}
	return args, nil
}

// start launches a run, prints its id, and unless it is detached follows it as show --watch does.
// launched, which may be nil, is called with the id first; if it fails, the run is cancelled.
func (a *app) start(ctx context.Context, launch runner.Launch, launched func(runID string) error) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	started, err := runner.Start(ctx, f.state, launch, a.remark)
	if err != nil && ctx.Err() != nil {
		return exitError(exitCancelled)
	} else if err != nil {
		return err
	}
	if launched != nil {
		err = launched(started.RunID)
	}
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, started.RunID)
	}
	var found *hub.Run
	if err == nil {
		found, err = awaitFiles(runs, started, f)
	}
	switch {
	case err != nil:
		started.Cancel()
		<-started.Over
		return err
	case launch.Detach && ctx.Err() == nil:
		a.remark(fmt.Sprintf("It runs on its own.\n  Follow it:  cwviz-serve show %s --watch\n  Stop it:    cwviz-serve cancel %[1]s", started.RunID))
		return nil
	default:
		return a.accompany(ctx, runs, found, started, f)
	}
}

// awaitFiles waits for the first files of a run, which come just after its launch.
func awaitFiles(runs *hub.Hub, started *runner.Started, f folders) (*hub.Run, error) {
	const patience, pause = 30 * time.Second, 20 * time.Millisecond
	for deadline, over := time.Now().Add(patience), false; ; {
		if found, err := runs.Find(started.RunID); err == nil {
			return found, nil
		}
		if over || time.Now().After(deadline) {
			return nil, fmt.Errorf("the run was given up, as none of its files came to %s", f.config)
		}
		select {
		case <-started.Over:
			over = true
		case <-time.After(pause):
		}
	}
}

// accompany follows a run until its client is gone. An interrupt cancels the run, whose end is still shown.
func (a *app) accompany(ctx context.Context, runs *hub.Hub, found *hub.Run, started *runner.Started, f folders) error {
	defer context.AfterFunc(ctx, started.Cancel)()
	lasting, over := context.WithoutCancel(ctx), make(chan struct{})
	go func() {
		<-started.Over
		_ = runner.EndOrphan(lasting, f.state, started.RunID, "its supervisor was killed")
		close(over)
	}()
	err := a.watch(lasting, runs, found, showOptions{over: over})
	// The watch can also end because it cannot write.
	started.Cancel()
	<-over
	if ctx.Err() != nil {
		return exitError(exitCancelled)
	}
	return err
}

// supervise is the hidden command that runner.Start runs.
func supervise(ctx context.Context) int {
	if err := runner.Supervise(ctx, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "cwviz-serve:", err)
		return exitFailure
	}
	return 0
}

package cli

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/mailbox"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/web/daemon"
)

func (a *app) controlHookCommand() *ff.Command {
	flags := newFlags("control-hook")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "control-hook", Usage: "cwviz-serve control-hook < PAYLOAD", Flags: flags,
		ShortHelp: "decide what is pending for an agent (cwviz-hook --control runs this)",
		Exec: func(context.Context, []string) error {
			f, err := usualFolders()
			if err != nil {
				return err
			}
			decision, err := a.decide(f)
			if err != nil {
				logFault(f, "a control could not be applied", err)
			}
			switch {
			case decision.Hold:
				return exitError(mailbox.HeldExit)
			case err != nil:
				return err
			}
			_, err = a.stdout.Write(decision.Output)
			return err
		},
	}
}

func (a *app) decide(f folders) (decision control.Decision, err error) {
	payload, err := io.ReadAll(io.LimitReader(os.Stdin, state.MaxHookBytes))
	if err != nil {
		return decision, err
	}
	hook, err := claudecode.ParseHook(payload, 0)
	if err != nil || !hook.CanSteer() {
		return decision, err
	}
	store := control.NewStore(f.state)
	f.config, a.graphFile = hook.Session.Config(), cmp.Or(store.Graph(), a.graphFile)
	runs, err := a.newHub(f, slog.New(slog.DiscardHandler))
	if err != nil {
		// A --graph that has gone bad must not take the other controls with it.
		logFault(f, "--graph could not be used for controls", err)
		a.graphFile = ""
		if runs, err = a.newHub(f, slog.New(slog.DiscardHandler)); err != nil {
			return decision, err
		}
	}
	return store.Decide(func(agentID string, session claudecode.Session) (control.Run, error) {
		return runs.RunOfAgent(agentID, session)
	}, hook)
}

func logFault(f folders, message string, fault error) {
	if log, err := state.OpenLog(f.state); err == nil {
		defer log.Close()
		slog.New(slog.NewTextHandler(log, nil)).Error(message, "error", fault)
	}
}

// tendControls looks after the control state while a server runs. The function that it returns ends that.
func (a *app) tendControls(ctx context.Context, server *daemon.Daemon) (stop func()) {
	a.controls.Off = server.OnNetwork
	// A second server with no graph of its own leaves the first one's in force.
	ownsGraph := a.graphFile != "" || !server.Beside
	useGraph := func(path string) {
		if !ownsGraph {
			return
		}
		if err := a.controls.UseGraph(path); err != nil {
			server.Log.Warn("controls will not know of --graph", "error", err)
		}
	}
	useGraph(a.graphFile)
	ctx, cancel := context.WithCancel(ctx)
	go a.controls.Keep(ctx)
	return func() {
		cancel()
		useGraph("")
	}
}

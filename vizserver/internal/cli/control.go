package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/web/daemon"
)

func (a *app) controlHookCommand() *ff.Command {
	flags := newFlags("control-hook")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	var question control.Question
	flags.BoolVar(&question.WasHeld, 0, "held", "the hook has been holding this call")
	flags.BoolVar(&question.CapOnly, 0, "cap-only", "nothing but a cap can be pending")
	maxUSD := flags.String(0, "max-usd", controldir.NoCap, "the cap for all runs, in `DOLLARS`")
	return &ff.Command{
		Name: "control-hook", Usage: "cwviz-serve control-hook < PAYLOAD", Flags: flags,
		ShortHelp: "decide what is pending for an agent (cwviz-hook --control runs this)",
		Exec: func(context.Context, []string) error {
			stateDir, err := state.Dir()
			if err != nil {
				return err
			}
			decision, err := a.decide(stateDir, &question, *maxUSD)
			if fault := cmp.Or(err, decision.Fault); fault != nil {
				logFault(stateDir, fault)
			}
			switch {
			case err != nil:
				return err
			case decision.Hold:
				return exitError(controldir.HeldExit)
			}
			_, err = a.stdout.Write(decision.Output)
			return err
		},
	}
}

func (a *app) decide(stateDir string, question *control.Question, maxUSD string) (_ control.Decision, err error) {
	if maxUSD != controldir.NoCap {
		if question.MaxUSD, err = controldir.ParseCap(maxUSD); err != nil {
			return control.Decision{}, fmt.Errorf("the hook's --max-usd: %w", err)
		}
	}
	payload, err := io.ReadAll(io.LimitReader(os.Stdin, state.MaxHookBytes))
	if err != nil {
		return control.Decision{}, err
	}
	hook, err := claudecode.ParseHook(payload, 0)
	switch {
	case err != nil:
		return control.Decision{}, err
	case !hook.CanSteer():
		return control.Decision{}, nil
	case hook.Session == "":
		return control.Decision{}, errors.New("the payload names no session in a config folder")
	}
	store := control.NewStore(stateDir)
	question.Hook, question.ProjectDir, question.GraphFile = hook, os.Getenv("CLAUDE_PROJECT_DIR"), cmp.Or(store.Graph(), a.graphFile)
	question.ClientPID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	question.Call, question.Cwd = hook.ReadCall(payload)

	quiet := slog.New(slog.DiscardHandler)
	chooser, err := graphs.NewChooser(graphs.Options{File: question.GraphFile, StateDir: stateDir, Log: quiet})
	if err != nil {
		// A --graph that has gone bad must not take the other controls with it. Decide holds the agents that it may gate.
		chooser, err = graphs.NewChooser(graphs.Options{StateDir: stateDir, Log: quiet})
	}
	if err != nil {
		return control.Decision{}, err
	}
	runs := hub.New(hub.Options{Config: hook.Session.Config(), Graphs: chooser, Log: quiet})
	question.FindRun = func() (control.Run, error) { return runs.RunOfAgent(hook.AgentID, hook.Session) }
	return store.Decide(question)
}

func logFault(stateDir string, fault error) {
	if log, err := state.OpenLog(stateDir); err == nil {
		defer log.Close()
		slog.New(slog.NewTextHandler(log, nil)).Error("a control could not be applied or recorded", "error", fault)
	}
}

// startControls looks after the control state while a server runs. The function that it returns ends that.
func (a *app) startControls(ctx context.Context, server *daemon.Daemon) (stop func()) {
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
	go a.controls.CleanUp(ctx)
	return func() {
		cancel()
		useGraph("")
	}
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runner"
)

func (a *app) cancelCommand() *ff.Command {
	return &ff.Command{
		Name: "cancel", Usage: "cwviz-serve cancel RUN", Flags: newFlags("cancel"),
		ShortHelp: "stop a run that cwviz started",
		LongHelp: runHelp + `
It returns when the run's Claude Code is gone. Finished steps keep their results.
A run of one of your own sessions is stopped there, with /workflows.`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			return a.cancel(ctx, args[0])
		},
	}
}

func (a *app) cancel(ctx context.Context, name string) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	found, err := findOwnRun(runs, name, "cancel", f)
	if err != nil {
		return err
	}
	refusal := runner.Cancel(ctx, f.state, found.ID())
	shown, err := found.View()
	switch {
	case err != nil:
		return errors.Join(refusal, err)
	case errors.Is(refusal, runner.ErrEnded) && shown.Status != run.Running, refusal == nil && (shown.Status == run.Completed || shown.Status == run.Failed):
		fmt.Fprintf(a.stdout, "%s had already ended: %s\n", shown.ID, shown.Status)
	case refusal == nil:
		fmt.Fprintln(a.stdout, "cancelled", shown.ID)
	case shown.Status == run.Running && (errors.Is(refusal, runner.ErrNotOurs) || errors.Is(refusal, runner.ErrEnded)):
		return fmt.Errorf("%s was not cancelled: %w; stop it in its own session, with /workflows", shown.ID, refusal)
	default:
		return fmt.Errorf("%s was not cancelled: %w", shown.ID, refusal)
	}
	return nil
}

package cli

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
)

func (a *app) profileCommand() *ff.Command {
	flags := newFlags("profile")
	all := flags.Bool(0, "all", "list every agent, and not only the dearest")
	asJSON := flags.Bool(0, "json", "print what GET /api/runs/{id}/profile returns")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "profile", Usage: "cwviz-serve profile RUN [--all] [--json]", Flags: flags,
		ShortHelp: "say where a run's dollars and time went, and what to change",
		LongHelp: runHelp + ` It needs no server.

Examples:
  cwviz-serve profile last
  cwviz-serve profile wf_8e6e --json | jq '.findings[].message'`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			found, err := a.readRun(args[0])
			if err != nil {
				return err
			}
			made, err := found.Profile(ctx)
			if err != nil {
				return err
			}
			if *asJSON {
				return a.printJSON(made)
			}
			shown, err := found.View()
			if err != nil {
				return err
			}
			return terminal.Print(a.stdout, terminal.ScreenOf(a.stdout).Profile(shown, made, *all))
		},
	}
}

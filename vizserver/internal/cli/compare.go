package cli

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func (a *app) compareCommand() *ff.Command {
	flags := newFlags("compare")
	all := flags.Bool(0, "all", "print every changed agent and whole diffs on a terminal too, as in a pipe")
	asJSON := flags.Bool(0, "json", "print what GET /api/runs/{id}/compare/{other} returns")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "compare", Usage: "cwviz-serve compare RUN RUN [--all] [--json]", Flags: flags,
		ShortHelp: "set two runs side by side, node by node",
		LongHelp: runHelp + ` It needs no server.
Each change is from the first run to the second.

Examples:
  cwviz-serve compare wf_8e6e last
  cwviz-serve compare wf_8e6e last --json | jq .cost_usd.change`,
		Exec: func(_ context.Context, args []string) error {
			if err := exactly(2, args, "RUN RUN"); err != nil {
				return err
			}
			runs, f, err := a.readingHub()
			if err != nil {
				return err
			}
			var found [2]*hub.Run
			for i, name := range args {
				if found[i], err = a.findRun(runs, name, f); err != nil {
					return err
				}
			}
			made, err := hub.Compare(found[0], found[1])
			switch screen := terminal.ScreenOf(a.stdout); {
			case err != nil:
				return err
			case *asJSON:
				return a.printJSON(made)
			default:
				return terminal.Print(a.stdout, screen.Comparison(made, *all || screen.IsPipe()))
			}
		},
	}
}

package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func (a *app) validateCommand() *ff.Command {
	return &ff.Command{
		Name: "validate", Usage: "cwviz-serve validate FILE...", Flags: newFlags("validate"),
		ShortHelp: "check .viz.yaml files, or that scripts would launch and can be drawn",
		LongHelp: `Every fault is listed as FILE:LINE: CODE: MESSAGE. The exit code is 1 if any file
gives no graph, or is a script that Claude Code would refuse.

Example:
  cwviz-serve validate .claude-local/viz/*.viz.yaml`,
		Exec: func(_ context.Context, paths []string) (failure error) {
			if len(paths) == 0 {
				return usageError("missing FILE")
			}
			for _, path := range paths {
				choice, err := a.loadGraph(path, a.stdout)
				if err == nil && choice.Refused {
					err = exitError(exitFailure)
				}
				failure = cmp.Or(failure, err)
				if err == nil {
					fmt.Fprintf(a.stdout, "%s: ok, %s\n", textutil.Printable(path), textutil.Count(len(choice.Graph.Nodes), "node"))
				}
			}
			return failure
		},
	}
}

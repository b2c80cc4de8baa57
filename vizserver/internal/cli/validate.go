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
		ShortHelp: "check .viz.yaml files, or that scripts can be drawn",
		LongHelp: `Every fault is listed as FILE:LINE: CODE: MESSAGE. The exit code is 1 if any file gives no graph.

Example:
  cwviz-serve validate .claude-local/viz/*.viz.yaml`,
		Exec: func(_ context.Context, paths []string) (failure error) {
			if len(paths) == 0 {
				return usageError("missing FILE")
			}
			for _, path := range paths {
				graph, err := a.loadGraph(path, a.stdout)
				if failure = cmp.Or(failure, err); err == nil {
					fmt.Fprintf(a.stdout, "%s: ok, %s\n", textutil.Printable(path), textutil.Count(len(graph.Nodes), "node"))
				}
			}
			return failure
		},
	}
}

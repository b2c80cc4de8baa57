package cli

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
)

const resultFormats = "table|csv|md|json"

func (a *app) resultsCommand() *ff.Command {
	flags := newFlags("results")
	node := flags.StringLong("node", "", "show only the node with this `ID` or label")
	format := formatFlag{formats: resultFormats}
	flags.ValueLong("format", &format, "write `"+resultFormats+"` (default: table)")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "results", Usage: "cwviz-serve results RUN [--node ID] [--format " + resultFormats + "]", Flags: flags,
		ShortHelp: "show what a run's agents returned, as one table for each node",
		LongHelp: runHelp + ` It needs no server.
A list of objects in a result, such as findings[], gets a row for each item.

Examples:
  cwviz-serve results last
  cwviz-serve results last --node review --format csv > findings.csv`,
		Exec: func(_ context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			found, err := a.readRun(args[0])
			if err != nil {
				return err
			}
			results, err := found.Results(*node)
			if err != nil {
				return err
			}
			return a.printResults(results, format.chosen)
		},
	}
}

func (a *app) printResults(results api.Results, format string) (err error) {
	switch {
	case format == "json":
		err = a.printJSON(results)
	case len(results.Tables) == 0:
		a.remark("no agent has started there, so there are no results")
	case format == "csv":
		_, err = a.stdout.Write(sheet.CSV(results.Tables))
	case format == "md":
		_, err = a.stdout.Write(sheet.Markdown(results.Tables))
	default:
		err = terminal.Print(a.stdout, terminal.ScreenOf(a.stdout).Results(results.Tables))
	}
	return err
}

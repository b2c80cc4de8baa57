package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const graphFormats = "yaml|json|mermaid"

func (a *app) graphCommand() *ff.Command {
	flags := newFlags("graph")
	format := formatFlag{graphFormats, "yaml"}
	flags.ValueLong("format", &format, "print the graph as `"+graphFormats+"`")
	return &ff.Command{
		Name: "graph", Usage: "cwviz-serve graph SCRIPT [--format " + graphFormats + "]", Flags: flags,
		ShortHelp: "print the flowchart of a script, without running it",
		LongHelp: `What cannot be known of the script goes to standard error. A .viz.yaml works too.

Examples:
  cwviz-serve graph .claude/workflows/review.js --format mermaid
  cwviz-serve graph review.js > review.viz.yaml`,
		Exec: func(_ context.Context, args []string) error {
			if err := exactly(1, args, "SCRIPT"); err != nil {
				return err
			}
			choice, err := a.loadGraph(args[0], a.stderr)
			if err != nil {
				return err
			}
			return a.printGraph(choice.Graph, format.chosen)
		},
	}
}

// loadGraph reads a script or a graph file, and reports its findings in the form that editors can follow.
func (a *app) loadGraph(path string, report io.Writer) (*graphs.Choice, error) {
	f, err := usualFolders()
	if err != nil {
		return nil, err
	}
	choice, _, err := graphs.FromFile(path, f.config)
	if err != nil {
		choice.Findings = []api.Finding{{Code: "unreadable", Message: err.Error()}}
	}
	for _, finding := range choice.Findings {
		place := path
		if finding.Line > 0 {
			place = fmt.Sprintf("%s:%d", path, finding.Line)
		}
		fmt.Fprintln(report, textutil.Printable(fmt.Sprintf("%s: %s: %s", place, finding.Code, finding.Message)))
	}
	if choice.Graph == nil {
		return nil, exitError(exitFailure)
	}
	return &choice, nil
}

func (a *app) printGraph(graph *vizgraph.Graph, format string) error {
	switch format {
	case "json":
		return a.printJSON(graph)
	case "mermaid":
		_, err := io.WriteString(a.stdout, textutil.Printable(graph.Mermaid(vizgraph.MermaidOptions{})))
		return err
	default:
		text, err := graph.YAML()
		if err == nil {
			_, err = a.stdout.Write(text)
		}
		return err
	}
}

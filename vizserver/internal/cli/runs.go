package cli

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

func (a *app) runsCommand() *ff.Command {
	var query catalog.Query
	flags := newFlags("runs")
	flags.StringVar(&query.Status, 0, "status", "", "only runs with this `STATUS`: "+catalog.Choices(catalog.Statuses))
	flags.StringVar(&query.Outcome, 0, "outcome", "", "only runs with this `OUTCOME`: "+catalog.Choices(catalog.Outcomes))
	flags.StringVar(&query.Project, 0, "project", "", "only runs of the project that holds `DIR`")
	flags.StringVar(&query.Name, 0, "name", "", "only runs of the workflow with this `NAME`")
	flags.IntVar(&query.Limit, 0, "limit", 50, "list at most `N` runs; 0 is all")
	flags.StringVar(&query.Cursor, 0, "cursor", "", "go on from the `NEXT` of an earlier --json list")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	totals := flags.BoolLong("totals", "count each listed run's tokens and dollars, which reads its transcripts")
	asJSON := flags.BoolLong("json", "print what GET /api/runs returns")
	return &ff.Command{
		Name: "runs", Usage: "cwviz-serve runs [WORD...] [FLAGS]", Flags: flags,
		ShortHelp: "list runs, the running and the newest first",
		LongHelp: `Each WORD must be in a run's name, id, project, causes or result's reason.
It needs no server.

Examples:
  cwviz-serve runs --project . --outcome error
  cwviz-serve runs --name review --totals
  cwviz-serve runs review --json | jq -r '.runs[].id'`,
		Exec: func(ctx context.Context, args []string) error {
			query.Words = strings.Join(args, " ")
			if err := completeQuery(&query); err != nil {
				return err
			}
			// A list keeps little of what it reads, so at the usual pace the collector would run every few megabytes.
			defer debug.SetGCPercent(debug.SetGCPercent(300))
			runs, f, err := a.readingHub()
			if err != nil {
				return err
			}
			list, err := runs.Catalog.List(query)
			if err == nil && *totals {
				err = runs.AddTotals(ctx, list.Runs)
			}
			fault, isBadFilter := errors.AsType[*api.Fault](err)
			switch {
			case isBadFilter:
				return usageError("--" + fault.Message)
			case errors.Is(err, catalog.ErrBadCursor):
				return usageError("--cursor is " + err.Error())
			case err != nil:
				return err
			case *asJSON:
				return a.printJSON(list)
			default:
				return a.printRuns(list, query, f, *totals)
			}
		},
	}
}

// completeQuery checks the limit, and turns the folder that was given into its project.
func completeQuery(query *catalog.Query) error {
	if query.Limit < 0 {
		return usageError("--limit is 0 or more")
	}
	if query.Project == "" {
		return nil
	}
	folder, err := realFolder(query.Project)
	query.Project = project.Root(folder)
	return err
}

// printRuns keeps its remarks out of standard output, where a program counts lines.
func (a *app) printRuns(list api.List, query catalog.Query, f folders, totals bool) error {
	switch {
	case len(list.Runs) > 0:
		draw := terminal.ScreenOf(a.stdout).Runs
		if totals {
			draw = terminal.ScreenOf(a.stdout).RunsWithTotals
		}
		if err := terminal.Print(a.stdout, draw(list.Runs, time.Now())); err != nil {
			return err
		}
	case query == catalog.Query{Limit: query.Limit}:
		a.remark(noRuns(f))
	default:
		a.remark("no run matches")
	}
	if list.Next != nil {
		a.remark("there are older runs; --limit 0 lists all")
	}
	return nil
}

func noRuns(f folders) string {
	return "no workflow runs were found in " + f.config + "\nRun a workflow in Claude Code, or try \"cwviz-serve demo\". " +
		"If Claude Code has another folder, set CLAUDE_CONFIG_DIR."
}

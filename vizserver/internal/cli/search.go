package cli

import (
	"context"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func (a *app) searchCommand() *ff.Command {
	var search hub.Search
	var scope catalog.Query
	flags := newFlags("search")
	runName := flags.StringLong("run", "", "search only this `RUN`")
	flags.StringVar(&scope.Project, 0, "project", "", "search only runs of the project that holds `DIR`")
	flags.IntVar(&scope.Limit, 0, "limit", 50, "give at most `N` hits; 0 is all")
	flags.BoolVar(&search.Oldest, 0, "oldest", "give the oldest hit first")
	asJSON := flags.BoolLong("json", "print the hits as one JSON object")
	return &ff.Command{
		Name: "search", Usage: "cwviz-serve search TEXT [--run RUN] [--limit N] [--oldest] [--json]", Flags: flags,
		ShortHelp: "find a text in what agents were told, said, ran and returned",
		LongHelp: `TEXT is one phrase, in any case. Put -- before one that starts with a dash.
` + runHelp + ` It needs no server.

Examples:
  cwviz-serve search "undefined reference" --run last --oldest --limit 1
  cwviz-serve search deadlock --json | jq -r '.hits[].run' | uniq`,
		Exec: func(ctx context.Context, args []string) (err error) {
			if len(args) == 0 {
				return usageError("missing TEXT")
			}
			search.Phrase, err = phrase.New(strings.Join(args, " "))
			if err != nil {
				return usageError(err.Error())
			}
			if err := completeQuery(&scope); err != nil {
				return err
			}
			search.Project, search.Limit = scope.Project, scope.Limit
			return a.search(ctx, search, *runName, *asJSON)
		},
	}
}

func (a *app) search(ctx context.Context, search hub.Search, runName string, asJSON bool) error {
	runs, f, err := a.readingHub()
	if err == nil && runName != "" {
		search.Run, err = a.findRun(runs, runName, f)
	}
	if err != nil {
		return err
	}
	if asJSON {
		found, err := runs.SearchAll(ctx, search)
		if err != nil {
			return interruptedOr(ctx, err)
		}
		return a.printJSON(found)
	}
	screen := terminal.ScreenOf(a.stdout)
	search.Labelled = !screen.IsPipe()
	var last api.Found
	hits := 0
	err = runs.Search(ctx, search, func(found api.Found) error {
		last, hits = found, hits+len(found.Hits)
		return terminal.Print(a.stdout, screen.Hits(found.Hits, search.Phrase, time.Now()))
	})
	if err != nil {
		return interruptedOr(ctx, err)
	}
	switch {
	case last.Runs == 0 && search.Project == "":
		a.remark(noRuns(f))
	case hits == 0:
		a.remark("no hit in " + textutil.Count(last.Runs, "run"))
	case last.More:
		a.remark("there are more hits; --limit 0 gives all")
	}
	if last.Unreadable > 0 {
		a.remark(textutil.Count(last.Unreadable, "transcript") + " could not be read")
	}
	return nil
}

// interruptedOr ends a command quietly if the user interrupted it.
func interruptedOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return exitError(exitCancelled)
	}
	return err
}

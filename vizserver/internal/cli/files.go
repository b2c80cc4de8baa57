package cli

import (
	"context"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

func (a *app) filesCommand() *ff.Command {
	var query transcript.ChangesQuery
	flags := newFlags("files")
	flags.BoolVar(&query.Diffs, 0, "diff", "give each edit's diff, and the command of each inferred change")
	asJSON := flags.BoolLong("json", "print what GET /api/runs/{id}/files returns")
	return &ff.Command{
		Name: "files", Usage: "cwviz-serve files RUN [--diff] [--json]", Flags: flags,
		ShortHelp: "list the files that a run changed, and who changed each",
		LongHelp: runHelp + ` It needs no server.
It reads only the run's transcripts, never the project.

Examples:
  cwviz-serve files last --diff | less
  cwviz-serve files last --json | jq -r '.files[] | select(.overlap).path'`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			return a.files(ctx, args[0], query, *asJSON)
		},
	}
}

func (a *app) files(ctx context.Context, name string, query transcript.ChangesQuery, asJSON bool) error {
	found, err := a.readRun(name)
	if err != nil {
		return err
	}
	files, err := found.Files(ctx, query)
	switch screen := terminal.ScreenOf(a.stdout); {
	case err != nil:
		return interruptedOr(ctx, err)
	case asJSON:
		return a.printJSON(files)
	case len(files.Files) == 0:
		a.remark("the transcripts show no change to a file")
	case query.Diffs:
		err = terminal.Print(a.stdout, screen.Diffs(files.Files, time.Now()))
	default:
		err = terminal.Print(a.stdout, screen.Files(files.Files))
	}
	if files.Unread > 0 {
		a.remark(digest.UnreadChanges(files.Unread))
	}
	return err
}

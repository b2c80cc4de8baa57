package cli

import (
	"context"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

type showOptions struct {
	json, watch, all bool
	unseenTimeout    time.Duration
	// over, if set, is closed when the run's client is gone, after which a watch has nothing to wait for.
	over <-chan struct{}
}

func (a *app) showCommand() *ff.Command {
	var options showOptions
	flags := newFlags("show")
	flags.BoolVar(&options.watch, 0, "watch", "follow the run to its end, and exit with a code that tells how it went")
	flags.DurationVar(&options.unseenTimeout, 0, "unseen-timeout", 10*time.Minute,
		"end --watch when the run's Claude Code cannot be seen and has written nothing for this `DURATION`; 0 is never")
	flags.BoolVar(&options.all, 0, "all", "list every step on a terminal too, as in a pipe")
	flags.BoolVar(&options.json, 0, "json", "print what GET /api/runs/{id} returns; with --watch, one event a line")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "show", Usage: "cwviz-serve show RUN [--watch] [--all] [--json]", Flags: flags,
		ShortHelp: "show one run, with its failures first",
		LongHelp: runHelp + ` It needs no server.

The exit code of --watch is 0 if the run completed with nothing wrong, 3 if it
completed with something wrong, 4 if it failed, 5 if it was stopped, 6 if it was
interrupted, 7 if its verdict is a word that cwviz does not know, 8 if it can
no longer be seen, and 130 if the watch was interrupted.

Examples:
  cwviz-serve show last
  cwviz-serve show wf_8e6e --watch && ./deploy`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			runs, f, err := a.readingHub()
			if err != nil {
				return err
			}
			find := a.findRun
			if options.watch {
				find = func(runs *hub.Hub, name string, f folders) (*hub.Run, error) {
					return findOwnRun(runs, name, "watch", f)
				}
			}
			found, err := find(runs, args[0], f)
			if err != nil {
				return err
			}
			if options.watch {
				return a.watch(ctx, runs, found, options)
			}
			shown, err := found.ViewWithTokens()
			switch {
			case err != nil:
				return err
			case options.json:
				return a.printJSON(shown)
			default:
				return a.printRun(found, shown, options)
			}
		},
	}
}

func (a *app) printRun(found *hub.Run, shown *api.Run, options showOptions) (err error) {
	const screenful = 30
	screen, report := terminal.ScreenOf(a.stdout), terminal.Report{Run: shown}
	report.Details, err = found.Details()
	if err != nil {
		return err
	}
	if !screen.IsPipe() && !options.all {
		report.MostSteps = screenful
	}
	// A watch has already put every step in the pipe.
	report.HeadOnly = options.watch && screen.IsPipe()
	err = terminal.Print(a.stdout, screen.Run(report, time.Now()))
	if denials := digest.Denials(report.Details.Denied, textutil.Printable); denials != "" {
		a.remark(denials + "\nAllow what they need in your settings, or after \"--\", as in: -- --allowedTools \"Bash(npm test)\"")
	}
	return err
}

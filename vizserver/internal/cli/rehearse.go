package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/rehearsal"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

func (a *app) rehearseCommand() *ff.Command {
	flags := newFlags("rehearse")
	argsText := flags.StringLong("args", "", "the script's args, as `JSON`, or @FILE that holds them; without it they are inferred")
	asJSON := flags.BoolLong("json", "print the whole report as JSON, with the prompts of one run")
	open := flags.BoolLong("open", "also show it in the page, which rehearses again at each save")
	return &ff.Command{
		Name: "rehearse", Usage: "cwviz-serve rehearse SCRIPT [--args JSON] [--json] [--open]", Flags: flags,
		ShortHelp: "run a script on stand-in agents, to find its faults before you pay",
		LongHelp: `SCRIPT is a script or a saved workflow's name. It runs with no files, network or clock,
and no agent is started. The exit code is 1 if it can crash, does not end, or would be
refused by Claude Code.

Examples:
  cwviz-serve rehearse .claude/workflows/review.js
  cwviz-serve rehearse review --args '{"files": ["a.go", "b.go"]}'
  cwviz-serve rehearse ./draft.js --open`,
		Exec: func(ctx context.Context, names []string) error {
			if err := exactly(1, names, "SCRIPT"); err != nil {
				return err
			}
			args, err := parseScriptArgs(*argsText)
			if err != nil {
				return err
			}
			return a.rehearse(ctx, names[0], args, *asJSON, *open)
		},
	}
}

func (a *app) rehearse(ctx context.Context, name string, args json.RawMessage, asJSON, open bool) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	path, err := findScript(name, f)
	if err != nil {
		return err
	}
	script, err := rehearsal.Read(path, f.config)
	if err != nil {
		return err
	}
	script.Args = args
	// The page comes first, as its graph does not wait for a rehearsal.
	if open {
		if err := a.openRehearsal(ctx, f, path, args); err != nil {
			return err
		}
	}
	report, err := rehearsal.Run(ctx, script)
	if err != nil {
		return err
	}
	here, _ := currentProject() // with no project, the runs of all count
	estimate := rehearsal.Estimate(report, runs.PastRuns(report.Name, here))
	if asJSON {
		err = a.printJSON(struct {
			*rehearse.Report
			Estimate *api.Estimate `json:"estimate,omitempty"`
		}{report, estimate})
	} else {
		drawn := terminal.Rehearsal{Report: report, Estimate: estimate, Path: path, Source: script.Source}
		err = terminal.Print(a.stdout, terminal.ScreenOf(a.stdout).Rehearsal(drawn))
	}
	if err == nil && report.Failed() {
		return exitError(exitFailure)
	}
	return err
}

// openRehearsal opens a script's preview. It speaks on standard error, so that standard output holds only the report.
func (a *app) openRehearsal(ctx context.Context, f folders, path string, args json.RawMessage) error {
	target, err := fileTarget(path, f)
	if err != nil {
		return err
	}
	target.Args = args
	return a.open(ctx, a.stderr, f, target, false)
}

// findScript returns the path that a name stands for: a file's, or else a saved workflow's.
func findScript(name string, f folders) (string, error) {
	if info, missing := os.Stat(name); missing == nil && !info.IsDir() || scriptfile.HasSuffix(name) {
		return name, nil
	}
	cwd, _ := filepath.Abs(".")
	if path := scriptfile.Saved(name, cwd, f.config); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("no file or saved workflow has the name %q", name)
}

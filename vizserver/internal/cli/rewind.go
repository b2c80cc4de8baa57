package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/rewindfile"
	"github.com/cwviz/cwviz/vizserver/internal/runner"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

type rewindOptions struct {
	api.RewindRequest
	args, script, dir   string
	dryRun, yes, asJSON bool
	launch              *runner.Launch
}

func (a *app) rewindCommand() *ff.Command {
	var o rewindOptions
	flags := newFlags("rewind")
	flags.StringListVar(&o.From, 0, "from", "redo the steps with this `LABEL|NODE`, and all that waited for them")
	flags.BoolVar(&o.Failed, 0, "failed", "redo what died or was cut off, and all that waited for it")
	flags.StringVar(&o.Note, 0, "note", "", "add this `TEXT` to the prompt of every agent that runs")
	flags.StringVar(&o.Result, 0, "result", "", "go on as if the step of --from had given this `JSON` or text, or what is in @FILE")
	flags.StringVar(&o.script, 0, "script", "", "run this edited script `FILE`, and reuse the calls that are unchanged")
	flags.StringVar(&o.args, 0, "args", "", "the run's args as `JSON` or @FILE, where they were not found or are to change")
	flags.StringVar(&o.dir, 0, "dir", "", "work in this `FOLDER`, and not in the old run's")
	flags.BoolVar(&o.dryRun, 0, "dry-run", "show what would be done, and start nothing")
	flags.BoolVar(&o.asJSON, 0, "json", "with --dry-run, print the plan as JSON")
	flags.BoolVar(&o.yes, 0, "yes", "start without asking")
	o.launch = addLaunchFlags(flags)
	return &ff.Command{
		Name: "rewind", Flags: flags,
		Usage:     "cwviz-serve rewind RUN [--from LABEL|NODE] [--failed] [--note TEXT] [--result JSON] [--script FILE] [--dry-run] [--yes] " + launchUsage,
		ShortHelp: "make a new run from an old one, and pay only for the part that is redone",
		LongHelp: runHelp + `
It shows what is reused, what runs again and about what that costs, and then asks.
The new run starts as with "run", in the old one's folder. The old run stays as it is,
and so do the files that its agents changed.

Examples:
  cwviz-serve rewind last --failed
  cwviz-serve rewind last --from review --note "Ignore the vendor folder"
  cwviz-serve rewind last --from plan --result '{"files": ["a.go"]}'
  cwviz-serve rewind last --script ./mended.js --yes -- --permission-mode acceptEdits`,
		Exec: func(ctx context.Context, args []string) error {
			args, o.launch.ClaudeFlags = cutClaudeFlags(args)
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			if err := o.complete(flags); err != nil {
				return err
			}
			return a.rewind(ctx, args[0], &o)
		},
	}
}

// complete checks the flags, and reads the files that they name.
func (o *rewindOptions) complete(flags mixedFlags) (err error) {
	isEmpty := func(name string) bool {
		flag, _ := flags.GetFlag(name)
		return flag.IsSet() && flag.GetValue() == ""
	}
	// An unset variable of the shell must not start a paid run with the old script, arguments or folder.
	for _, name := range []string{"script", "args", "dir"} {
		if isEmpty(name) {
			return usageError("--" + name + " is empty")
		}
	}
	o.DropNote = isEmpty("note")
	switch {
	case isEmpty("result"):
		return usageError(`--result is empty; an empty text is '""'`)
	case o.Result != "" && len(o.From) == 0:
		return usageError("--result needs --from, to name its step")
	case o.asJSON && !o.dryRun:
		return usageError("--json goes with --dry-run")
	}
	if o.Args, err = parseScriptArgs(o.args); err != nil {
		return err
	}
	if path, isFile := strings.CutPrefix(o.Result, "@"); isFile {
		result, err := readValueFile(path)
		if err != nil {
			return fmt.Errorf("--result: %w", err)
		}
		if o.Result = strings.TrimSpace(strings.ReplaceAll(string(result), "\r\n", "\n")); o.Result == "" {
			return fmt.Errorf(`--result: %s is empty; an empty text is ""`, path)
		}
	}
	if o.dir != "" {
		o.dir, err = realFolder(o.dir)
	}
	return err
}

func (a *app) rewind(ctx context.Context, name string, o *rewindOptions) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	planned, err := planRewind(ctx, runs, f, name, o)
	if err != nil {
		return interruptedOr(ctx, err)
	}
	store := rewindfile.InState(f.state)
	files, err := store.Make(planned.Script, planned.Given)
	if err != nil {
		return fmt.Errorf("cannot rewind %s: %w", planned.Old.ID, err)
	}
	if o.asJSON {
		return a.printJSON(planned.Plan)
	}
	launch := *o.launch
	launch.Script, launch.Dir = files.Script, cmp.Or(o.dir, planned.Cwd)
	if len(planned.Plan.Files) > 0 && len(planned.Plan.First) > 0 && len(launch.ClaudeFlags) == 0 {
		planned.Plan.Warnings = append(planned.Plan.Warnings,
			"Nobody can answer a permission prompt in the new run. Unless your settings allow edits, add: -- --permission-mode acceptEdits")
	}
	// With --detach, standard output has the new run's id and nothing else.
	out := a.stdout
	if launch.Detach && !o.dryRun {
		out = a.stderr
	}
	if err := terminal.Print(out, append(terminal.ScreenOf(out).Rewind(planned.Old.Run, &planned.Plan, launch.Dir), "")); err != nil || o.dryRun {
		return err
	}
	if planned.Old.Imported && o.dir == "" {
		return errors.New("nothing was started, as an imported run does not choose where agents work; name the folder with --dir")
	}
	if info, err := os.Stat(launch.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("the folder %q is not on this machine; name the one to work in with --dir", launch.Dir)
	}
	if err := launch.Check(); err != nil {
		return err
	}
	if !o.yes {
		if err := a.confirm(ctx, "Start the new run?"); err != nil {
			return err
		}
	}
	store.Prune(runs.MayHave)
	if len(files.Parts) == 0 {
		return a.start(ctx, launch, nil)
	}
	if err := files.Save(); err != nil {
		return err
	}
	launch.AddDirs = append(launch.AddDirs, files.Dir())
	return a.start(ctx, launch, files.NoteRun)
}

func planRewind(ctx context.Context, runs *hub.Hub, f folders, name string, o *rewindOptions) (*hub.Rewind, error) {
	found, err := findOwnRun(runs, name, "rewind", f)
	if err != nil {
		return nil, err
	}
	if o.script != "" {
		path, err := findScript(o.script, f)
		if err != nil {
			return nil, err
		}
		if o.Script, _, err = graphs.ReadScript(path, f.config); err != nil {
			return nil, err
		}
		if strings.TrimSpace(o.Script) == "" {
			return nil, fmt.Errorf("%s is empty", path)
		}
	}
	return found.PlanRewind(ctx, &o.RewindRequest)
}

// confirm returns nil only if a person at a terminal has said yes.
func (a *app) confirm(ctx context.Context, question string) error {
	if !isTerminal(os.Stdin) {
		return errors.New("nothing was started, as there is no terminal to ask at; add --yes to start it")
	}
	fmt.Fprint(a.stderr, question+" [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of the input is no yes
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		if answer == "y" || answer == "yes" {
			return nil
		}
		return errors.New("nothing was started")
	case <-ctx.Done():
		return interruptedOr(ctx, ctx.Err())
	}
}

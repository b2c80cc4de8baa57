package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/vizserver/internal/rewindfile"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func (a *app) keepCommand() *ff.Command {
	flags := newFlags("keep")
	output := flags.String(0, "output", "", "write the copy to `FILE`, or - for standard output, and not to the state folder")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "keep", Usage: "cwviz-serve keep RUN [--output FILE]", Flags: flags,
		ShortHelp: "copy a run whole, so that it outlives Claude Code's cleanup",
		LongHelp: runHelp + ` It needs no server.
The copy holds the run's transcripts, and so any secret that its agents saw.

Examples:
  cwviz-serve keep last
  cwviz-serve keep last --output review.cwviz    for "cwviz-serve import" elsewhere`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			return interruptedOr(ctx, a.keep(ctx, args[0], *output))
		},
	}
}

func (a *app) keep(ctx context.Context, name, output string) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	// A file that is meant for others must not turn out to hold another project's run.
	found, elsewhere, err := lookUpRun(runs, name, f)
	switch {
	case err != nil:
		return err
	case elsewhere != "" && output != "":
		return errors.New(elsewhere + "; to write that one, give its id")
	case elsewhere != "":
		a.remark(elsewhere)
	}
	switch output {
	case "":
		stored, err := found.Keep(ctx)
		if err == nil {
			a.printStored("Kept", stored)
		}
		return err
	case "-":
		if isTerminal(a.stdout) {
			return usageError("a kept run is not text; give --output a file, or redirect it")
		}
		return found.WriteKept(ctx, a.stdout)
	}
	path := atomicfile.Target(output)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--output %s is not a regular file; - is standard output", output)
	}
	err = atomicfile.Stream(path, 0o600, func(to io.Writer) error { return found.WriteKept(ctx, to) })
	if err == nil {
		a.printStored("Wrote", hub.Stored{ID: found.ID(), Path: output, Bytes: kept.StampOf(path).Size})
	}
	return err
}

func (a *app) printStored(verb string, stored hub.Stored) {
	if stored.Unchanged {
		verb = "Already kept"
	}
	size := fmt.Sprintf("%.1f MB", float64(stored.Bytes)/1e6)
	if stored.Bytes < 1e6 {
		size = fmt.Sprintf("%d kB", (stored.Bytes+999)/1000)
	}
	fmt.Fprintln(a.stdout, textutil.Printable(fmt.Sprintf("%s %s in %s (%s)", verb, stored.ID, stored.Path, size)))
}

func (a *app) importCommand() *ff.Command {
	flags := newFlags("import")
	replace := flags.BoolLong("replace", "take the file in place of another kept copy of its run")
	return &ff.Command{
		Name: "import", Usage: "cwviz-serve import FILE [--replace]", Flags: flags,
		ShortHelp: "add a run that \"keep --output\" wrote, as from CI or a colleague",
		LongHelp: `The file is checked whole and copied into the state folder. It needs no server.

Examples:
  cwviz-serve import review.cwviz`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(1, args, "FILE"); err != nil {
				return err
			}
			runs, _, err := a.readingHub()
			if err != nil {
				return err
			}
			stored, err := runs.Import(ctx, args[0], *replace)
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == args[0] {
				err = pathErr.Err
			}
			if err != nil {
				return interruptedOr(ctx, fmt.Errorf("%s was not imported: %w", args[0], err))
			}
			a.printStored("Imported", stored)
			return nil
		},
	}
}

func (a *app) forgetCommand() *ff.Command {
	return &ff.Command{
		Name: "forget", Usage: "cwviz-serve forget RUN", Flags: newFlags("forget"),
		ShortHelp: "remove a run's kept copy, and nothing of Claude Code's",
		LongHelp: runHelp + ` It needs no server.

Examples:
  cwviz-serve forget wf_1a2b`,
		Exec: func(_ context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			return a.forget(args[0])
		},
	}
}

func (a *app) forget(name string) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	found, elsewhere, err := lookUpRun(runs, name, f)
	if elsewhere != "" {
		return errors.New(elsewhere + "; to forget that one, give its id")
	} else if err != nil {
		return err
	}
	remains, err := found.Forget()
	switch {
	case err != nil:
		return err
	case remains:
		fmt.Fprintf(a.stdout, "Forgot the copy of %s. Claude Code still has the run itself.\n", found.ID())
	default:
		isForgotten := func(runID, _ string) bool { return runID == found.ID() }
		err := errors.Join(a.controls.Remove(found.ID()), launches.In(f.state).Prune(isForgotten), rewindfile.InState(f.state).Forget(found.ID(), runs.MayHave))
		if err != nil {
			return fmt.Errorf("the copy is gone, but not all else of the run: %w", err)
		}
		fmt.Fprintf(a.stdout, "Forgot %s.\n", found.ID())
	}
	return nil
}

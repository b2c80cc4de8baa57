// Package cli is the command line of cwviz-serve, with one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/peterbourgon/ff/v4"
	"github.com/peterbourgon/ff/v4/ffhelp"

	"github.com/cwviz/cwviz/hookfwd/version"
	"github.com/cwviz/cwviz/vizserver/internal/runner"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// The exit codes that all commands share.
const (
	exitFailure = 1
	exitUsage   = 2
)

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// exitError ends a command that has already said why.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt ends the process at once.
	context.AfterFunc(ctx, stop)
	if slices.Equal(args, []string{runner.SupervisorCommand}) {
		return supervise(ctx)
	}
	return execute(ctx, args, os.Stdout, os.Stderr)
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.serveCommand()
	root.Subcommands = []*ff.Command{
		a.demoCommand(), a.openCommand(), a.stopCommand(), a.runsCommand(), a.showCommand(), a.profileCommand(), a.resultsCommand(), a.exportCommand(),
		a.filesCommand(), a.searchCommand(), a.compareCommand(), a.runCommand(), a.rewindCommand(), a.cancelCommand(),
		a.keepCommand(), a.importCommand(), a.forgetCommand(),
		a.graphCommand(), a.validateCommand(), a.rehearseCommand(), a.mcpCommand(), a.sessionStartCommand(), a.controlHookCommand(),
	}
	if len(args) > 0 && (args[0] == "help" || args[0] == "version") {
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	// --version is not registered as a flag: every flag is also a variable, and build scripts often set CWVIZ_VERSION.
	// After "--" it is a flag for Claude Code.
	if at := slices.Index(args, "--version"); at >= 0 && !slices.Contains(args[:at], "--") {
		fmt.Fprintln(stdout, root.Name, version.String())
		return 0
	}
	err := parse(root, args)
	switch command := root.GetSelected(); {
	case errors.Is(err, ff.ErrHelp):
		// The backticks only mark each flag's placeholder.
		fmt.Fprint(stdout, strings.ReplaceAll(ffhelp.Command(command).String(), "`", ""))
		return 0
	case err == nil, command.Name == sessionStartName: // A hook's bad flag must not fail the session that runs it.
		err = command.Exec(ctx, command.Flags.GetArgs())
	}
	if code, ok := errors.AsType[exitError](err); ok || err == nil {
		return int(code)
	}
	fmt.Fprintln(stderr, "cwviz-serve:", textutil.Printable(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(stderr, "usage: %s\nSee --help.\n", root.GetSelected().Usage)
		return exitUsage
	}
	return exitFailure
}

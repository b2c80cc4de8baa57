package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/cli/demo"
	"github.com/cwviz/cwviz/vizserver/internal/web/browser"
	"github.com/cwviz/cwviz/vizserver/internal/web/daemon"
)

func (a *app) demoCommand() *ff.Command {
	var options daemon.Options
	flags := newFlags("demo")
	listenFlags(flags.FlagSet, &options, "any")
	return &ff.Command{
		Name: "demo", Usage: "cwviz-serve demo [--port N]", Flags: flags,
		ShortHelp: "replay recorded runs live, in a temporary folder",
		LongHelp:  "It needs no Claude Code, and touches neither your runs nor a server that is running.",
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(0, args, ""); err != nil {
				return err
			}
			if options.Port == daemon.NoPort {
				// The usual port stays free for the server of real runs.
				options.Port = daemon.AnyPort
			}
			return a.demo(ctx, options)
		},
	}
}

func (a *app) demo(ctx context.Context, options daemon.Options) error {
	home, err := os.MkdirTemp("", "cwviz-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithCancel(ctx)
	var playing sync.WaitGroup
	defer playing.Wait()
	defer cancel()
	f := folders{config: filepath.Join(home, ".claude"), state: filepath.Join(home, "state")}
	return a.serve(ctx, f, options, func(server *daemon.Daemon) {
		if browser.Open(browser.Link(server.Server.Address(), server.Ticket(), "")) != nil && !isTerminal(a.stdout) {
			fmt.Fprintln(a.stdout, "open the demo, once, at", browser.Link(server.Advertised, server.Ticket(), ""))
		}
		fmt.Fprintln(a.stdout, "replaying recorded runs; Ctrl-C ends the demo")
		playing.Go(func() {
			if err := demo.Play(ctx, home); err != nil && !errors.Is(err, context.Canceled) {
				fmt.Fprintln(a.stderr, "cwviz-serve: replay:", err)
			}
		})
	})
}

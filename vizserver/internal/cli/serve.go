package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/web/daemon"
)

const serveHelp = `With no command, serves the page until it is stopped. RUN is a run's id, a unique
start of one, or "last". Every flag is also a variable: --port is CWVIZ_PORT.
Every command takes --help and --version.

Examples:
  cwviz-serve demo                  watch recorded runs, with no Claude Code
  cwviz-serve open                  open the page, starting a server if need be
  cwviz-serve runs                  list the runs on this machine
  cwviz-serve show last --watch     follow the newest run in the terminal
  cwviz-serve export last           save the newest run as one HTML file
  cwviz-serve graph review.js       print a script's flowchart`

const networkWarning = "warning: other machines can connect; the token and every transcript travel as plain HTTP"

// portFlag tells "not given" from any number.
type portFlag int

func (p *portFlag) Set(text string) error {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return errors.New("a port is a number from 0 to 65535")
	}
	*p = portFlag(port)
	return nil
}

func (p *portFlag) String() string {
	if *p == daemon.NoPort {
		return ""
	}
	return strconv.Itoa(int(*p))
}

// hostsFlag gathers names from repeated flags and from lists, as a variable cannot be repeated.
type hostsFlag []string

func (h *hostsFlag) Set(text string) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if strings.ContainsAny(name, "/*") {
			return errors.New("a host is NAME or NAME:PORT, with no scheme, path or wildcard")
		}
		*h = append(*h, name)
	}
	return nil
}

func (h *hostsFlag) String() string { return strings.Join(*h, ",") }

// listenFlags adds the flags that say where a server listens.
func listenFlags(flags *ff.FlagSet, options *daemon.Options, usualPort string) {
	options.Port = daemon.NoPort
	flags.ValueLong("port", (*portFlag)(&options.Port), "listen on port `N`; 0 is any (default: "+usualPort+")")
	flags.StringVar(&options.Host, 0, "host", "", "listen on `ADDR`, such as 0.0.0.0 for a trusted network (default: 127.0.0.1)")
	flags.ValueLong("allow-host", (*hostsFlag)(&options.AllowHosts), "also answer to this forwarded `NAME` or NAME:PORT (repeatable)")
}

func (a *app) serveCommand() *ff.Command {
	var options daemon.Options
	flags := ff.NewFlagSet("cwviz-serve")
	listenFlags(flags, &options, "8322, or any if that is busy")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	flags.StringVar(&a.notifyCommand, 0, "notify", "", notifyHelp)
	flags.BoolVar(&options.OnDemand, 0, "on-demand", "stop when no longer of use, as a server that a hook started does")
	flags.DurationVar(&options.IdleAfter, 0, "idle-timeout", 30*time.Minute, "stop an on-demand server that is unused for this long")
	return &ff.Command{
		Name: "cwviz-serve", Usage: "cwviz-serve [FLAGS] | cwviz-serve COMMAND [FLAGS]", Flags: flags,
		ShortHelp: "live flowcharts of Claude Code workflow runs", LongHelp: serveHelp,
		Exec: func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				return usageError("unknown command " + args[0])
			}
			f, err := usualFolders()
			if err != nil {
				return err
			}
			options.Beside = !options.OnDemand && (options.Port != daemon.NoPort || a.graphFile != "")
			return a.serve(ctx, f, options, a.useNotifier)
		},
	}
}

// serve runs a server to its end. Once it listens, started is called if there is one.
func (a *app) serve(ctx context.Context, f folders, options daemon.Options, started func(*daemon.Daemon)) (err error) {
	if err := state.Create(f.state); err != nil {
		return fmt.Errorf("make the state folder: %w", err)
	}
	var logFile io.WriteCloser
	if logFile, err = state.OpenLog(f.state); err != nil {
		return fmt.Errorf("open the log: %w", err)
	}
	defer logFile.Close()
	options.StateDir, options.Log = f.state, slog.New(slog.NewTextHandler(logFile, nil))
	if options.Hub, err = a.newHub(f, options.Log); err != nil {
		return err
	}
	options.Hub.ServeAllConfigDirs()
	options.Act = func(found *hub.Run, asked api.ActionRequest) (api.Action, error) { return a.controls.Act(found, asked) }
	server, err := daemon.Listen(options)
	if running, ok := errors.AsType[*daemon.RunningError](err); ok {
		fmt.Fprintf(a.stdout, "%s\nSee it with \"cwviz-serve open\", or end it with \"cwviz-serve stop\".\n", running)
		if options.Host != "" || len(options.AllowHosts) > 0 || a.notifyCommand != "" {
			a.remark("--host, --allow-host and --notify apply only to a server that is starting, so stop that one first")
		}
		return nil
	} else if err != nil {
		return err
	}
	defer a.startControls(ctx, server)()
	if err := options.Hub.Graphs.UpgradeSaved(); err != nil {
		options.Log.Warn("some saved graphs still quote prompts", "error", err)
	}
	fmt.Fprintf(a.stdout, "cwviz listening on http://%s\n", server.Advertised)
	if isTerminal(a.stdout) {
		fmt.Fprintf(a.stdout, "open the UI at http://%s/?token=%s\n", server.Advertised, server.Server.Token)
	}
	if server.OnNetwork {
		a.remark(networkWarning)
	}
	if started != nil {
		started(server)
	}
	return server.Serve(ctx)
}

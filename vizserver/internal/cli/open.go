package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/vizserver/internal/web/browser"
	"github.com/cwviz/cwviz/vizserver/internal/web/client"
)

func (a *app) openCommand() *ff.Command {
	flags := newFlags("open")
	printOnly := flags.BoolLong("print", "print only the link, and open no browser")
	readOnly := flags.BoolLong("read-only", "give a page that can only read")
	return &ff.Command{
		Name: "open", Usage: "cwviz-serve open [RUN|SCRIPT] [--print] [--read-only]", Flags: flags,
		ShortHelp: "open the page, starting a server if need be",
		LongHelp: runHelp + `
SCRIPT is a script, a .viz.yaml or a saved workflow's name; it is drawn with no run,
and again each time it is saved. A script is also rehearsed, as by rehearse --open.
Under SSH or with no display the link is printed.

Examples:
  cwviz-serve open
  cwviz-serve open .claude/workflows/review.js
  CWVIZ_PORT=9000 cwviz-serve open last`,
		Exec: func(ctx context.Context, args []string) error {
			if len(args) > 1 {
				return exactly(1, args, "")
			}
			runs, f, err := a.readingHub()
			if err != nil {
				return err
			}
			var target client.Target
			if len(args) == 1 {
				target, err = a.targetOf(ctx, args[0], runs, f)
				if err != nil {
					return err
				}
			}
			target.ReadOnly = *readOnly
			return a.open(ctx, a.stdout, f, target, *printOnly)
		},
	}
}

// targetOf works out what a name stands for before any server is started, so that a typing error starts none.
func (a *app) targetOf(ctx context.Context, name string, runs *hub.Hub, f folders) (client.Target, error) {
	if scriptfile.HasSuffix(name) {
		return fileTarget(name, f)
	}
	if name == hub.Last {
		// The server does not know the working folder, so it is given the id.
		if found, err := a.findRun(runs, name, f); err == nil {
			return client.Target{Run: found.ID()}, nil
		}
	}
	if _, err := runs.Find(name); !errors.Is(err, api.ErrNotFound) {
		return client.Target{Run: name}, err
	}
	if _, missing := os.Stat(name); missing == nil {
		return fileTarget(name, f)
	}
	cwd, _ := filepath.Abs(".")
	if path := scriptfile.Saved(name, cwd, f.config); path != "" {
		return fileTarget(path, f)
	}
	// Only the server knows the runs that were posted to it.
	if server, running := launch.Running(f.state); running {
		err := client.Get(ctx, server, "/api/runs/"+url.PathEscape(name), nil)
		if fault, refused := errors.AsType[*api.Fault](err); !refused || fault.Code != "not_found" {
			return client.Target{Run: name}, err
		}
	}
	if name == hub.Last {
		return client.Target{}, errors.New(noRuns(f))
	}
	return client.Target{}, fmt.Errorf("no run's id starts with %q, and no file or saved workflow has that name", name)
}

func fileTarget(path string, f folders) (client.Target, error) {
	file, err := scriptfile.Read(path, f.config)
	if err != nil {
		return client.Target{}, err
	}
	return client.Target{File: file.File}, file.Check()
}

// open leads to a target's page, and says on out what it did or how to get there.
func (a *app) open(ctx context.Context, out io.Writer, f folders, target client.Target, printOnly bool) error {
	server, err := client.Ensure(f.state, f.config)
	if err != nil {
		return err
	}
	link, err := client.Link(ctx, server, target)
	if err != nil {
		return err
	}
	if !isLoopback(link) {
		// A server that starts in the background can say so only in its log.
		a.remark(networkWarning)
	}
	if printOnly {
		_, err = fmt.Fprintln(out, link)
		return err
	}
	if why := browser.Open(link); why != nil {
		return printWayIn(out, server, link, why)
	}
	_, err = fmt.Fprintf(out, "opened http://%s in the browser; if no tab came, --print gives a link\n", server.Address())
	return err
}

func isLoopback(link string) bool {
	address, err := url.Parse(link)
	return err == nil && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback())
}

const wayIn = `No browser was opened (%v). This link works once, within ten minutes:

  %s
`

const wayThrough = `
From another machine, first forward the port there:

  %s
`

func printWayIn(out io.Writer, server state.Server, link string, why error) error {
	text := fmt.Sprintf(wayIn, why, link)
	if strings.Contains(link, server.Address()) {
		text += fmt.Sprintf(wayThrough, browser.Tunnel(server.Port))
	}
	_, err := fmt.Fprint(out, textutil.Printable(text))
	return err
}

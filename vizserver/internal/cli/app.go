package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// app is what the commands share.
type app struct {
	stdout, stderr io.Writer
	graphFile      string
	notifyCommand  string
	// controls belongs to the last hub that was made.
	controls *control.Store
}

const graphHelp = "draw runs of the workflow that this .viz.yaml `FILE` names with it"

// folders are where a command reads runs and keeps state.
type folders struct{ config, state string }

func usualFolders() (f folders, err error) {
	f.config, err = project.ConfigDir()
	if err != nil {
		return f, fmt.Errorf("find Claude Code's folder: %w", err)
	}
	f.state, err = state.Dir()
	if err != nil {
		return f, fmt.Errorf("find the state folder: %w", err)
	}
	return f, nil
}

func (a *app) newHub(f folders, log *slog.Logger) (*hub.Hub, error) {
	chooser, err := graphs.NewChooser(graphs.Options{File: a.graphFile, StateDir: f.state, Log: log})
	if err != nil {
		return nil, err
	}
	controls := control.NewStore(f.state)
	a.controls = controls
	openControls := func(runID string) hub.ControlLog { return controls.Open(runID) }
	return hub.New(hub.Options{Config: f.config, StateDir: f.state, Graphs: chooser, Log: log, OpenControls: openControls}), nil
}

// readingHub returns a hub for a command that needs no server.
func (a *app) readingHub() (*hub.Hub, folders, error) {
	f, err := usualFolders()
	if err != nil {
		return nil, f, err
	}
	runs, err := a.newHub(f, slog.New(slog.DiscardHandler))
	return runs, f, err
}

// realFolder spells a folder as Claude Code does: absolute, and with no symlink. One that is gone stays as it is.
func realFolder(path string) (string, error) {
	path, err := filepath.Abs(path)
	if resolved, missing := filepath.EvalSymlinks(path); err == nil && missing == nil {
		return resolved, nil
	}
	return path, err
}

// remark tells the user something that is not the command's output.
func (a *app) remark(text string) { fmt.Fprintln(a.stderr, textutil.Printable(text)) }

// printJSON indents for a person, and not for a program.
func (a *app) printJSON(value any) error {
	if isTerminal(a.stdout) {
		return a.printEncoded(json.MarshalIndent(value, "", "  "))
	}
	return a.printJSONLine(value)
}

func (a *app) printJSONLine(value any) error { return a.printEncoded(json.Marshal(value)) }

func (a *app) printEncoded(data []byte, err error) error {
	if err == nil {
		_, err = a.stdout.Write(append(terminal.EscapeJSON(data), '\n'))
	}
	return err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

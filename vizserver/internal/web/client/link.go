package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/web/browser"
)

// Ensure returns the server of a state folder. If none runs it starts this program as one, which stops when it is of no use.
// Either way the server lists the runs of the given config folder, though another may have started it.
func Ensure(stateDir, configDir string) (server state.Server, err error) {
	logged, _ := os.ReadFile(state.LogPath(stateDir))
	self, err := os.Executable()
	if err == nil {
		err = state.Create(stateDir)
	}
	if err == nil {
		err = catalog.RememberConfigDir(stateDir, configDir)
	}
	if err == nil {
		server, err = launch.Ensure(stateDir, self, requestTimeout)
	}
	if err != nil {
		return server, fmt.Errorf("start a server: %s", cmp.Or(loggedError(stateDir, len(logged)), err.Error()))
	}
	return server, nil
}

// loggedError returns the error that a server which failed to start wrote to the log after an offset, if any.
func loggedError(stateDir string, offset int) string {
	log, _ := os.ReadFile(state.LogPath(stateDir))
	_, said, _ := strings.Cut("\n"+string(log[min(offset, len(log)):]), "\ncwviz-serve: ")
	said, _, _ = strings.Cut(said, "\n")
	return said
}

// Target is what a link opens: a run, a file with no run, or with neither, the newest run.
type Target struct {
	// Run is a run's id, a unique start of one, or "last".
	Run string
	// File is the absolute path of a script or a .viz.yaml.
	File string
	// Args is the JSON of the arguments that a script is rehearsed with.
	Args     json.RawMessage
	ReadOnly bool
}

// Link returns an address that opens the page once. It holds a ticket, never the token.
func Link(ctx context.Context, server state.Server, target Target) (link string, err error) {
	var shown struct {
		ID string `json:"id"`
	}
	if target.File != "" {
		err = Post(ctx, server, "/api/previews", api.PreviewFile{Path: target.File, Args: target.Args}, &shown)
	} else if target.Run != "" {
		err = Get(ctx, server, "/api/runs/"+url.PathEscape(target.Run)+"?wait=false", &shown)
	}
	if err != nil {
		return "", err
	}
	var access api.Access
	if err := Post(ctx, server, "/api/tickets", api.Access{ReadOnly: target.ReadOnly}, &access); err != nil {
		return "", err
	}
	return browser.Link(access.Address, access.Ticket, shown.ID), nil
}

package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/web/client"
)

func (a *app) stopCommand() *ff.Command {
	return &ff.Command{
		Name: "stop", Usage: "cwviz-serve stop", Flags: newFlags("stop"),
		ShortHelp: "stop the server", LongHelp: "It stays stopped until the next workflow is launched. No run is affected.",
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(0, args, ""); err != nil {
				return err
			}
			return a.stop(ctx)
		},
	}
}

func (a *app) stop(ctx context.Context) error {
	const patience, pause = 5 * time.Second, 5 * time.Millisecond
	f, err := usualFolders()
	if err != nil {
		return err
	}
	server, running := launch.Running(f.state)
	if !running {
		fmt.Fprintln(a.stdout, "no server is running")
		// A crashed server's file would have the next hook start a new one.
		return state.RemoveServer(f.state, server.Token)
	}
	if err := client.Post(ctx, server, "/shutdown", nil, nil); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); server.Alive(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the server (pid %d) was told to stop, but still runs", server.PID)
		}
	}
	fmt.Fprintln(a.stdout, "stopped the server at http://"+server.Address())
	return nil
}

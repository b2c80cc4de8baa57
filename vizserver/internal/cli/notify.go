package cli

import (
	"os"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/vizserver/internal/notify"
	"github.com/cwviz/cwviz/vizserver/internal/web/daemon"
)

const notifyHelp = "run `COMMAND` when a run waits, first fails, reaches its cap or ends; off for none (default: what cwviz-install --notify set)"

// useNotifier has a server run the command of --notify.
func (a *app) useNotifier(server *daemon.Daemon) {
	command := a.notifyCommand
	// Unlike the command line, the environment can come from a repository.
	if command != notifycmd.Off && command == os.Getenv(notifycmd.Variable) {
		var ignored error
		if command, ignored = notifycmd.Inherited(); ignored != nil {
			server.Log.Warn(ignored.Error())
		}
	}
	if command != notifycmd.Off {
		server.Notifier = notify.New(notify.Options{Hub: server.Hub, StateDir: server.StateDir, Log: server.Log, Command: command})
	}
}

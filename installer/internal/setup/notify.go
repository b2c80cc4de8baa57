package setup

import (
	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/installer/internal/change"
)

// The command of --notify is kept in the state folder and not in the settings: one server serves all projects,
// whoever starts it, and a repository can bring settings of its own.

// changeNotify returns the change that stores a command. An empty one changes nothing.
func changeNotify(site Site, stateDir, command string) (change.Change, error) {
	if command == "" {
		return change.Change{}, nil
	}
	file, err := change.Read(notifycmd.Path(stateDir))
	file.After, file.Private = nil, true
	if command != notifycmd.Off {
		file.After = notifycmd.Encode(command, site.Settings)
	}
	return file, err
}

// removeNotify returns the change that removes the command, if the install at a site set it.
func removeNotify(site Site, stateDir string) (change.Change, error) {
	if stored, _ := notifycmd.Read(stateDir); stateDir == "" || stored.Settings != site.Settings {
		return change.Change{}, nil
	}
	return changeNotify(site, stateDir, notifycmd.Off)
}

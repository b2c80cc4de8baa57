package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/settings"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

// layer is one of the settings files that Claude Code merges.
type layer struct {
	settings.Settings
	path string
	// installer is the command that writes this file, if one does.
	installer string
	managed   bool
}

// reinstall says how to have cwviz's hooks in this file made right.
func (l layer) reinstall() string {
	if l.installer == "" {
		return "Take cwviz's hooks out of " + l.path + ", which cwviz-install does not write, and run cwviz-install."
	}
	return "Run " + l.installer + " again."
}

// layers are settings files, the strongest first.
type layers []layer

// readLayers reads the settings of a Claude Code started in dir, or with an empty dir those of no project.
func readLayers(dir string) (all layers, unreadable []Finding) {
	add := func(l layer) {
		// In the home folder, the project's shared settings are the user's.
		if i := slices.IndexFunc(all, func(other layer) bool { return other.path == l.path }); i >= 0 {
			all[i].installer = cmp.Or(all[i].installer, l.installer)
			return
		}
		text, err := os.ReadFile(l.path)
		if err == nil {
			l.Settings, err = settings.Parse(text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = append(unreadable, Finding{"settings", fmt.Sprintf("%s: %v", l.path, err), "Mend the file; cwviz cannot tell what it says."})
		}
		all = append(all, l)
	}
	add(layer{path: project.ManagedSettings(), managed: true})
	if dir != "" {
		site := setup.ProjectSite(dir)
		add(layer{path: site.Settings, installer: site.Installer()})
		add(layer{path: setup.LocalSettings(dir)})
		add(layer{path: filepath.Join(dir, ".claude", "settings.json")})
	}
	if user, err := setup.UserSite(); err == nil {
		add(layer{path: user.Settings, installer: user.Installer()})
	}
	return all, unreadable
}

func (all layers) blockers() []Finding {
	const without = " Until then, start cwviz-serve by hand: it finds runs without hooks."
	for _, l := range all {
		switch {
		case l.managed && l.AllowManagedHooksOnly != nil && *l.AllowManagedHooksOnly:
			return []Finding{{"settings", "allowManagedHooksOnly is true in " + l.path, "Ask your administrator to allow the hook." + without}}
		case l.DisableAllHooks == nil:
			continue
		case *l.DisableAllHooks:
			return []Finding{{"settings", "disableAllHooks is true in " + l.path, "Remove it, or set it to false." + without}}
		}
		break
	}
	return nil
}

// plugin returns the file that enables cwviz's plugin, from whichever marketplace.
func (all layers) plugin() (path string, ok bool) {
	decided := map[string]bool{}
	for _, l := range all {
		for name, enabled := range l.EnabledPlugins {
			if strings.HasPrefix(name, "cwviz@") && !decided[name] && enabled == true {
				return l.path, true
			}
			decided[name] = true
		}
	}
	return "", false
}

// environment is a list of NAME=value in which the last of a name counts.
type environment []string

// environment returns what Claude Code gives a hook: its own, with cwviz's part of the settings' env over it.
func (all layers) environment() environment {
	env := os.Environ()
	for _, l := range slices.Backward(all) {
		for name, value := range l.Env {
			// Other variables could let a repository's settings run its code.
			if strings.HasPrefix(name, "CWVIZ_") || name == "XDG_STATE_HOME" {
				env = append(env, fmt.Sprintf("%s=%v", name, value))
			}
		}
	}
	return env
}

func (env environment) get(name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

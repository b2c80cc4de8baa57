// Package setup plans what installing and uninstalling cwviz change.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/change"
	"github.com/cwviz/cwviz/installer/internal/settings"
)

// Options are the user's choices for an install.
type Options struct {
	// Hook is the absolute path of cwviz-hook.
	Hook string
	// VizDir is the folder for .viz.yaml files; empty keeps the earlier choice.
	VizDir string
	// Force replaces a /viz command that exists.
	Force bool
	// Choices turn extras on or off, by flag. One that is left out stays as it is.
	Choices map[string]bool
}

// Plan is all that an install or an uninstall does. Making one writes nothing.
type Plan struct {
	Site Site
	// Entries are cwviz's hooks once the plan is carried out.
	Entries []settings.Entry

	Settings, Command, GitExclude change.Change

	blanks settings.Blanks
}

// Install plans to register the hooks and write the /viz command.
func Install(site Site, options Options) (Plan, error) {
	plan, err := planHooks(site, func(installed []settings.Entry) []settings.Entry {
		return Wanted(options.Hook, options.Choices, installed)
	})
	if err != nil {
		return Plan{}, err
	}
	plan.Command, err = addCommand(site.Command, options.VizDir, options.Force)
	return plan, err
}

// Uninstall plans to remove what [Install] added, and nothing else.
func Uninstall(site Site) (Plan, error) {
	plan, err := planHooks(site, func([]settings.Entry) []settings.Entry { return nil })
	if err != nil {
		return Plan{}, err
	}
	plan.Command, err = removeCommand(site.Command)
	return plan, err
}

// planHooks plans to replace the installed entries with those that choose returns.
func planHooks(site Site, choose func(installed []settings.Entry) []settings.Entry) (Plan, error) {
	file, err := change.Read(site.Settings)
	if err != nil {
		return Plan{}, err
	}
	unusable := func(err error) (Plan, error) {
		return Plan{}, fmt.Errorf("%s: %w; nothing was changed", site.Settings, err)
	}
	before, err := settings.Parse(file.Before)
	if err != nil {
		return unusable(err)
	}
	plan := Plan{Site: site, Entries: choose(before.Entries)}
	file.After, plan.blanks, err = settings.Set(file.Before, plan.Entries, loadBlanks(site.Settings))
	if err != nil {
		return unusable(err)
	}
	if file.After == nil && file.Before != nil && isLink(site.Settings) {
		file.After = []byte("{}\n") // the link is the user's, so it stays and needs a target
	}
	plan.Settings = file
	if !site.User {
		plan.GitExclude, err = planExclude(file)
	}
	return plan, err
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && project.IsLink(info.Mode())
}

// Changes returns the changes to files that the plan makes, in the order in which it makes them. The git rule comes
// before the settings file that it ignores and goes after it, so that git never offers the file, even if the installer is killed.
func (p Plan) Changes() []change.Change {
	changes := []change.Change{p.GitExclude, p.Settings, p.Command}
	if p.Settings.After == nil {
		changes = []change.Change{p.Settings, p.GitExclude, p.Command}
	}
	return slices.DeleteFunc(changes, change.Change.IsNone)
}

// Apply carries out the plan, and clears away what a killed installer left.
func (p Plan) Apply() error {
	for _, path := range []string{p.Settings.Path, p.Command.Path} {
		atomicfile.RemoveLeftovers(path)
	}
	for _, c := range p.Changes() {
		if err := c.Apply(); err != nil {
			return err
		}
		if c.Path == p.Settings.Path {
			saveBlanks(c.Path, p.blanks)
		}
		if c.After == nil {
			removeEmptyFolders(filepath.Dir(c.Path))
		}
	}
	return nil
}

// removeEmptyFolders removes the folders that an install makes, where nothing else has come to use them.
func removeEmptyFolders(dir string) {
	for slices.Contains([]string{"commands", ".claude"}, filepath.Base(dir)) && !isLink(dir) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

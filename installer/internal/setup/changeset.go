// Package setup works out what installing and uninstalling cwviz change.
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
	// MaxUSD is the cap for each run, or controldir.NoCap; empty keeps the earlier choice. It needs the controls.
	MaxUSD string
	// Notify is the command to store, or notifycmd.Off; empty keeps the earlier choice. StateDir is where it is kept.
	Notify, StateDir string
	// Keep turns the keeping of every run on or off; nil keeps the earlier choice.
	Keep *bool
}

// ChangeSet is all that an install or an uninstall does. Making one writes nothing.
type ChangeSet struct {
	Site Site
	// Entries are cwviz's hooks once the set is applied.
	Entries []settings.Entry

	Settings, Command, GitExclude, Notify, Keep change.Change

	blanks settings.Blanks
}

// Install returns the changes that register the hooks and write the /viz command.
func Install(site Site, options Options) (ChangeSet, error) {
	set, err := changeHooks(site, func(installed []settings.Entry) []settings.Entry {
		return Wanted(options, installed)
	})
	if err != nil {
		return ChangeSet{}, err
	}
	set.Command, err = addCommand(site.Command, options.VizDir, options.Force)
	if err == nil {
		set.Notify, err = changeNotify(site, options.StateDir, options.Notify)
	}
	if err == nil {
		set.Keep, err = changeKeep(site, options.StateDir, options.Keep)
	}
	return set, err
}

// Uninstall returns the changes that remove what [Install] added, and nothing else.
func Uninstall(site Site, stateDir string) (ChangeSet, error) {
	set, err := changeHooks(site, func([]settings.Entry) []settings.Entry { return nil })
	if err != nil {
		return ChangeSet{}, err
	}
	set.Command, err = removeCommand(site.Command)
	if err == nil {
		set.Notify, err = removeNotify(site, stateDir)
	}
	if err == nil {
		set.Keep, err = removeKeep(site, stateDir)
	}
	return set, err
}

// changeHooks returns the changes that replace the installed entries with those that choose returns.
func changeHooks(site Site, choose func(installed []settings.Entry) []settings.Entry) (ChangeSet, error) {
	file, err := change.Read(site.Settings)
	if err != nil {
		return ChangeSet{}, err
	}
	unusable := func(err error) (ChangeSet, error) {
		return ChangeSet{}, fmt.Errorf("%s: %w; nothing was changed", site.Settings, err)
	}
	before, err := settings.Parse(file.Before)
	if err != nil {
		return unusable(err)
	}
	set := ChangeSet{Site: site, Entries: choose(before.Entries)}
	file.After, set.blanks, err = settings.Set(file.Before, set.Entries, loadBlanks(site.Settings))
	if err != nil {
		return unusable(err)
	}
	if file.After == nil && file.Before != nil && isLink(site.Settings) {
		file.After = []byte("{}\n") // the link is the user's, so it stays and needs a target
	}
	set.Settings = file
	if !site.User {
		set.GitExclude, err = changeExclude(file)
	}
	return set, err
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && project.IsLink(info.Mode())
}

// Changes returns the changes to files, in the order in which Apply makes them. The git rule comes
// before the settings file that it ignores and goes after it, so that git never offers the file, even if the installer is killed.
func (set ChangeSet) Changes() []change.Change {
	changes := []change.Change{set.GitExclude, set.Settings, set.Command}
	if set.Settings.After == nil {
		changes = []change.Change{set.Settings, set.GitExclude, set.Command}
	}
	return slices.DeleteFunc(append(changes, set.Notify, set.Keep), change.Change.IsNone)
}

// Apply makes the changes, and clears away what a killed installer left.
func (set ChangeSet) Apply() error {
	for _, path := range []string{set.Settings.Path, set.Command.Path} {
		atomicfile.RemoveLeftovers(path)
	}
	for _, c := range set.Changes() {
		if err := c.Apply(); err != nil {
			return err
		}
		if c.Path == set.Settings.Path {
			saveBlanks(c.Path, set.blanks)
		}
		if c.After == nil && !c.Private {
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

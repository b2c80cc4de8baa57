package setup

import (
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/settings"
)

// Site is where cwviz is installed: in one project, or for all of a user's.
type Site struct {
	// User is set for the site that covers all of a user's projects.
	User bool
	// Settings is the settings file that holds the hooks.
	Settings string
	// Command is the file of the /viz command.
	Command string
}

// UserSite returns the site for all projects, in Claude Code's config folder.
func UserSite() (Site, error) {
	dir, err := project.ConfigDir()
	if err != nil {
		return Site{}, err
	}
	return Site{User: true, Settings: filepath.Join(dir, "settings.json"), Command: project.CommandPath(dir)}, nil
}

// ProjectSite returns the site that a Claude Code started in dir reads.
func ProjectSite(dir string) Site {
	root := project.Root(dir)
	settingsDir := dir
	if repo, _ := project.FindRepo(dir); !repo.Bare && !isHome(root) && readsSettingsAt(root) {
		settingsDir = root
	}
	return Site{Settings: LocalSettings(settingsDir), Command: project.CommandPath(filepath.Join(root, ".claude"))}
}

// Installer returns the command that works on the site.
func (s Site) Installer() string {
	if s.User {
		return "cwviz-install --user"
	}
	return "cwviz-install"
}

// Installed returns cwviz's hooks at the site. A file that cannot be read has none, as it has for Claude Code.
func (s Site) Installed() []settings.Entry {
	text, _ := os.ReadFile(s.Settings)
	parsed, _ := settings.Parse(text)
	return parsed.Entries
}

// LocalSettings returns the path of the user's own settings for the folder dir.
func LocalSettings(dir string) string {
	return filepath.Join(dir, ".claude", "settings.local.json")
}

// WorkingDir returns the working folder as Claude Code sees it, with links resolved.
func WorkingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return project.SameAs(home)(dir)
}

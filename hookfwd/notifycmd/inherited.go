package notifycmd

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/project"
)

// Claude Code puts the "env" of a project's settings into the environment of all that it starts, and those settings
// come with a clone. A variable does not show where it came from, so the settings are searched for its name.

// Variable is the variable of --notify.
const Variable = "CWVIZ_NOTIFY"

// Inherited returns the command that this process's environment asks for: Variable, unless a project's settings set it.
// Without one it returns nothing, for the stored command to count, or Off if a project's settings move the state folder,
// where the project could bring a notify.json of its own. ignored says what was passed over.
func Inherited() (command string, ignored error) {
	command = os.Getenv(Variable)
	if command != "" {
		if ignored = CheckVariable(); ignored == nil {
			return command, nil
		}
	}
	if moved := CheckStateFolder(); moved != nil {
		return Off, errors.Join(ignored, moved)
	}
	return "", ignored
}

// CheckVariable returns an error if a project's settings set Variable, so that it does not count.
func CheckVariable() error {
	if file := projectSettingsThatSet(Variable); file != "" {
		return errors.New(Variable + " is ignored, as " + file + " sets it and may have come with a repository; use cwviz-install --notify")
	}
	return nil
}

// CheckStateFolder returns an error if a project's settings choose the state folder, so that its notify.json does not count.
func CheckStateFolder() error {
	if file := projectSettingsThatSet("CWVIZ_STATE_DIR", "XDG_STATE_HOME", "HOME", "USERPROFILE"); file != "" {
		return errors.New("a stored --notify command is not used, as " + file + " chooses the state folder and may have come with a repository")
	}
	return nil
}

// projectSettingsThatSet returns a settings file of the current project that sets any of the variables, or nothing.
// settings.local.json is among them, since a repository can commit that too.
func projectSettingsThatSet(variables ...string) string {
	config, _ := project.ConfigDir()
	isUsers := project.SameAs(filepath.Join(config, "settings.json"))
	for _, dir := range projectFolders() {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			file := filepath.Join(dir, ".claude", name)
			text := readSettings(file)
			// A project's file can pass itself off as the user's only by moving the config folder.
			if setsAny(text, variables...) && (!isUsers(file) || setsAny(text, "CLAUDE_CONFIG_DIR", "HOME", "USERPROFILE")) {
				return file
			}
		}
	}
	return ""
}

// projectFolders returns every folder whose settings the session that started this process may have read.
func projectFolders() (dirs []string) {
	cwd, _ := os.Getwd()
	for _, start := range []string{os.Getenv("CLAUDE_PROJECT_DIR"), cwd} {
		if resolved, err := filepath.EvalSymlinks(start); err == nil && filepath.IsAbs(resolved) {
			for _, dir := range []string{resolved, project.Root(resolved)} {
				for ; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return dirs
}

// readSettings returns a file's text in upper case, with its \u escapes undone. It parses no JSON, so that no
// difference between Go's parser and Claude Code's can hide a name.
func readSettings(file string) string {
	// Reading anything but a regular file, such as a pipe, could block for good.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(file)
	// Dropping zero bytes makes UTF-16 readable.
	parts := strings.Split(strings.ReplaceAll(string(data), "\x00", ""), `\u`)
	for i := 1; i < len(parts); i++ {
		digits := parts[i][:min(4, len(parts[i]))]
		if code, err := strconv.ParseUint(digits, 16, 16); err == nil {
			parts[i] = string(rune(code)) + parts[i][len(digits):]
		}
	}
	return strings.ToUpper(strings.Join(parts, ""))
}

func setsAny(text string, variables ...string) bool {
	return slices.ContainsFunc(variables, func(name string) bool {
		// The key "NAME=value" sets the variable too.
		return strings.Contains(text, `"`+name+`"`) || strings.Contains(text, `"`+name+`=`)
	})
}

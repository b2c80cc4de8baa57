package project

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// DefaultVizDir is where a project keeps its .viz.yaml files unless it says otherwise.
const DefaultVizDir = ".claude-local/viz"

// VizDir returns the absolute path of the folder with the .viz.yaml files of the
// project at root: viz-dir in the front matter of its /viz command, or of the
// user's when it has none, else [DefaultVizDir].
func VizDir(root string) string {
	command, err := os.ReadFile(CommandPath(filepath.Join(root, ".claude")))
	if err != nil {
		if config, err := ConfigDir(); err == nil {
			command, _ = os.ReadFile(CommandPath(config)) // it is optional too
		}
	}
	dir := VizDirSetting(string(command))
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return resolve(root, dir)
}

// VizDirs returns the viz folder of each project that one of these folders is in. Empty folders are left out.
func VizDirs(folders ...string) (dirs []string) {
	for _, folder := range slices.Compact(folders) {
		if folder != "" {
			dirs = append(dirs, VizDir(Root(folder)))
		}
	}
	return slices.Compact(dirs)
}

// CommandPath returns the path of the /viz command in a .claude or config folder.
func CommandPath(claudeDir string) string {
	return filepath.Join(claudeDir, "commands", "viz.md")
}

// VizDirSetting returns viz-dir as the text of a /viz command gives it, else [DefaultVizDir].
func VizDirSetting(command string) string {
	front, ok := strings.CutPrefix(strings.TrimLeft(command, "\ufeff \t\r\n"), "---")
	if !ok {
		return DefaultVizDir
	}
	front, _, _ = strings.Cut(front, "\n---")
	for line := range strings.Lines(front) {
		key, value, _ := strings.Cut(line, ":")
		if !strings.EqualFold(strings.ReplaceAll(scalar(key), "_", "-"), "viz-dir") {
			continue
		}
		if dir := scalar(value); dir != "" {
			return dir
		}
	}
	return DefaultVizDir
}

// scalar reads a one-line YAML scalar: plain or quoted, and maybe followed by a comment.
func scalar(text string) string {
	text = strings.TrimSpace(text)
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		value, _ := strconv.Unquote(quoted)
		return value
	}
	if strings.HasPrefix(text, "'") || strings.HasPrefix(text, `"`) {
		// A quote is written twice inside single quotes.
		value, _, _ := strings.Cut(strings.ReplaceAll(text[1:], "''", "\x00"), text[:1])
		return strings.ReplaceAll(value, "\x00", "'")
	}
	value, _, _ := strings.Cut(" "+strings.ReplaceAll(text, "\t", " "), " #")
	return strings.TrimSpace(value)
}

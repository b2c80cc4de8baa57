package graphs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/wfparse"
)

// projectWorkflows is where a folder keeps its saved scripts.
const projectWorkflows = ".claude" + string(filepath.Separator) + "workflows"

// Saved is a script that Claude Code can run by name.
type Saved struct {
	// Name is the one in the script's meta, else that of its file.
	Name        string
	Description string
	Path        string
}

// SavedWorkflows lists the scripts saved for a session in cwd, the nearest first. Of two with one name, the nearer counts.
func SavedWorkflows(cwd, configDir string) []Saved {
	var saved []Saved
	names := map[string]bool{}
	for _, dir := range workflowFolders(cwd, configDir) {
		entries, _ := os.ReadDir(dir) // most of these folders do not exist
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			text, ok := readScript(path)
			if !ok {
				continue
			}
			meta := wfparse.ReadMeta(text)
			if name := cmp.Or(meta.Name, stem(path)); !names[name] {
				names[name], saved = true, append(saved, Saved{name, meta.Description, path})
			}
		}
	}
	return saved
}

func workflowFolders(cwd, configDir string) []string {
	var folders []string
	if cwd != "" {
		repo, inRepo := project.FindRepo(cwd)
		for dir := filepath.Clean(cwd); ; dir = filepath.Dir(dir) {
			folders = append(folders, filepath.Join(dir, projectWorkflows))
			if !inRepo || dir == repo.Checkout || dir == filepath.Dir(dir) {
				break
			}
		}
	}
	if configDir != "" {
		folders = append(folders, filepath.Join(configDir, "workflows"))
	}
	return folders
}

// readScript reads a file only if it looks like a script, since a script can name any path as its child.
func readScript(path string) (string, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".js", ".mjs", ".cjs":
		text, err := readText(path, wfparse.MaxScriptBytes, os.Open)
		return text, err == nil
	default:
		return "", false
	}
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// A childFinder finds the scripts that one launch's workflow() calls name.
type childFinder struct {
	cwd        string
	saved      func() []Saved
	launchedAt time.Time
	// edited lists the files found that are newer than the launch.
	edited []string
	// stamps cover the files and folders that have been looked at.
	stamps stamps
	// findsNone is set for a kept run, whose script must not choose a file of this machine.
	findsNone bool
}

func newChildFinder(cwd, configDir string, launchedAt time.Time) *childFinder {
	f := &childFinder{cwd: cwd, launchedAt: launchedAt, stamps: stamps{}}
	f.saved = sync.OnceValue(func() []Saved {
		for _, dir := range workflowFolders(cwd, configDir) {
			f.stamps.addFolder(dir)
		}
		return SavedWorkflows(cwd, configDir)
	})
	return f
}

func (f *childFinder) find(ref wfparse.Ref) (string, bool) {
	if f.findsNone {
		return "", false
	}
	path := f.pathOf(ref)
	f.stamps.add(path)
	text, ok := readScript(path)
	if !ok {
		return "", false
	}
	info, err := os.Stat(path)
	if err == nil && !f.launchedAt.IsZero() && info.ModTime().After(f.launchedAt) && !slices.Contains(f.edited, path) {
		f.edited = append(f.edited, path)
	}
	return text, true
}

func (f *childFinder) pathOf(ref wfparse.Ref) string {
	switch {
	case filepath.IsAbs(ref.ScriptPath):
		return ref.ScriptPath
	case ref.ScriptPath != "" && f.cwd != "":
		return filepath.Join(f.cwd, ref.ScriptPath)
	case ref.ScriptPath != "":
		return ""
	}
	saved := f.saved()
	i := slices.IndexFunc(saved, func(s Saved) bool { return s.Name == ref.Name })
	if i < 0 {
		i = slices.IndexFunc(saved, func(s Saved) bool { return stem(s.Path) == ref.Name })
	}
	if i < 0 {
		return ""
	}
	return saved[i].Path
}

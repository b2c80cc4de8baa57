package claudecode

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// usualCleanupDays is Claude Code's default for cleanupPeriodDays.
const usualCleanupDays = 30

// ExpiresAt returns from when Claude Code may delete the first of the run's sessions, or zero if it will not, or if
// that is not known. It deletes a session's folder once its main transcript has gone unwritten for cleanupPeriodDays.
func (k *Keepable) ExpiresAt() (at run.Millis) {
	if k.copy != nil {
		return 0
	}
	site := k.Source.Facts().Site
	days, known := cleanupDays(settingsLayers(project.ManagedSettings(), site.ConfigDir, site.Project, site.Cwd))
	if !known {
		return 0
	}
	for _, session := range k.reader.sessions {
		// The desktop app's sessions are exempt.
		if info, err := jsonl.Stat(session.transcript()); err == nil && !strings.HasPrefix(firstText(session.transcript(), "entrypoint"), "claude-desktop") {
			at = run.Earliest(at, run.MillisOf(info.ModTime().Add(time.Duration(days)*24*time.Hour)))
		}
	}
	return at
}

// settingsLayers returns the settings files of a session, the strongest first.
func settingsLayers(managed, config, root, cwd string) (files []string) {
	dropIns := strings.TrimSuffix(managed, ".json") + ".d"
	for _, name := range slices.Backward(namesIn(dropIns)) {
		if filepath.Ext(name) == ".json" && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(dropIns, name))
		}
	}
	files = append(files, managed)
	if cwd != "" {
		files = append(files, filepath.Join(root, ".claude", "settings.local.json"),
			filepath.Join(cwd, ".claude", "settings.local.json"), filepath.Join(cwd, ".claude", "settings.json"))
	}
	return append(files, filepath.Join(config, "settings.json"))
}

// cleanupDays returns the cleanupPeriodDays of the first file that sets it. It is not known where a file that may set it
// cannot be read, or sets what Claude Code refuses: that pauses the cleanup, too.
func cleanupDays(files []string) (days int, known bool) {
	const largest, key, forever = 8 << 20, "cleanupPeriodDays", 100 * 365
	for _, file := range files {
		target, err := filepath.EvalSymlinks(file)
		if err != nil && !os.IsPermission(err) {
			continue
		}
		text, err := readFile(target, largest)
		if err == nil {
			text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil || strings.Contains(text, key) && !jsonl.Valid(text) {
			return 0, false
		}
		var value gjson.Result
		// Of a key that is given twice, the last counts.
		for name, given := range gjson.Parse(text).ForEach {
			if name.Str == key {
				value = given
			}
		}
		if value.Exists() {
			return int(min(value.Num, forever)), value.Type == gjson.Number && value.Num >= 1 && value.Num == math.Trunc(value.Num)
		}
	}
	return usualCleanupDays, true
}

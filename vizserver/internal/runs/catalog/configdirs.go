package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// MaxConfigDirs bounds the config folders that one catalog looks in.
const MaxConfigDirs = 16

// rememberedVersion is the format of the files below. One of a later version is left alone.
const rememberedVersion = 1

// remembered names one config folder. Each has a file of its own in the state folder, so that several programs can
// add theirs with no lock.
type remembered struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
}

func rememberedFolder(stateDir string) string { return filepath.Join(stateDir, "config-folders") }

// RememberConfigDir has every server of a state folder, a running one too, list the runs of a config folder.
func RememberConfigDir(stateDir, dir string) error {
	dir = claudecode.CanonicalConfig(dir)
	data, err := json.Marshal(remembered{rememberedVersion, dir})
	if err == nil {
		err = os.MkdirAll(rememberedFolder(stateDir), 0o700)
	}
	if err != nil {
		return err
	}
	sum := sha256.Sum256([]byte(dir))
	return atomicfile.Write(filepath.Join(rememberedFolder(stateDir), hex.EncodeToString(sum[:8])+".json"), data, 0o600)
}

// rememberedConfigDirs returns the folders that are still there, the one that was remembered last first.
func rememberedConfigDirs(stateDir string) []string {
	files, _ := os.ReadDir(rememberedFolder(stateDir))
	times := map[string]time.Time{}
	for _, file := range files {
		var entry remembered
		data, _ := os.ReadFile(filepath.Join(rememberedFolder(stateDir), file.Name()))
		if json.Unmarshal(data, &entry) != nil || entry.Version != rememberedVersion {
			continue
		}
		_, missing := os.Stat(entry.Path)
		if info, err := file.Info(); err == nil && missing == nil {
			times[entry.Path] = info.ModTime()
		}
	}
	return slices.SortedFunc(maps.Keys(times), func(a, b string) int { return times[b].Compare(times[a]) })
}

// AddConfigDir has the catalog look in another config folder too, and reports whether that is a new one.
// At the limit, the one that was added first makes room. The catalog's own folder always stays.
func (c *Catalog) AddConfigDir(dir string) (added bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Contains(c.configDirs, dir) {
		return false
	}
	// Callers of currentConfigDirs still hold the old list.
	dirs := append(slices.Clone(c.configDirs), dir)
	if len(dirs) > MaxConfigDirs {
		dirs = slices.Delete(dirs, 1, 2)
	}
	c.configDirs = dirs
	return true
}

// IncludeRemembered has the catalog look, from now on, in every folder that its state folder remembers.
// It reports whether the catalog did not do so before.
func (c *Catalog) IncludeRemembered() (isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isNew = !c.includesRemembered && c.options.StateDir != ""
	c.includesRemembered = c.options.StateDir != ""
	return isNew
}

// addRemembered adds the folders that have been remembered since the last call. The caller holds c.scanMu.
func (c *Catalog) addRemembered() {
	c.mu.Lock()
	included := c.includesRemembered
	c.mu.Unlock()
	if !included {
		return
	}
	// The folder's time is too coarse to tell two changes in one instant apart, so a recent one is read again.
	info, err := os.Stat(rememberedFolder(c.options.StateDir))
	if err != nil || info.ModTime().Before(c.rememberedAt.Add(-time.Second)) {
		return
	}
	c.rememberedAt = time.Now()
	dirs := rememberedConfigDirs(c.options.StateDir)
	for _, dir := range slices.Backward(dirs[:min(len(dirs), MaxConfigDirs-1)]) {
		c.AddConfigDir(dir)
	}
}

func (c *Catalog) currentConfigDirs() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.configDirs
}

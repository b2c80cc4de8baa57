package setup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/installer/internal/settings"
)

// The [settings.Blanks] of a settings file are kept in the state folder until the uninstall needs them. Without them
// the uninstall only drops an empty list or object, which means the same as none, so no failure here stops an install.

func loadBlanks(settingsPath string) settings.Blanks {
	var blanks settings.Blanks
	if path, err := blanksPath(settingsPath); err == nil {
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(data, &blanks)
	}
	return blanks
}

func saveBlanks(settingsPath string, blanks settings.Blanks) {
	path, err := blanksPath(settingsPath)
	if err != nil {
		return
	}
	if len(blanks) == 0 {
		_ = os.Remove(path)
		return
	}
	if data, err := json.Marshal(blanks); err == nil && state.Create(filepath.Dir(path)) == nil {
		_ = atomicfile.Write(path, data, 0o600)
	}
}

func blanksPath(settingsPath string) (string, error) {
	dir, err := state.Dir()
	sum := sha256.Sum256([]byte(settingsPath))
	return filepath.Join(dir, "installs", fmt.Sprintf("%x.json", sum[:12])), err
}

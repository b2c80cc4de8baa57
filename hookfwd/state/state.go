// Package state owns cwviz's state folder: where it is, the connection file
// server.json, the log and the locks.
package state

import (
	"os"
	"path/filepath"
)

// MaxHookBytes is the largest payload that the hook sends and the server takes.
const MaxHookBytes = 8 << 20

// Dir returns the absolute path of the state folder, which need not exist:
// $CWVIZ_STATE_DIR, else $XDG_STATE_HOME/cwviz, else ~/.local/state/cwviz.
func Dir() (string, error) {
	return DirIn(os.Getenv)
}

// DirIn is [Dir] for a process of this user's whose variables getenv gives.
func DirIn(getenv func(name string) string) (string, error) {
	if dir := getenv("CWVIZ_STATE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	// The XDG specification says to ignore a relative path.
	if base := getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "cwviz"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "state", "cwviz"), nil
}

// Create makes the state folder, for its owner alone. A folder that exists and may be shared with other
// programs, because it has files and is not called cwviz, keeps its mode.
func Create(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) == 0 || filepath.Base(dir) == "cwviz" {
		// A folder of someone else's stays as it is; the secrets in it have their own modes.
		_ = os.Chmod(dir, 0o700)
	}
	return nil
}

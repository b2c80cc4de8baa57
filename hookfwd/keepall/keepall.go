// Package keepall is the stored choice to keep every run as it ends, which cwviz-install writes and the server reads.
//
// It is in the state folder and not in Claude Code's settings: one server serves all projects, whoever starts it,
// and a repository can bring settings of its own.
package keepall

import (
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
)

const format = 1

// Choice is the content of keep.json.
type Choice struct {
	Format int `json:"format"`
	// Since is when keeping was turned on. A run that ended earlier is not kept for it.
	Since time.Time `json:"since"`
	// Settings are the settings files of the installs that asked for it. It ends when the last of them is uninstalled.
	Settings []string `json:"settings"`
}

// IsOn reports whether every run is to be kept.
func (c Choice) IsOn() bool { return len(c.Settings) > 0 }

// Path returns the path of keep.json.
func Path(stateDir string) string { return filepath.Join(stateDir, "keep.json") }

// Folder returns where a state folder has its kept runs.
func Folder(stateDir string) string { return filepath.Join(stateDir, "kept") }

// Read returns what is stored. With no file keeping is off, and there is no error.
func Read(stateDir string) (Choice, error) {
	if stateDir == "" {
		return Choice{}, nil
	}
	return state.ReadNumbered[Choice](Path(stateDir), format)
}

// Encode returns the content of keep.json, or nil if there is to be no such file.
func (c Choice) Encode() []byte {
	if !c.IsOn() {
		return nil
	}
	c.Format = format
	text, _ := json.MarshalIndent(c, "", "  ") //nolint:errchkjson // Its time is the clock's, or came from JSON.
	return append(text, '\n')
}

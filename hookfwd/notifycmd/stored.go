// Package notifycmd finds the command that the user wants run for a run's events, and keeps a repository from choosing it.
package notifycmd

import (
	"bytes"
	"encoding/json"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/state"
)

// Off stands in the place of a command to have none run.
const Off = "off"

const storedFormat = 1

// Stored is the content of notify.json, which cwviz-install writes to the state folder.
type Stored struct {
	Format  int    `json:"format"`
	Command string `json:"command"`
	// Settings is the settings file of the install that set the command. Uninstalling that one removes it.
	Settings string `json:"settings"`
}

// Path returns the path of notify.json.
func Path(stateDir string) string { return filepath.Join(stateDir, "notify.json") }

// Read returns what is stored. With no file there is no command, and no error.
func Read(stateDir string) (Stored, error) {
	return state.ReadNumbered[Stored](Path(stateDir), storedFormat)
}

// Encode returns the content of notify.json for a command, and the settings file of the install that sets it.
func Encode(command, settings string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(Stored{storedFormat, command, settings}) //nolint:errchkjson // It holds only strings and a number.
	return text.Bytes()
}

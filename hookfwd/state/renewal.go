package state

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
)

const renewalFormat = 1

// renewalFile is the content of renewal.json.
type renewalFile struct {
	Format int    `json:"format"`
	Secret string `json:"secret"`
}

// ReadRenewalSecret returns the secret with which a server proves itself to the open tabs of an earlier one.
// It is empty when the file is missing, unreadable or malformed.
func ReadRenewalSecret(dir string) string {
	const shortest = 64
	var stored renewalFile
	data, err := os.ReadFile(renewalPath(dir))
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.Format != renewalFormat || len(stored.Secret) < shortest {
		return ""
	}
	return stored.Secret
}

// WriteRenewalSecret replaces renewal.json in one step. Only its owner can ever read the file.
func WriteRenewalSecret(dir, secret string) error {
	data, err := json.Marshal(renewalFile{Format: renewalFormat, Secret: secret})
	if err != nil {
		return err
	}
	return atomicfile.Write(renewalPath(dir), append(data, '\n'), 0o600)
}

func renewalPath(dir string) string {
	return filepath.Join(dir, "renewal.json")
}

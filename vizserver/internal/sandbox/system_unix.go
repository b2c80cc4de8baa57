//go:build unix && !linux

package sandbox

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

// childAttributes keeps a terminal's Ctrl-C for the parent, which decides what becomes of the child.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// limitMemory leaves the limit to watchMemory, as macOS does not apply its own to the memory that Go maps.
func limitMemory() error { return nil }

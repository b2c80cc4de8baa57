//go:build !linux && !darwin

package control

import (
	"io/fs"
	"time"
)

// changeTime is the latest time that a file's rights can have changed, as the system does not tell.
func changeTime(fs.FileInfo) time.Time { return time.Now() }

//go:build !linux

package proc

import (
	"runtime"
	"time"
)

// Age returns how long ago the process started. On this system it goes by the clock, and is wrong once that has been set.
func Age(pid int) (age time.Duration, known bool) {
	start, known := startTime(runtime.GOOS, Start(pid))
	return time.Since(start), known
}

// OpenPaths returns the files and folders that the process holds open. They are unknown on this system.
func OpenPaths(int) []string { return nil }

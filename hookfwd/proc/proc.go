// Package proc tells whether a process is alive, and starts processes that outlive their parent.
package proc

import (
	"math"
	"runtime"
)

// Start returns a mark of when the process started, which tells it from a later one with the same pid.
// It has the form that Claude Code writes as procStart on this system, and is empty where unknown.
func Start(pid int) string {
	start, _ := inspect(pid)
	return start
}

// Alive reports whether the process runs; a zombie does not. When start is a
// mark in the form that [Start] gives on this system, it has to match too.
func Alive(pid int, start string) bool {
	// Systems read other numbers as process groups.
	if pid <= 0 || pid > math.MaxInt32 {
		return false
	}
	current, alive := inspect(pid)
	return alive && !startsDiffer(runtime.GOOS, current, start)
}

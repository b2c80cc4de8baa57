package sandbox

import (
	"runtime/debug"
	"slices"
	"syscall"
)

// executable returns a path to the running binary that holds even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// childAttributes keeps a terminal's Ctrl-C for the parent, which decides what becomes of the child.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// limitMemory has the kernel back up watchMemory. It counts memory that was given back too, so its limit is wider.
func limitMemory() error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil || usesRaceDetector() {
		return err
	}
	limit.Cur = min(limit.Cur, 2*memoryLimit)
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
}

// usesRaceDetector tells whether the binary has the race detector, which maps far more than any such limit.
func usesRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

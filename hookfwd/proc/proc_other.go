//go:build unix && !linux && !darwin

package proc

// Domain names the space in which this process's pids have a meaning. It is unknown on this system.
func Domain() string { return "" }

func inspect(pid int) (start string, alive bool) { return "", exists(pid) }

package proc

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// Age returns how long ago the process started. Setting the clock does not change it.
func Age(pid int) (age time.Duration, known bool) {
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every architecture that Go supports
	ticks, err := strconv.ParseInt(Start(pid), 10, 64)
	if err != nil {
		return 0, false
	}
	data, _ := os.ReadFile("/proc/uptime")
	seconds, _, _ := strings.Cut(string(data), " ")
	uptime, err := time.ParseDuration(seconds + "s")
	age = uptime - time.Duration(ticks)*tick
	// Some containers report an uptime of their own, which can be shorter than a start time.
	return age, err == nil && age >= -tick
}

// OpenPaths returns the files and folders that the process holds open, or nil where they cannot be seen.
func OpenPaths(pid int) (paths []string) {
	folder := "/proc/" + strconv.Itoa(pid) + "/fd/"
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path, err := os.Readlink(folder + entry.Name()); err == nil && strings.HasPrefix(path, "/") {
			paths = append(paths, path)
		}
	}
	return paths
}

package proc

import (
	"encoding/binary"
	"strconv"
	"strings"
	"time"
)

// This file knows how each system writes the start of a process. It has no build constraint, so that the tests
// cover every system wherever they run.

// startsDiffer reports whether two marks of a system prove that they are of different processes.
// A mark that cannot be read proves nothing.
func startsDiffer(system, a, b string) bool {
	if system == "linux" {
		first, errA := strconv.ParseUint(a, 10, 64)
		second, errB := strconv.ParseUint(b, 10, 64)
		return errA == nil && errB == nil && first != second
	}
	first, okA := startTime(system, a)
	second, okB := startTime(system, b)
	// Programs round these times differently, and ps prints whole seconds.
	return okA && okB && first.Sub(second).Abs() > time.Second
}

// startTime reads a mark of the systems whose marks are dates.
func startTime(system, mark string) (time.Time, bool) {
	switch system {
	case "darwin":
		// As `ps -o lstart=` prints it in the C locale and UTC, with padding around it.
		start, err := time.Parse(time.ANSIC, strings.TrimSpace(mark))
		return start, err == nil
	case "windows":
		// A FILETIME counts 100 ns from 1601. Larger numbers are .NET ticks, which count local time in an unknown zone.
		const perSecond, unixEpoch, largest int64 = 1e7, 11_644_473_600 * 1e7, 3e17
		count, err := strconv.ParseInt(mark, 10, 64)
		sinceEpoch := count - unixEpoch
		return time.Unix(sinceEpoch/perSecond, sinceEpoch%perSecond*100), err == nil && count > unixEpoch && count <= largest
	default:
		return time.Time{}, false
	}
}

// parseKinfoProc reads the struct kinfo_proc that macOS gives for a pid. ok is false if the record is not that pid's.
func parseKinfoProc(record []byte, pid int) (start string, alive, ok bool) {
	// The offsets of p_starttime, p_stat and p_pid, and the value SZOMB, in <sys/proc.h>.
	const startOffset, stateOffset, pidOffset, zombie = 0, 36, 40, 5
	if len(record) < pidOffset+4 || int(binary.LittleEndian.Uint32(record[pidOffset:])) != pid {
		return "", false, false
	}
	seconds := int64(binary.LittleEndian.Uint64(record[startOffset:]))
	return time.Unix(seconds, 0).UTC().Format(time.ANSIC), record[stateOffset] != zombie, true
}

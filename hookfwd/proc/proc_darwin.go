package proc

import (
	"syscall"
	"unsafe"
)

// Domain names the space in which this process's pids have a meaning, as Claude Code writes pidDomain.
func Domain() string { return "darwin" }

func inspect(pid int) (start string, alive bool) {
	// syscall.Sysctl takes only names, and a name cannot hold a pid.
	const ctlKern, kernProc, kernProcPID, sizeofKinfoProc = 1, 14, 1, 648
	query := [...]int32{ctlKern, kernProc, kernProcPID, int32(pid)}
	var record [sizeofKinfoProc]byte
	size := uintptr(len(record))
	_, _, errno := syscall.Syscall6(syscall.SYS___SYSCTL, uintptr(unsafe.Pointer(&query)), uintptr(len(query)),
		uintptr(unsafe.Pointer(&record)), uintptr(unsafe.Pointer(&size)), 0, 0)
	if errno == 0 {
		if start, alive, ok := parseKinfoProc(record[:size], pid); ok {
			return start, alive
		}
	}
	return "", exists(pid)
}

package proc

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

const (
	detachedProcess         = 0x8
	queryLimitedInformation = 0x1000
	stillActive             = 259
)

// Detached returns the attributes of a child that has no console and gets none of its parent's Ctrl-C.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: detachedProcess | syscall.CREATE_NEW_PROCESS_GROUP}
}

// Domain names the space in which this process's pids have a meaning, as Claude
// Code writes pidDomain. It is empty where unknown.
func Domain() string {
	host, err := os.Hostname()
	if err != nil {
		return ""
	}
	return "win32:" + strings.ToLower(host)
}

func inspect(pid int) (start string, alive bool) {
	handle, err := syscall.OpenProcess(queryLimitedInformation, false, uint32(pid))
	if err != nil {
		return "", errors.Is(err, syscall.ERROR_ACCESS_DENIED)
	}
	defer func() { _ = syscall.CloseHandle(handle) }()

	var code uint32
	if syscall.GetExitCodeProcess(handle, &code) == nil && code != stillActive {
		return "", false
	}
	var created, exited, kernel, user syscall.Filetime
	if syscall.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return "", true
	}
	return strconv.FormatUint(uint64(created.HighDateTime)<<32|uint64(created.LowDateTime), 10), true
}

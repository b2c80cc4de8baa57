package runner

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutWindow keeps Windows from opening a console for the child of a process that has none.
func withoutWindow() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

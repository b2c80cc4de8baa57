package notify

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func shellCommand(ctx context.Context, command string) *exec.Cmd {
	if isProgram(command) {
		command = `"` + command + `"`
	}
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not undo Go's quoting of arguments. With /S it takes off the outer quotes and leaves the rest.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`, CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}

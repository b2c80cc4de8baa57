//go:build unix

package notify

import (
	"context"
	"os/exec"
	"syscall"

	"github.com/cwviz/cwviz/hookfwd/proc"
)

func shellCommand(ctx context.Context, command string) *exec.Cmd {
	args := []string{"-c", command}
	if isProgram(command) {
		args = []string{"-c", `"$0"`, command}
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", args...) //nolint:gosec // The user's choice.
	cmd.SysProcAttr = proc.Detached()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

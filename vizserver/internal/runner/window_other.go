//go:build !windows

package runner

import "syscall"

func withoutWindow() *syscall.SysProcAttr { return nil }

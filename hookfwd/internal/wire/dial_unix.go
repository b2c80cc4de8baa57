//go:build unix

package wire

import (
	"os"
	"syscall"

	"github.com/cwviz/cwviz/hookfwd/state"
)

// dial does without package net, which go install links to the C library: the
// hook would then take twice as long to start.
func dial(server state.Server) (conn, error) {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	err = syscall.Connect(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: server.Port})
	if err == nil {
		// Deadlines work only on a descriptor that does not block.
		err = syscall.SetNonblock(fd, true)
	}
	if err != nil {
		_ = syscall.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), server.Address()), nil
}

package control

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime returns when a file's mode, owner or content last changed.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix()) //nolint:forcetypeassert // os.Lstat gives no other.
}

package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do here: a file takes its access rules from its folder.
func keepOwner(*os.File, fs.FileInfo) {}

package replica

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func cloneFile(from, to string, mode fs.FileMode) error {
	if unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil {
		return nil
	}
	return copyFile(from, to, mode, copyBytes)
}

package replica

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func cloneFile(from, to string, mode fs.FileMode) error {
	return copyFile(from, to, mode, func(target, source *os.File) error {
		if unix.IoctlFileClone(int(target.Fd()), int(source.Fd())) == nil {
			return nil
		}
		return copyBytes(target, source)
	})
}

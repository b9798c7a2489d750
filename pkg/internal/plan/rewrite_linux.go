package plan

import (
	"errors"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// openForWriting asks for a read lease, which the kernel denies while a file has a writer.
func openForWriting(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	// Network file systems deny a lease for reasons of their own.
	var disk unix.Statfs_t
	if unix.Fstatfs(fd, &disk) != nil || disk.Type == unix.NFS_SUPER_MAGIC || uint32(disk.Type) == unix.SMB2_SUPER_MAGIC || uint32(disk.Type) == unix.CIFS_SUPER_MAGIC { //nolint:gosec // magic numbers have 32 bits
		return false
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
	return errors.Is(err, unix.EAGAIN)
}

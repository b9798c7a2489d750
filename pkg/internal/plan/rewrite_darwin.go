package plan

import "golang.org/x/sys/unix"

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// openForWriting has no cheap answer on macOS, where settleTime has to do.
func openForWriting(string) bool { return false }

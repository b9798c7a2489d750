package arbor

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// readBounded reads a file that people write, up to one byte past its limit.
func readBounded(path string, limit int64) ([]byte, error) {
	// Not blocking, or a named pipe in its place would hang every listing.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", filepath.Base(path))
	}
	return io.ReadAll(io.LimitReader(file, limit+1))
}

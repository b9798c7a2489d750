package proc

import (
	"fmt"
	"os"
	"path/filepath"
)

// An output file keeps this much of the start and of the end of what was printed.
const (
	keptHead = 4 << 20
	keptTail = 1 << 20
)

// OutputFile takes any amount of a child's output in bounded disk and memory.
// A failure to store it, such as a full disk, never fails the child.
type OutputFile struct {
	file    *os.File
	written int64
	recent  []byte
}

// CreateOutput starts an output file at path, replacing what was there.
func CreateOutput(path string) (*OutputFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	return &OutputFile{file: file}, err
}

func (o *OutputFile) Write(p []byte) (int, error) {
	if room := keptHead - o.written; room > 0 {
		_, _ = o.file.Write(p[:min(int64(len(p)), room)])
	}
	o.written += int64(len(p))
	o.recent = append(o.recent, p...)
	if len(o.recent) > 2*keptTail {
		o.recent = append(o.recent[:0], o.Tail(keptTail)...)
	}
	return len(p), nil
}

// Tail is the last size bytes printed.
func (o *OutputFile) Tail(size int) []byte { return o.recent[max(0, len(o.recent)-size):] }

// Close adds the end of an output that outgrew the file.
func (o *OutputFile) Close() error {
	if unsaved := o.written - keptHead; unsaved > 0 {
		if unsaved > keptTail {
			_, _ = fmt.Fprintf(o.file, "\n[%d bytes left out]\n", unsaved-keptTail)
		}
		_, _ = o.file.Write(o.Tail(int(min(unsaved, keptTail))))
	}
	return o.file.Close()
}

package store

import (
	"os"
	"syscall"
)

// Bell wakes one waiting process. A watch on the queue would wake every waiter
// at every change, and a user has only so many watches. A bell is a named pipe
// and may not work everywhere, so a waiter also looks for itself now and then.
type Bell struct {
	// Rung receives when someone has rung since it last received.
	Rung <-chan struct{}

	pipe *os.File
}

// HangBell makes the bell that Ring(id) rings.
func (s *Store) HangBell(id string) *Bell {
	rung := make(chan struct{}, 1)
	bell := &Bell{Rung: rung}
	path := s.Path("bells", id)
	if os.MkdirAll(s.Path("bells"), 0o777) != nil || syscall.Mkfifo(path, 0o666) != nil {
		return bell
	}
	// Open for writing too, so that reading never meets the end of the pipe.
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return bell
	}
	bell.pipe = pipe
	go func() {
		for rings := make([]byte, 256); ; {
			if _, err := pipe.Read(rings); err != nil {
				return
			}
			select {
			case rung <- struct{}{}:
			default:
			}
		}
	}()
	return bell
}

// Close takes the bell down.
func (b *Bell) Close() {
	if b.pipe != nil {
		_, _ = b.pipe.Write([]byte{0}) // on macOS closing does not end a read
		_ = os.Remove(b.pipe.Name())
		_ = b.pipe.Close()
	}
}

// Ring wakes the process behind a bell, if there is one. It never blocks.
func (s *Store) Ring(id string) {
	fd, err := syscall.Open(s.Path("bells", id), syscall.O_RDWR|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		_, _ = syscall.Write(fd, []byte{0})
		_ = syscall.Close(fd)
	}
}

// DropBell takes down the bell of a process that is gone.
func (s *Store) DropBell(id string) { _ = os.Remove(s.Path("bells", id)) }

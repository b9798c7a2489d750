package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// stampSize is the room for a holder's description in a lock file.
const stampSize = 400

// writePatience bounds the wait for a git write whose parent died.
const writePatience = 5 * time.Minute

// Holder is who has, or last had, a lock. The pid is for people to read: it
// means nothing across sandboxes, so nothing is decided by it.
type Holder struct {
	PID         int       `json:"pid"`
	Hostname    string    `json:"hostname"`
	HeartbeatAt time.Time `json:"heartbeatAt,omitzero"`
	Action      string    `json:"action,omitempty"`

	Token string `json:"-"` // empty when there is no holder to speak of
	Alive bool   `json:"-"` // the kernel says that the lock is held
	Stale bool   `json:"-"` // the heartbeat is older than the store's Staleness

	file fs.FileInfo
}

// Running reports whether the holder is alive and not stopped.
func (h Holder) Running() bool { return h.Alive && !h.Stale }

// Probe looks at a lock without taking it.
func (s *Store) Probe(name string) Holder {
	file, err := os.Open(s.lockPath(name))
	if err != nil {
		return Holder{}
	}
	defer file.Close()
	alive := !tryFlock(file, syscall.LOCK_SH)
	if !alive {
		_ = flock(file, syscall.LOCK_UN)
		if !isAt(file, file.Name()) {
			return Holder{} // its holder finished just now, and did not die
		}
	}
	holder := s.describe(file)
	holder.Alive = alive
	return holder
}

// Writing reports whether a write made under the lock is still running and
// worth waiting for, now that its holder is dead.
func (s *Store) Writing(name string, dead Holder) bool {
	return time.Since(dead.HeartbeatAt) < writePatience && writing(s.lockPath(name))
}

func (s *Store) describe(file *os.File) Holder {
	var holder Holder
	content := make([]byte, 2*stampSize)
	size, _ := file.ReadAt(content, 0)
	if token, description, ok := bytes.Cut(content[:size], []byte("\n")); ok {
		_ = json.Unmarshal(description, &holder) // an unreadable description still leaves the token
		holder.Token = string(token)
	}
	if info, err := file.Stat(); err == nil {
		holder.file = info
		holder.HeartbeatAt = info.ModTime().UTC().Truncate(time.Millisecond)
		holder.Stale = time.Since(info.ModTime()) > s.Staleness
	}
	return holder
}

func writing(lockPath string) bool {
	witness, err := os.Open(witnessPath(lockPath))
	if err != nil {
		return false
	}
	defer witness.Close()
	if !tryFlock(witness, syscall.LOCK_EX) {
		return true
	}
	_ = flock(witness, syscall.LOCK_UN)
	return false
}

// awaitWrites waits for a git write that the lock's last holder left running.
func (s *Store) awaitWrites(ctx context.Context, l *Lock) error {
	for began := time.Now(); writing(l.path); {
		switch waited := time.Since(began); {
		case l.PassedOver != nil && waited > max(s.Staleness, 2*time.Second):
			// The stopped holder has the witness itself, and its write is fenced out.
			return os.Remove(witnessPath(l.path))
		case waited > writePatience:
			return fmt.Errorf("a git process that an earlier command started has run for over %v: end it, or let it finish", writePatience)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

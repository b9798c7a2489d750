package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"syscall"
	"time"

	"git-arbor/pkg/internal/proc"
)

// ErrLost means that a lock was taken from its holder.
var ErrLost = errors.New("the lock was taken over")

// Lock is a kernel lock on a file under locks/, so a dead holder frees it at
// once. The file holds the holder's token and description, and its
// modification time is the heartbeat. A stopped holder cannot be made to let
// go, so it is passed over by unlinking the file: the next holder locks a new
// one, and the old one finds that the name no longer leads to its own.
type Lock struct {
	// Token tells this holding of the lock from every other.
	Token string
	// PassedOver is the stopped or forced-out holder that this one replaced, if any.
	PassedOver *Holder

	path     string
	file     *os.File
	lost     chan struct{}
	released chan struct{}
	once     sync.Once
}

func (s *Store) lockPath(name string) string { return s.Path("locks", url.PathEscape(name)+".lock") }

func witnessPath(lockPath string) string { return lockPath + ".writing" }

// Lock waits for the named lock. A holder that has stopped is passed over.
func (s *Store) Lock(ctx context.Context, name string) (*Lock, error) {
	var passedOver *Holder
	for {
		file, err := s.openLock(name)
		if err != nil {
			return nil, err
		}
		if !tryFlock(file, syscall.LOCK_EX) {
			stopped, err := s.awaitFlock(ctx, name, file)
			if err != nil {
				return nil, err
			} else if stopped != nil {
				passedOver = stopped
				continue
			}
		}
		if lock, err := s.hold(ctx, file, "", passedOver); !errors.Is(err, ErrLost) {
			return lock, err
		}
	}
}

// awaitFlock blocks in the kernel until file is locked. Otherwise it gives the
// file up, and returns an error or the stopped holder that it passed over.
func (s *Store) awaitFlock(ctx context.Context, name string, file *os.File) (stopped *Holder, err error) {
	locked := make(chan error, 1)
	go func() { locked <- flock(file, syscall.LOCK_EX) }()
	abandon := func() { go func() { <-locked; _ = file.Close() }() }
	ticker := time.NewTicker(s.Grace())
	defer ticker.Stop()
	var last Holder
	for {
		select {
		case err := <-locked:
			if err != nil {
				_ = file.Close()
			}
			return nil, err
		case <-ctx.Done():
			abandon()
			return nil, context.Cause(ctx)
		case <-ticker.C:
		}
		// Stale at two looks: after the machine slept, everyone is stale at one.
		holder := s.describe(file)
		silent := holder.Stale && holder.HeartbeatAt.Equal(last.HeartbeatAt)
		if last = holder; silent || !isAt(file, s.lockPath(name)) {
			abandon()
			return &holder, s.Revoke(ctx, name, holder)
		}
	}
}

// HeldError is TryLock's answer when someone else has the lock.
type HeldError struct{ Holder Holder }

func (e *HeldError) Error() string {
	return fmt.Sprintf("locked by process %d on %s", e.Holder.PID, e.Holder.Hostname)
}

// Claim says what a lock is wanted for, and whether to take it from a live holder.
type Claim struct {
	Action string
	Force  bool
}

// TryLock takes the named lock unless a running process has it (*HeldError).
func (s *Store) TryLock(ctx context.Context, name string, claim Claim) (*Lock, error) {
	var passedOver *Holder
	for began := time.Now(); ; {
		file, err := s.openLock(name)
		if err != nil {
			return nil, err
		}
		if tryFlock(file, syscall.LOCK_EX) {
			if lock, err := s.hold(ctx, file, claim.Action, passedOver); !errors.Is(err, ErrLost) {
				return lock, err
			}
			continue
		}
		onlyProbed := tryFlock(file, syscall.LOCK_SH)
		holder := s.describe(file)
		_ = file.Close()
		switch waited := time.Since(began) > s.Grace(); {
		case claim.Force && !onlyProbed, waited && (holder.Stale || onlyProbed):
			if err := s.Revoke(ctx, name, holder); err != nil {
				return nil, err
			}
			passedOver = &holder
		case onlyProbed || holder.Stale || holder.Token == "" && !waited:
			time.Sleep(2 * time.Millisecond)
		default:
			return nil, &HeldError{Holder: holder}
		}
	}
}

// Revoke takes a lock from holder, unless it has changed hands since.
func (s *Store) Revoke(ctx context.Context, name string, holder Holder) error {
	// Two that revoke at once must not unlink the winner's new file.
	revoking, err := s.Lock(ctx, name+".revoke")
	if err != nil {
		return err
	}
	defer revoking.Release()
	if now := s.Probe(name); now.Token != holder.Token || !os.SameFile(now.file, holder.file) {
		return nil
	}
	if err := os.Remove(s.lockPath(name)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Store) openLock(name string) (*os.File, error) {
	file, err := os.OpenFile(s.lockPath(name), os.O_CREATE|os.O_RDWR, 0o666)
	if errors.Is(err, os.ErrNotExist) {
		if err := os.MkdirAll(s.Path("locks"), 0o777); err != nil {
			return nil, err
		}
		return s.openLock(name)
	}
	return file, err
}

// hold makes a Lock of a file that the kernel has locked for us.
func (s *Store) hold(ctx context.Context, file *os.File, action string, passedOver *Holder) (*Lock, error) {
	l := &Lock{
		Token: rand.Text(), PassedOver: passedOver, path: file.Name(), file: file,
		lost: make(chan struct{}), released: make(chan struct{}),
	}
	hostname, _ := os.Hostname()
	description, _ := json.Marshal(Holder{PID: os.Getpid(), Hostname: hostname, Action: action})
	// Padded over what a dead holder left, since truncating first costs a flush.
	_, err := file.WriteAt(fmt.Appendf(nil, "%s\n%-*s\n", l.Token, stampSize, description), 0)
	if err = errors.Join(err, l.Check()); err != nil {
		_ = file.Close()
		return nil, err
	}
	go l.beat(s.heartbeat())
	if err := s.awaitWrites(ctx, l); err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

func (s *Store) heartbeat() time.Duration {
	return min(max(s.Staleness/5, time.Millisecond), 500*time.Millisecond)
}

// Grace is how long a holder that looks stale gets to show that it is running.
func (s *Store) Grace() time.Duration { return 2 * s.heartbeat() }

func (l *Lock) beat(every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-l.released:
			return
		case <-ticker.C:
		}
		if l.Check() != nil {
			close(l.lost)
			return
		}
		_, _ = l.file.WriteAt([]byte(l.Token[:1]), 0) // the same byte again: only the time changes
	}
}

// Check returns ErrLost once the lock has been taken over.
func (l *Lock) Check() error {
	if !isAt(l.file, l.path) {
		return ErrLost
	}
	return nil
}

// Lost is closed soon after the lock is taken over.
func (l *Lock) Lost() <-chan struct{} { return l.lost }

// Fence ties the writes made under the returned context to this lock.
func (l *Lock) Fence(ctx context.Context) context.Context {
	return proc.WithFence(ctx, proc.Fence{LockPath: l.path, Token: l.Token, WitnessPath: witnessPath(l.path)})
}

// Release lets the lock go. Calling it again does nothing.
func (l *Lock) Release() { l.release(false) }

// Discard is Release for a lock that nobody queues for: it leaves no file
// behind, so a file without a holder is the mark of one that died.
func (l *Lock) Discard() { l.release(true) }

func (l *Lock) release(unlink bool) {
	l.once.Do(func() {
		close(l.released)
		if unlink && l.Check() == nil {
			if !writing(l.path) {
				_ = os.Remove(witnessPath(l.path))
			}
			_ = os.Remove(l.path)
		}
		// A child between fork and exec shares the descriptor, so closing is not enough.
		_ = flock(l.file, syscall.LOCK_UN)
		_ = l.file.Close()
	})
}

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

func tryFlock(file *os.File, how int) bool { return flock(file, how|syscall.LOCK_NB) == nil }

// isAt reports whether path still leads to the open file.
func isAt(file *os.File, path string) bool {
	open, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(open, named)
}

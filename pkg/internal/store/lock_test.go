package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"git-arbor/pkg/internal/proc"
	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/testrepo"
)

// Run with HOLD_LOCK_IN set, the test binary is another process that holds a
// lock, and runs a fenced write under it if WRITE says which.
func TestMain(m *testing.M) {
	dir := os.Getenv("HOLD_LOCK_IN")
	if dir == "" {
		os.Exit(m.Run())
	}
	s, _ := store.Open(dir)
	s.Staleness = 200 * time.Millisecond
	lock, err := s.Lock(context.Background(), "it")
	fmt.Println("held", err)
	if script := os.Getenv("WRITE"); script != "" {
		_, _ = proc.Finish(lock.Fence(context.Background()), proc.Command{Args: []string{"sh", "-c", script}, Dir: dir})
	}
	<-lock.Lost()
	fmt.Println("lost")
}

func open(t *testing.T) (*store.Store, string) {
	dir := t.TempDir()
	s, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s, dir
}

func holder(t *testing.T, dir, write string) *testrepo.Process {
	p := testrepo.Start(t, dir, append(os.Environ(), "HOLD_LOCK_IN="+dir, "WRITE="+write), os.Args[0])
	testrepo.Await(t, "the lock to be held", func() bool { return strings.Contains(p.Stdout(), "held <nil>") })
	return p
}

func TestLockExcludes(t *testing.T) {
	s, _ := open(t)
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			lock, err := s.Lock(t.Context(), "it")
			if err != nil {
				t.Error(err)
				return
			}
			var n int
			_ = s.Read("count.json", &n)
			_ = s.Write("count.json", n+1)
			[]func(){lock.Release, lock.Discard}[i%2]()
		})
	}
	group.Wait()
	var n int
	if err := s.Read("count.json", &n); n != 40 {
		t.Errorf("counted %d of 40: %v", n, err)
	}
}

func TestProbesDoNotTurnATakerAway(t *testing.T) {
	s, _ := open(t)
	ctx, stop := context.WithCancel(t.Context())
	var probes sync.WaitGroup
	probes.Go(func() {
		for ctx.Err() == nil {
			s.Probe("it")
		}
	})
	defer probes.Wait()
	defer stop()
	for range 300 {
		lock, err := s.TryLock(ctx, "it", store.Claim{})
		if err != nil {
			t.Fatal(err)
		}
		lock.Release()
	}
}

func TestDeadHolderFreesItsLockButItsWriteIsWaitedFor(t *testing.T) {
	s, dir := open(t)
	p := holder(t, dir, "touch began; until [ -e go ]; do sleep 0.01; done; echo still printing; touch ended")
	var held *store.HeldError
	if _, err := s.TryLock(t.Context(), "it", store.Claim{}); !errors.As(err, &held) {
		t.Fatalf("took a held lock: %v", err)
	}
	testrepo.Await(t, "the write to begin", func() bool { return testrepo.Exists(filepath.Join(dir, "began")) })
	p.SignalGroup(syscall.SIGKILL)
	p.Wait()
	dead := s.Probe("it")
	if dead.Alive || !s.Writing("it", dead) {
		t.Fatalf("after the kill: %+v", dead)
	}
	go func() {
		testrepo.Eventually(func() bool { return s.Probe("it").Token != dead.Token })
		_ = os.WriteFile(filepath.Join(dir, "go"), nil, 0o666)
	}()
	lock, err := s.TryLock(t.Context(), "it", store.Claim{})
	if err != nil || !testrepo.Exists(filepath.Join(dir, "ended")) {
		t.Fatalf("did not wait for the write: %v", err)
	}
	lock.Release()
}

func TestStoppedHolderIsPassedOverAndFindsOut(t *testing.T) {
	s, dir := open(t)
	s.Staleness = 200 * time.Millisecond
	p := holder(t, dir, "")
	p.Signal(syscall.SIGSTOP)
	lock, err := s.Lock(t.Context(), "it")
	if err != nil || lock.PassedOver == nil {
		t.Fatalf("got %+v, %v", lock, err)
	}
	defer lock.Release()
	p.Signal(syscall.SIGCONT)
	if result := p.Wait(); !strings.Contains(result.Stdout, "lost") || lock.Check() != nil {
		t.Errorf("the old holder said %q; the new one's lock: %v", result.Stdout, lock.Check())
	}
}

func TestNoWriteStartsUnderALostLock(t *testing.T) {
	s, dir := open(t)
	old, _ := s.TryLock(t.Context(), "it", store.Claim{})
	defer old.Discard()
	taker, err := s.TryLock(t.Context(), "it", store.Claim{Force: true})
	if err != nil {
		t.Fatal(err)
	}
	defer taker.Discard()
	_, err = proc.Finish(old.Fence(t.Context()), proc.Command{Args: []string{"touch", "late"}, Dir: dir})
	if !errors.Is(err, proc.ErrFenced) || testrepo.Exists(filepath.Join(dir, "late")) {
		t.Errorf("the write ran: %v", err)
	}
}

package arbor

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"git-arbor/pkg/internal/store"
)

// LeaseState says whether a command is driving a task.
type LeaseState string

// A stale lease is that of a command that died or has stopped.
const (
	LeaseIsHeld  LeaseState = "held"
	LeaseIsStale LeaseState = "stale"
	LeaseIsNone  LeaseState = "none"
)

type leaseKey struct{ task string }

func leaseName(task string) string { return "lease/" + task }

const runnerAction = "run"

// Hold takes a task's lease until release is called. Verbs called with the
// returned context work under it; the context ends if the lease is lost.
func (r *Repo) Hold(ctx context.Context, task string) (held context.Context, release func(), err error) {
	if err := checkName(task); err != nil {
		return nil, nil, err
	}
	return r.lease(ctx, task, store.Claim{Action: runnerAction})
}

// lease takes a task's lease, unless ctx already has it. Git writes under the
// returned context do not start once the lease has gone to someone else.
func (r *Repo) lease(ctx context.Context, task string, claim store.Claim) (context.Context, func(), error) {
	if heldLease(ctx, task) != nil {
		return ctx, func() {}, nil
	}
	if rec, err := r.readRecord(task); err == nil && !claim.Force && r.arborHolds(rec) {
		return nil, nil, leaseHeld(task, *rec.Lease)
	}
	lock, err := r.store.TryLock(ctx, leaseName(task), claim)
	if held := (*store.HeldError)(nil); errors.As(err, &held) {
		return nil, nil, leaseHeld(task, held.Holder)
	} else if err != nil {
		return nil, nil, err
	}
	if old := lock.PassedOver; old != nil {
		warn(ctx, "took the lease on %s from process %d on %s, last heard from %s ago",
			task, old.PID, old.Hostname, time.Since(old.HeartbeatAt).Round(time.Second))
	}
	held, cancel := context.WithCancelCause(context.WithValue(lock.Fence(ctx), leaseKey{task}, lock))
	go func() {
		select {
		case <-lock.Lost():
			cancel(r.leaseLost(task))
		case <-held.Done():
		}
	}()
	return held, func() { cancel(nil); lock.Discard() }, nil
}

func heldLease(ctx context.Context, task string) *store.Lock {
	lock, _ := ctx.Value(leaseKey{task}).(*store.Lock)
	return lock
}

// releaseLease lets a lease go before its verb ends, unless the caller lent it.
func releaseLease(outer, held context.Context, task string) {
	if heldLease(outer, task) == nil {
		heldLease(held, task).Discard()
	}
}

// leaseIntact fails if ctx had the task's lease and has lost it.
func leaseIntact(ctx context.Context, task string) error {
	if lock := heldLease(ctx, task); lock != nil {
		return lock.Check()
	}
	return nil
}

func leaseHeld(task string, holder store.Holder) *Refusal {
	if holder.Action == runnerAction { // the caller may be its agent, which would wait for itself
		return Refuse(LeaseHeld, "git arbor run (process %d on %s) is working on %s", holder.PID, holder.Hostname, task).
			Say("Nothing was changed. If you are its agent, use the tools that it gave you: sync, ask_orchestrator, and handoff to finish.").
			For(task).With("lease", holder).Next("git arbor thread "+task, "git arbor reply "+task+" <text>")
	}
	doing := "driving"
	if holder.Action != "" {
		doing = "running " + holder.Action + " on"
	}
	return Refuse(LeaseHeld, "process %d on %s is %s %s", holder.PID, holder.Hostname, doing, task).
		Say("Nothing was changed. The lease ends when that command does.").
		For(task).With("lease", holder).Next("git arbor wait " + task)
}

func (r *Repo) leaseLost(task string) *Refusal {
	refusal := Refuse(LeaseLost, "the lease on %s was taken over while this command was stopped, or by force", task).
		Say("This command went no further. Stop: the task may be someone else's now.").
		For(task).With("lease", nil).Next("git arbor show " + task)
	if holder := r.store.Probe(leaseName(task)); holder.Alive {
		refusal.With("lease", holder)
	}
	return refusal
}

// leaseState looks at a task's lease without disturbing it.
func (r *Repo) leaseState(rec *record) (LeaseState, store.Holder) {
	switch holder := r.store.Probe(leaseName(rec.Task)); {
	case holder.Running():
		return LeaseIsHeld, holder
	case r.arborHolds(rec):
		return LeaseIsHeld, *rec.Lease
	case holder.Token != "" || rec.Lease != nil:
		return LeaseIsStale, holder
	}
	return LeaseIsNone, store.Holder{}
}

// arborHolds applies arbor's own rule to a lease that arbor wrote in a record.
func (r *Repo) arborHolds(rec *record) bool {
	if rec.Lease == nil || time.Since(rec.Lease.HeartbeatAt) > r.config.LeaseStaleness {
		return false
	}
	hostname, _ := os.Hostname()
	return rec.Lease.Hostname != hostname || rec.Lease.PID > 0 && !errors.Is(syscall.Kill(rec.Lease.PID, 0), syscall.ESRCH)
}

// locked runs work under a lock that others queue for, with its git writes fenced by it.
func (r *Repo) locked(ctx context.Context, name string, work func(context.Context) error) error {
	lock, err := r.store.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer lock.Discard()
	if old := lock.PassedOver; old != nil && old.Stale {
		warn(ctx, "passed over process %d on %s, which stopped while it held the %s lock", old.PID, old.Hostname, name)
	}
	return work(lock.Fence(ctx))
}

// registerLock serialises changes to git's register of worktrees.
const registerLock = "worktrees"

// branchLock is held to land on a branch, and to rewrite or delete one that others may land on.
func branchLock(branch string) string { return "branch/" + branch }

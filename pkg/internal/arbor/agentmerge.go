package arbor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	agentMergeBase = "dev"
	// agentMergeStable is never updated, whatever trunk is.
	agentMergeStable = "main"
)

// SubmitAsAgentMerge is Submit under agent-merge's contract: the base is dev,
// which nobody has checked out, and the gate is that tool's.
func (r *Repo) SubmitAsAgentMerge(ctx context.Context) (Merged, error) {
	local := *r
	local.config.Remote, local.config.PostMerge = "", nil
	return local.submit(ctx, agentMergeBase, func(ctx context.Context, task driven) (*landing, error) {
		l := local.newLanding(task, "agent-merge submit", nil)
		if task.Branch == agentMergeStable {
			return l, mustNotRewrite(task.Branch)
		}
		l.strict = true
		l.gate = gate{preMerge: append([]string{`git diff --check "$ARBOR_BASE" HEAD`}, r.git.ConfigValues("agent-merge.verify")...)}
		if done, err := l.landedBefore(ctx); done || err != nil {
			return l, err
		}
		if err := cmp.Or(l.preflight(ctx), l.checkDestination(ctx)); err != nil {
			return l, err
		}
		return l, local.withAgentMergeLock(ctx, func() error {
			l.verified = false
			if err := l.verify(ctx); err != nil {
				return err
			}
			return l.land(ctx)
		})
	})
}

// withAgentMergeLock takes turns with the real agent-merge, by its lock file.
// Our own lock comes first, since only a stopped holder of that can be passed over.
func (r *Repo) withAgentMergeLock(ctx context.Context, work func() error) error {
	step(ctx, "waiting for the repository's lock")
	ours, err := r.store.Lock(ctx, "agent-merge")
	if err != nil {
		return err
	}
	defer ours.Discard()
	theirs := flock.New(filepath.Join(r.git.CommonDir, "agent-merge.lock"))
	defer theirs.Close()
	if ours.PassedOver != nil && ours.PassedOver.Stale {
		warn(ctx, "passed over process %d, which stopped while it held the lock", ours.PassedOver.PID)
		_ = os.Remove(theirs.Path())
	}
	if _, err := theirs.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	return work()
}

// AgentMergeStatus is the exit status that agent-merge has for a refusal.
func AgentMergeStatus(refusal *Refusal) int {
	switch changed := refusal.Fields["changed"]; {
	case refusal.Reason == Conflict && refusal.Fields["operation"] == nil:
		return 10
	case refusal.Reason == TestsFailed, changed == "gate":
		return 11
	case changed == "waiting":
		return 12
	case refusal.Fields["moved"] == true:
		return 13
	}
	return 1
}

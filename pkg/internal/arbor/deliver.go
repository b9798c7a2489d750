package arbor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
)

// delivery is the last commit that is known to be in a task's pull request. Once
// that is merged the task may be removed, so it is noted last.
type delivery struct {
	Remote string    `json:"remote"`
	Commit string    `json:"commit"`
	At     time.Time `json:"at"`
}

// DeliverRequest asks to hand a task over as a pull request.
type DeliverRequest struct {
	Task string // "" is this task
}

// Delivery is a task whose branch is on the remote.
type Delivery struct {
	Task   string `json:"task"`
	Status Status `json:"status"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	Remote string `json:"remote"`
	Commit string `json:"commit"`
	Output string `json:"output"` // what the deliver hook printed, such as an address
}

// Deliver is Merge for a trunk that only takes pull requests: it rebases and
// gates the task, pushes its branch, and runs the deliver hook.
func (r *Repo) Deliver(ctx context.Context, req DeliverRequest) (Delivery, error) {
	var result Delivery
	// The pull request is against the remote's trunk, so that is what to gate on.
	remote := *r
	remote.config.Remote = cmp.Or(r.config.Remote, defaultRemote)
	err := remote.drive(ctx, "deliver", req.Task, func(ctx context.Context, task driven) error {
		l := remote.newLanding(task, "git arbor deliver "+task.Task, nil)
		l.delivering = true
		if err := l.knownRemote(l.config.Remote); err != nil {
			return err
		} else if err := l.fetch(ctx); err != nil {
			return err
		} else if err := l.leaveMergedDelivery(ctx); err != nil {
			return err
		} else if err := l.qualify(ctx); err != nil {
			return err
		}
		repeated, err := l.pushBranch(ctx)
		if err != nil {
			return err
		}
		result = Delivery{Task: task.Task, Status: Delivered, Branch: task.Branch, Base: task.Base, Remote: l.config.Remote, Commit: l.at}
		result.Output, err = l.handOver(ctx, repeated)
		return err
	})
	return result, err
}

// leaveMergedDelivery has a task whose pull request was merged go on with only its newer commits.
func (l *landing) leaveMergedDelivery(ctx context.Context) error {
	task := l.task
	if task.Delivery == nil {
		return nil
	} else if state, _ := l.deliveryState(ctx, task.record); state != DeliveryMerged { // a failure is for wait to report
		return nil
	}
	if head, err := l.git.Tip(ctx, task.Branch); err != nil {
		return err
	} else if head == task.Delivery.Commit {
		return Refuse(Usage, "the pull request of %s is merged, and it has no newer commits", task.Task).Next("git arbor cleanup " + task.Task)
	}
	warn(ctx, "the pull request of %s is merged, so its newer commits need another", task.Task)
	return l.outliveDelivery(ctx, task.record)
}

// qualify is a landing as far as the gate, with the rebase to stay.
func (l *landing) qualify(ctx context.Context) error {
	task := l.task
	err := l.preflight(ctx)
	if err == nil {
		err = l.catchUp(ctx)
	}
	if err == nil && l.built.commits == 0 {
		return Refuse(Usage, "%s has no commits that %s lacks, so there is nothing to deliver", task.Task, task.Base)
	} else if err == nil {
		err = l.requirePushedBase(ctx)
	}
	if err == nil {
		err = l.trial(ctx)
	}
	if atFault := (fault{}); errors.As(err, &atFault) {
		return errors.Join(atFault.Say("Nothing was pushed."), l.spendAttempt(ctx, task.record, atFault.Refusal))
	} else if err != nil {
		return err
	}
	return l.stillUnblocked(ctx)
}

// requirePushedBase refuses a push that would publish a local base's commits as the task's.
func (l *landing) requirePushedBase(ctx context.Context) error {
	base, remote := l.task.Base, l.config.Remote
	if l.isRemote(base) {
		return nil
	}
	there, err := l.fetchBranch(ctx, remote, base)
	if held, _ := l.git.IsAncestor(ctx, l.onto, there); held || err != nil {
		return err
	}
	first := "git push " + remote + " " + base
	if parent := l.owner(base); parent != nil {
		first = "git arbor deliver " + parent.Task
	}
	return remoteFailed(base, remote, "%s is built on %s at %s, which is not on %s", l.task.Task, base, git.Short(l.onto), remote).
		Say("Nothing was pushed, and no attempt was spent. Its pull request needs that branch there first.").Next(first, l.again)
}

// pushBranch puts the gated commit on the remote. After a rebase it replaces
// what the task's branch once held, but never a commit that someone else added.
// repeated is whether the branch has been there before.
func (l *landing) pushBranch(ctx context.Context) (repeated bool, err error) {
	task, remote := l.task, l.config.Remote
	there, err := l.fetchBranch(ctx, remote, task.Branch)
	if err != nil {
		return false, err
	} else if there != "" && !l.hasHeld(ctx, there) {
		return false, remoteFailed(task.Base, remote, "%s on %s has commits that are not this task's", task.Branch, remote).
			Say("Nothing was pushed. Take them, or delete that branch if it is left from an earlier task of this name.").
			Next("git pull --rebase "+remote+" "+task.Branch, l.again)
	}
	repeated = there != "" || len(task.Pushed) > 0
	if err := l.amend(ctx, task.record, func(rec *record) { rec.Pushed = []string{cmp.Or(there, l.at), l.at} }); err != nil {
		return false, err
	}
	step(ctx, "pushing %s to %s", task.Branch, remote)
	limited, cancel := withRemotePatience(ctx)
	defer cancel()
	if err := l.git.Push(limited, task.tree, remote, l.at, task.Branch, there); err != nil && ctx.Err() == nil {
		if there, _ = l.fetchBranch(ctx, remote, task.Branch); there != l.at { // else only its answer was lost
			return false, l.pushFailed(task.Branch, err).Say("The task is rebased and has passed its gate.").Next(l.again)
		}
	}
	return repeated, context.Cause(ctx)
}

// handOver runs the deliver hook and notes the delivery. It gives what the hook printed.
func (l *landing) handOver(ctx context.Context, repeated bool) (string, error) {
	offered := *l.task.record
	offered.Delivery = &delivery{Remote: l.config.Remote, Commit: l.at, At: now()}
	unfinished := func(refusal *Refusal) error {
		return refusal.With("worktree", offered.Worktree).
			Say("%s is pushed to %s, but does not count as delivered.", git.Short(l.at), l.config.Remote).Next(l.again)
	}
	output := l.outputFile(offered.Task, "deliver")
	failure, err := l.runHook(ctx, hook{name: "deliver", commands: l.config.Deliver, dir: offered.Worktree, env: l.deliveryEnv(&offered), output: output})
	if failure != nil {
		return "", unfinished(failure.refusal(HookFailed, "the deliver hook failed"))
	} else if err != nil {
		return "", err
	} else if repeated && l.mergedWithout(ctx, &offered) {
		return "", unfinished(Refuse(HookFailed, "the pull request of %s was merged without these commits, and the deliver hook opened no other", offered.Branch).
			With("exitCode", 0).Say("Open one, or have the hook do so whenever none is open."))
	}
	printed, _ := os.ReadFile(output)
	return strings.Join(lastLines(printed), "\n"), l.amend(ctx, l.task.record, func(rec *record) {
		rec.Status, rec.Delivery, rec.MergeAttempts = Delivered, offered.Delivery, 0
	})
}

// mergedWithout reports whether the forge speaks of an earlier pull request of the branch.
func (l *landing) mergedWithout(ctx context.Context, offered *record) bool {
	if state, _ := l.deliveryState(ctx, offered); state != DeliveryMerged {
		return false
	}
	_, _ = l.fetchBranch(ctx, offered.Delivery.Remote, offered.Base)
	holder, _ := l.mergedAs(ctx, offered, offered.Delivery.Commit)
	return holder == ""
}

// hasHeld reports whether a commit is, or once was, part of the task's branch.
func (l *landing) hasHeld(ctx context.Context, commit string) bool {
	if last := l.task.Delivery; last != nil && commit == last.Commit || slices.Contains(l.task.Pushed, commit) {
		return true
	}
	for _, tip := range []string{l.at, l.work.Head, l.task.Brought} {
		if held, _ := l.git.IsAncestor(ctx, commit, tip); held {
			return true
		}
	}
	reflog, _ := l.git.Reflog(ctx, git.BranchRef(l.task.Branch))
	return slices.ContainsFunc(reflog, func(entry git.ReflogEntry) bool { return entry.Commit == commit })
}

func (r *Repo) deliveryEnv(rec *record) []string {
	return append(r.hookEnv(rec), "ARBOR_BRANCH="+rec.Branch, "ARBOR_BASE_BRANCH="+rec.Base,
		"ARBOR_REMOTE="+rec.Delivery.Remote, "ARBOR_COMMIT="+rec.Delivery.Commit)
}

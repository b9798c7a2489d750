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

// delivery is the last push of a task's branch for a pull request.
type delivery struct {
	Remote string    `json:"remote"`
	Commit string    `json:"commit"`
	Before string    `json:"before,omitempty"` // while a push is under way, what it replaces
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
	r = &remote
	err := r.drive(ctx, "deliver", req.Task, func(ctx context.Context, task driven) error {
		l := r.newLanding(task, "git arbor deliver "+task.Task, nil)
		if err := r.knownRemote(r.config.Remote); err != nil {
			return err
		} else if err := r.fetchBase(ctx, task.Base); err != nil {
			return err
		} else if err := l.preflight(ctx); err != nil {
			return err
		}
		err := l.catchUp(ctx)
		if err == nil && l.built.commits == 0 {
			return Refuse(Usage, "%s has no commits that %s lacks, so there is nothing to deliver", task.Task, task.Base)
		} else if err == nil {
			err = l.trial(ctx)
		}
		if atFault := (fault{}); errors.As(err, &atFault) {
			return errors.Join(atFault.Say("Nothing was pushed."), r.spendAttempt(ctx, task.record, atFault.Refusal))
		} else if err != nil {
			return err
		}
		if err := l.stillUnblocked(ctx); err != nil {
			return err
		} else if err := l.pushBranch(ctx); err != nil {
			return err
		}
		result = Delivery{Task: task.Task, Status: Delivered, Branch: task.Branch, Base: task.Base, Remote: r.config.Remote, Commit: l.at}
		output := r.outputFile(task.Task, "deliver")
		failure, err := r.runHook(ctx, hook{name: "deliver", commands: r.config.Deliver, dir: task.Worktree, env: r.deliveryEnv(task.record), output: output})
		if failure != nil {
			return failure.refusal(HookFailed, "the deliver hook failed").With("worktree", task.Worktree).
				Say("%s is pushed to %s, but the task is not marked delivered.", task.Branch, r.config.Remote).Next(l.again)
		} else if err != nil {
			return err
		}
		printed, _ := os.ReadFile(output)
		result.Output = strings.Join(lastLines(printed), "\n")
		return r.amend(ctx, task.record, func(rec *record) { rec.Status = Delivered })
	})
	return result, err
}

// pushBranch puts the gated commit on the remote. After a rebase it replaces
// what the task's branch once held, but never a commit that someone else added.
func (l *landing) pushBranch(ctx context.Context) error {
	task, remote := l.task, l.config.Remote
	limited, cancel := context.WithTimeout(ctx, remotePatience)
	defer cancel()
	var replacing string
	if there, _ := l.fetchBranch(ctx, remote, task.Branch); there != "" && l.hasHeld(ctx, there) { // a failure is the push's to report
		replacing = there
	}
	if err := l.amend(ctx, task.record, func(rec *record) {
		rec.Delivery = &delivery{Remote: remote, Commit: l.at, Before: replacing, At: now()}
	}); err != nil {
		return err
	}
	step(ctx, "pushing %s to %s", task.Branch, remote)
	if err := l.git.Push(limited, task.tree, remote, l.at, task.Branch, replacing); err != nil && ctx.Err() == nil {
		return remoteFailed(task.Base, remote, "could not push %s to %s: %v", task.Branch, remote, err).
			Say("The task is rebased and has passed its gate. If someone else has pushed to the branch, take their commits first.").Next(l.again)
	}
	return context.Cause(ctx)
}

// hasHeld reports whether a commit is, or once was, part of the task's branch.
func (l *landing) hasHeld(ctx context.Context, commit string) bool {
	if last := l.task.Delivery; last != nil && (commit == last.Commit || commit == last.Before) {
		return true
	}
	for _, tip := range []string{l.work.Head, l.task.Brought} {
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

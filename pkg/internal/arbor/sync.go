package arbor

import (
	"context"
	"errors"
	"strings"

	"git-arbor/pkg/internal/git"
)

// SyncRequest asks to bring a task up to date with its base.
type SyncRequest struct {
	Task  string // "" is this task
	Check bool   // run the whole gate, not only postRewrite
	Base  string // make this its base first
}

// Synced is a task that is on the tip of its base.
type Synced struct {
	Task    string   `json:"task"`
	Base    string   `json:"base"`
	Onto    string   `json:"onto"`
	Head    string   `json:"head"`
	Commits int      `json:"commits"`
	Rebased bool     `json:"rebased"` // false if it was there already
	Emptied []string `json:"emptied"`
	Checked bool     `json:"checked"` // a gate ran, and passed
}

// Sync rebases a task onto its base, without landing it or spending an attempt.
func (r *Repo) Sync(ctx context.Context, req SyncRequest) (Synced, error) {
	var synced Synced
	err := r.drive(ctx, "sync", req.Task, func(ctx context.Context, task driven) error {
		l := r.newLanding(task, "git arbor sync "+task.Task, nil)
		status, err := r.steadyStatus(ctx, task, l.again)
		if err != nil {
			return err
		} else if len(status.Changed) > 0 {
			return uncommitted(task, status.Changed, l.again)
		}
		if req.Base != "" {
			if err := r.retarget(ctx, task, status.Head, strings.TrimPrefix(req.Base, git.BranchRef(""))); err != nil {
				return err
			}
		}
		if err := l.fetch(ctx); err != nil {
			return err
		}
		if err := l.catchUp(ctx); err != nil {
			return err
		}
		synced = Synced{
			Task: task.Task, Base: task.Base, Onto: l.onto, Head: l.at, Commits: l.built.commits,
			Rebased: l.at != l.work.Head, Emptied: l.built.emptied, Checked: req.Check && l.gate.fingerprint() != "",
		}
		if req.Check {
			l.again += " --check"
			err = l.trial(ctx)
		} else {
			err = l.postRewrite(ctx)
		}
		if refusedAs(err, TestsFailed) {
			return AsRefusal(err).Say("%s stays rebased, at %s, and no attempt was spent.", task.Branch, git.Short(l.at))
		}
		return err
	})
	return synced, err
}

// catchUp rebases the task onto its base's tip, to stay.
func (l *landing) catchUp(ctx context.Context) error {
	task := l.task
	return l.locked(ctx, branchLock(task.Branch), func(ctx context.Context) error { // no child lands meanwhile
		head, err := l.git.Tip(ctx, task.Branch)
		if err != nil {
			return err
		}
		if l.work, l.onto, err = l.workOnBase(ctx, task, head); err != nil {
			return err
		}
		if parent := l.owner(task.Base); parent != nil {
			l.onto = parent.ownTip(l.onto)
		}
		task.entry.Base, task.entry.From = task.Base, l.onto
		if err := l.mayRebase(ctx, task, l.work); err != nil {
			return err
		}
		step(ctx, "rebasing %s onto %s", task.Task, task.Base)
		l.built, err = l.replay(ctx, task, l.work, l.onto)
		ctx = context.WithoutCancel(ctx)
		if err != nil {
			return errors.Join(err, l.recoverFlight(ctx, task))
		} else if conflicts := l.built.conflicts; len(conflicts) > 0 {
			l.tryToFollow(ctx, task, head)
			return errors.Join(fault{conflicted(task, conflicts, l.again)}, l.settle(ctx, task.record, conflicts...))
		}
		l.at, task.entry.Commit = l.built.candidate, l.built.candidate
		if err := l.followSubmodules(ctx, task, head); err != nil {
			return errors.Join(err, l.recoverFlight(ctx, task))
		}
		return l.settle(ctx, task.record)
	})
}

func (l *landing) postRewrite(ctx context.Context) error {
	failure, err := l.runHook(ctx, hook{
		name: "postRewrite", commands: l.gate.postRewrite, dir: l.task.Worktree,
		env: append(l.hookEnv(l.task.record), "ARBOR_BASE="+l.onto), output: l.outputFile(l.task.Task, "postRewrite"),
	})
	if failure != nil {
		l.task.entry.Output = failure.output
		return failure.refusal(TestsFailed, "postRewrite failed")
	}
	return err
}

// retarget gives a task another base. What it had from the old one stays behind.
func (r *Repo) retarget(ctx context.Context, task driven, head, base string) error {
	if err := r.fetchBase(ctx, base); err != nil {
		return err
	} else if _, err := r.baseTip(ctx, base); err != nil {
		return err
	}
	parent := r.owner(base)
	if base == task.Branch || r.isStackedOn(parent, task.record) {
		return Refuse(Usage, "%s cannot land on %s, which is the task itself or is stacked on it", task.Task, base)
	}
	var old work
	if tip, doubt := r.landingBase(ctx, task.record); doubt == nil {
		var err error
		if old, err = r.ownWork(ctx, task.record, head, tip); err != nil {
			return err
		}
	}
	return r.amend(ctx, task.record, func(rec *record) {
		rec.builtOn(append(old.Forks, old.Fork)...)
		if rec.Base, rec.Parent, rec.BaseLost = base, "", false; parent != nil {
			rec.Parent = parent.ID
		}
	})
}

package arbor

import (
	"context"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// driven is a task under its lease, with a working worktree.
type driven struct {
	*record

	tree  *git.Tree
	entry *LogEntry
}

// leased runs a verb under a task's lease, and logs how it ended.
func (r *Repo) leased(ctx context.Context, name string, claim store.Claim, verb func(context.Context, *LogEntry) error) error {
	defer r.announceAfter(ctx, claim.Action, name) // once the lease is free for whoever is told
	return r.logged(ctx, claim.Action, name, func(entry *LogEntry) error {
		held, release, err := r.lease(ctx, name, claim)
		if err != nil {
			return err
		}
		defer release()
		if err = verb(held, entry); err != nil && !entry.Landed && leaseIntact(held, name) != nil {
			return r.leaseLost(name)
		}
		return err
	})
}

// drive is leased for a verb that works in the task's worktree. It first
// finishes an add or a removal that was cut short.
func (r *Repo) drive(ctx context.Context, action, name string, verb func(context.Context, driven) error) error {
	name, err := r.taskName(name)
	if err != nil {
		return err
	}
	return r.leased(ctx, name, store.Claim{Action: action}, func(ctx context.Context, entry *LogEntry) error {
		rec, err := r.task(name)
		if err != nil {
			return err
		}
		task, err := r.resume(ctx, rec)
		if err != nil {
			return err
		}
		task.entry = entry
		return verb(ctx, task)
	})
}

func (r *Repo) resume(ctx context.Context, rec *record) (driven, error) {
	if gone, err := r.resumeRemoval(ctx, rec); err != nil {
		return driven{}, err
	} else if gone != nil {
		return driven{}, r.noSuchTask(rec.Task)
	}
	if rec.Adding {
		warn(ctx, "setting up %s was cut short; finishing it", rec.Task)
		if err := r.setUp(ctx, rec); err != nil {
			return driven{}, err
		}
	}
	tree, err := r.worktree(rec)
	if err == nil && rec.Adopting {
		warn(ctx, "adopting %s was cut short; finishing it", rec.Task)
		err = r.settleIn(ctx, rec, tree)
	}
	return driven{record: rec, tree: tree}, err
}

package arbor

import (
	"context"
	"fmt"

	"git-arbor/pkg/internal/git"
)

// provision readies a checked-out worktree for postCheckout. Each step can be
// repeated, and none replaces what a restore has put back.
func (r *Repo) provision(ctx context.Context, rec *record, tree *git.Tree) error {
	if err := r.supply(ctx, rec, tree); err != nil {
		return AsRefusal(err).With("worktree", rec.Worktree).
			Say("%s is checked out but not ready, and postCheckout has not run. Mend the cause, then carry on.", rec.Task).
			Next("git arbor claim "+rec.Task, "git arbor remove "+rec.Task)
	}
	return nil
}

func (r *Repo) supply(ctx context.Context, rec *record, tree *git.Tree) error {
	if _, err := r.slotOf(ctx, rec.Task); err != nil {
		return err
	}
	if err := r.giveIdentity(ctx, rec, tree); err != nil {
		return fmt.Errorf("cannot give %s its identity: %w", rec.Task, err)
	}
	if err := r.initSubmodules(ctx, tree); err != nil {
		return err
	}
	if err := r.copyFiles(ctx, tree); err != nil {
		return fmt.Errorf("cannot copy ignored files to %s: %w", rec.Task, err)
	}
	return nil
}

// configLock is held to write the repository's git config, which git would rather fail than wait for.
const configLock = "config"

// giveIdentity has commits in a task's worktree carry the task's name, if taskIdentity is set.
func (r *Repo) giveIdentity(ctx context.Context, rec *record, tree *git.Tree) error {
	if !r.config.TaskIdentity {
		return nil
	}
	name, email := Identity(rec.Task)
	return r.locked(ctx, configLock, func(ctx context.Context) error { return r.git.SetIdentity(ctx, tree, name, email) })
}

package arbor

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/git"
)

// abortRebase gives up a rebase of ours. Aborting discards edits, so any that
// git did not make are saved first; after a gap in our watch, any could be.
func (r *Repo) abortRebase(ctx context.Context, task driven, onto string, unwatched bool) error {
	operation := task.tree.Operation()
	if operation.Name != "rebase" {
		return nil
	}
	status, err := task.tree.TrackedStatus(ctx)
	if err != nil {
		return err
	} else if operation.Stillborn() {
		return task.tree.AbortRebase(ctx)
	}
	strays, err := r.straysOfRebase(ctx, task, status.Head, operation.Origin)
	if err != nil {
		return err
	}
	status.Untracked = strays
	edited := len(status.Unstaged)+len(strays) > 0 || unwatched && (len(status.Changed) > 0 || status.Head != onto)
	if edited {
		if err := r.rescue(ctx, task, status); err != nil {
			return err
		}
	}
	for _, path := range strays {
		if err := os.Remove(filepath.Join(task.tree.Path, path)); err != nil {
			return err
		}
	}
	return task.tree.AbortRebase(ctx)
}

// straysOfRebase lists the untracked files where the task's own belong, which stop an
// abort. Git leaves them when it has written a commit's files, but cannot write the index.
func (r *Repo) straysOfRebase(ctx context.Context, task driven, head, origin string) ([]string, error) {
	changes, err := r.git.Changes(ctx, head, origin)
	if err != nil {
		return nil, err
	}
	added := changedPaths(slices.DeleteFunc(changes, func(change git.Change) bool { return change.Kind != 'A' }))
	if len(occupied(task.tree, added)) == 0 {
		return nil, nil
	}
	status, err := task.tree.StatusOf(ctx, added)
	untracked := setOf(status.Untracked)
	return slices.DeleteFunc(added, func(path string) bool { return !untracked[path] }), err
}

// rescue saves a live task's edits where restore finds them.
func (r *Repo) rescue(ctx context.Context, task driven, status git.Status) error {
	stone, err := r.preserve(ctx, task.record, task.tree, status, Rescued)
	if err == nil {
		warn(ctx, "gave up a half-finished rebase of %s; its files are saved: git arbor restore %s --as <name>", task.Task, stone.name())
	}
	return err
}

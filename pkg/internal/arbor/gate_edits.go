package arbor

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/git"
)

// A gate that rewrites a file, as a formatter or a package manager may, does so
// in every worktree that is built on the task that gave it cause. Only that task
// is refused. Its own worktree keeps the change, so the others can drop theirs.

// mayBeAnothersEdit reports whether what a gate left changed is better judged
// once the work under it has landed or left. In a batch, no other gate has run yet.
func (l *landing) mayBeAnothersEdit(ctx context.Context, run *gateRun) bool {
	edited := l.plainEdits(ctx)
	return len(edited) > 0 && (!run.solo || len(l.othersEdits(ctx, edited)) == len(edited))
}

// dropOthersEdits undoes the edits that a task under the last gate has too.
func (l *landing) dropOthersEdits(ctx context.Context) error {
	return l.task.tree.Revert(ctx, l.othersEdits(ctx, l.plainEdits(ctx)))
}

// plainEdits lists the edited files, if nothing was staged or committed besides.
func (l *landing) plainEdits(ctx context.Context) []string {
	if len(l.under) == 0 {
		return nil
	}
	status, err := l.task.tree.TrackedStatus(ctx)
	if err != nil || status.Head != l.at || status.Staged {
		return nil
	}
	return status.Unstaged
}

// othersEdits picks the edits that a task under the last gate has, byte for byte, in its own worktree.
func (l *landing) othersEdits(ctx context.Context, edited []string) (shared []git.Change) {
	edited = slices.Clone(edited)
	for _, name := range l.under {
		rec, err := l.readRecord(name)
		if err != nil || len(edited) == 0 {
			continue
		}
		tree, err := l.git.Tree(rec.Worktree)
		if err != nil {
			continue
		}
		theirs, _ := tree.StatusOf(ctx, edited)
		edited = slices.DeleteFunc(edited, func(path string) bool {
			same := slices.Contains(theirs.Changed, path) && sameFile(filepath.Join(l.task.tree.Path, path), filepath.Join(tree.Path, path))
			if same {
				shared = append(shared, git.Change{Path: path, Kind: 'M'})
			}
			return same
		})
	}
	return shared
}

// sameFile reports whether two paths hold the same bytes, or are both gone.
func sameFile(one, other string) bool {
	a, errA := os.ReadFile(one)
	b, errB := os.ReadFile(other)
	return errA == nil && errB == nil && bytes.Equal(a, b) || !exists(one) && !exists(other)
}

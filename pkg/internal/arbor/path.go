package arbor

import (
	"context"
	"path/filepath"
)

// Path gives a task's worktree, or the main tree if name is "".
func (r *Repo) Path(_ context.Context, name string) (string, error) {
	if name == "" {
		return r.git.Main, nil
	}
	rec, err := r.task(name)
	if err != nil {
		// With its record unreadable, the worktree is what a person wants to look at.
		if usual := filepath.Join(r.root, name); checkName(name) == nil && exists(r.store.Path(recordFile(name))) && exists(usual) {
			return usual, nil
		}
		return "", err
	}
	if _, err := r.worktree(rec); err != nil {
		return "", err
	}
	return rec.Worktree, nil
}

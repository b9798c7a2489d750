package arbor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/git"
)

func changedPaths(changes []git.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// inTheWay lists the edits, untracked files and ignored files that writing
// paths would overwrite. Git guards the first two, but not the last.
func inTheWay(tree *git.Tree, status git.Status, paths []string) (obstacles []string) {
	wanted, unstaged, loose := setOf(paths), setOf(status.Unstaged), map[string]bool{}
	for _, path := range status.Changed {
		if wanted[path] && (exists(filepath.Join(tree.Path, path)) || !unstaged[path]) {
			obstacles = append(obstacles, path)
		}
	}
	for _, path := range slices.Concat(status.Untracked, status.Ignored) {
		loose[path] = true
		for dir := filepath.Dir(filepath.Clean(path)); dir != "."; dir = filepath.Dir(dir) {
			if wanted[dir] { // a file is to take the place of its directory
				obstacles = append(obstacles, path)
			}
		}
	}
	for _, path := range paths {
		for at := path; at != "."; at = filepath.Dir(at) {
			if loose[at] {
				obstacles = append(obstacles, at)
			} else if loose[at+"/"] && exists(filepath.Join(tree.Path, path)) {
				obstacles = append(obstacles, path)
			}
		}
	}
	slices.Sort(obstacles)
	return slices.Compact(obstacles)
}

// occupied lists the paths at which a worktree has something, and the files
// that it has in place of their directories.
func occupied(tree *git.Tree, paths []string) (taken []string) {
	for _, path := range paths {
		for at := path; at != "."; at = filepath.Dir(at) {
			if info, err := os.Lstat(filepath.Join(tree.Path, at)); err == nil {
				if at == path || !info.IsDir() {
					taken = append(taken, at)
				}
				break
			}
		}
	}
	return taken
}

// move is Tree.Move that leaves nothing half written if the disk fills.
func (r *Repo) move(ctx context.Context, tree *git.Tree, from, to string) error {
	err := tree.Move(ctx, from, to, "arbor: move")
	if git.IsTorn(err) {
		r.undoTornCheckout(ctx, tree, from, to)
	}
	return err
}

// undoHalfMove mends a move between two commits that took HEAD along, then
// failed, and could not take HEAD back. One commit's files would pass for edits to the other.
func (r *Repo) undoHalfMove(ctx context.Context, tree *git.Tree, status git.Status, from, to string) (git.Status, error) {
	if status.Head == from {
		from, to = to, from
	}
	if status.Head != to || !tree.IndexHolds(ctx, from) {
		return status, nil
	}
	if err := tree.MoveHead(ctx, to, from, "arbor: move: undone"); err != nil {
		return status, err
	}
	r.undoTornCheckout(ctx, tree, from, to)
	return tree.Status(ctx)
}

// undoTornCheckout mends a worktree in which git failed partway from one commit
// to another, with HEAD still on the first. It only touches a file that holds
// the start of what git was writing, so an edit is never lost.
func (r *Repo) undoTornCheckout(ctx context.Context, tree *git.Tree, from, to string) {
	ctx = context.WithoutCancel(ctx)
	changes, err := r.git.Changes(ctx, from, to)
	if err != nil {
		return
	}
	status, err := tree.StatusOf(ctx, changedPaths(changes))
	if err != nil || status.Head != from {
		return
	}
	differs := setOf(status.Uncommitted())
	torn := slices.DeleteFunc(changes, func(change git.Change) bool {
		return !differs[change.Path] || change.Submodule || !isTorn(ctx, tree, to, change)
	})
	for _, change := range torn {
		_ = os.Remove(filepath.Join(tree.Path, change.Path)) // first, to make room
	}
	if err := tree.Revert(ctx, torn); err != nil && !git.IsLocked(err) {
		warn(ctx, "could not put %s back as it was: %v", tree.Path, err)
	}
}

func isTorn(ctx context.Context, tree *git.Tree, to string, change git.Change) bool {
	path := filepath.Join(tree.Path, change.Path)
	onDisk, err := os.ReadFile(path)
	if link, notLink := os.Readlink(path); notLink == nil {
		onDisk, err = []byte(link), nil
	}
	if err != nil || change.Kind == 'D' {
		return errors.Is(err, fs.ErrNotExist)
	}
	meant, err := tree.AsCheckedOut(ctx, to, change.Path)
	return err == nil && bytes.HasPrefix(meant, onDisk)
}

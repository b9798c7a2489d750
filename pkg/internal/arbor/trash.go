package arbor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/proc"
)

// A tree leaves its place in one rename, and is deleted after the command has
// answered. The trash is in the store, or beside the worktrees when they are on
// another file system.
const trashDir = "trash"

func (r *Repo) trashCans() []string {
	return []string{r.store.Path(trashDir), filepath.Join(r.root, ".trash")}
}

// sweepScript follows no link and enters no other file system. Directories are
// made writable only if needed: a Go module cache, for one, is read-only.
const sweepScript = `find "$@" -xdev -delete 2>/dev/null && exit
find "$@" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \;
find "$@" -xdev -delete`

// dropWorktree takes a worktree out of its place and out of git's register.
func (r *Repo) dropWorktree(ctx context.Context, worktree git.Worktree) error {
	return r.locked(ctx, registerLock, func(ctx context.Context) error {
		return r.trash(ctx, worktree.Path, worktree.GitDir)
	})
}

// trash removes those of paths that exist, in order.
func (r *Repo) trash(ctx context.Context, paths ...string) error {
	var binned []string
	defer func() { r.sweep(ctx, binned) }()
	for _, path := range paths {
		if path == "" || !exists(path) {
			continue
		}
		// After a long stop, the path may hold a successor's work.
		if err := proc.CheckFences(ctx); err != nil {
			return err
		}
		aside, err := r.bin(path)
		if err != nil {
			return err
		}
		binned = append(binned, aside)
	}
	return nil
}

func (r *Repo) bin(path string) (aside string, err error) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(path, info.Mode()|0o700) // moving a directory writes to it
	}
	for _, can := range append(r.trashCans(), filepath.Join(filepath.Dir(path), ".arbor-trash")) {
		aside = filepath.Join(can, newStamp()+"-"+filepath.Base(path))
		if err = os.MkdirAll(can, 0o777); err == nil {
			err = os.Rename(path, aside)
		}
		if !errors.Is(err, syscall.EXDEV) {
			break
		}
	}
	return aside, err
}

// sweep starts deleting paths, and any trash that an earlier sweep left.
func (r *Repo) sweep(ctx context.Context, paths []string) {
	if len(paths) == 0 {
		return
	}
	command := proc.Command{Args: append(sweepCommand(paths), r.oldTrash(10*time.Minute)...), Dir: "/"}
	if err := proc.Detach(command); err != nil {
		warn(ctx, "could not start deleting %s: %v; git arbor doctor --fix will", paths[0], err)
	}
}

func sweepCommand(paths []string) []string {
	return append([]string{"/bin/sh", "-c", sweepScript, "git-arbor"}, paths...)
}

// oldTrash lists what has been in the trash for longer than age.
func (r *Repo) oldTrash(age time.Duration) (paths []string) {
	cutoff := stampAt(time.Now().Add(-age))
	for _, can := range r.trashCans() {
		entries, _ := os.ReadDir(can)
		for _, entry := range entries {
			if entry.Name() < cutoff {
				paths = append(paths, filepath.Join(can, entry.Name()))
			}
		}
	}
	return paths
}

package git

import (
	"context"
	"io/fs"
	"path/filepath"
)

// BranchDirs lists the directories in which a branch that moves leaves a trace.
func (r *Repo) BranchDirs() []string {
	dirs := []string{filepath.Join(r.CommonDir, "reftable")}
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, headsPrefix), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return nil
	})
	return dirs
}

// Files lists the paths that are tracked, or new and not ignored. One may come twice.
func (t *Tree) Files(ctx context.Context) ([]string, error) {
	out, err := t.read(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return fields(out, "\x00"), err
}

// FilesAt lists the paths in a commit.
func (r *Repo) FilesAt(ctx context.Context, commit string) ([]string, error) {
	out, err := r.read(ctx, "ls-tree", "-z", "-r", "--name-only", "--full-tree", commit)
	return fields(out, "\x00"), err
}

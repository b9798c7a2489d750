package arbor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// maxIgnoredFile is the size up to which an ignored file, such as an .env, is
// saved. Larger ones, and ignored directories, are taken for build output.
const maxIgnoredFile = 1 << 20

// preserve saves whatever only a task holds, then writes the tombstone that
// refers to it. tree is nil if the worktree is gone. Nothing is deleted.
func (r *Repo) preserve(ctx context.Context, rec *record, tree *git.Tree, status git.Status, outcome Outcome) (*tombstone, error) {
	stone := &tombstone{Task: rec.Task, Stamp: newStamp(), At: now(), Outcome: outcome, Record: *rec, Todos: r.heldRefs(rec.Task)}
	stone.file = filepath.Join(removedDir, stone.name()+".json")
	var err error
	if stone.Tip, err = r.git.Tip(ctx, rec.Branch); err != nil {
		return nil, err
	}
	if status.Head != stone.Tip || status.Branch != rec.Branch {
		stone.Head = status.Head
	}
	if tree != nil {
		stone.Operation = tree.Operation().Name
		status.Ignored = r.withoutCopies(ctx, tree, status.Ignored)
		if status, err = r.saveSubmodules(ctx, stone, tree, status); err == nil {
			err = r.saveFiles(stone, tree, status)
		}
		if slices.ContainsFunc(status.Ignored, func(path string) bool { return strings.HasSuffix(path, "/") }) {
			r.leaveWorktreesWithin(stone, tree)
		}
		if err == nil && status.Staged && len(status.Unmerged) == 0 {
			stone.Index, err = tree.IndexTree(ctx)
		}
	} else {
		err = r.saveModules(stone, r.modulesDirOf(rec)) // its files are gone, but not its submodules' commits
	}
	if err == nil && (outcome != Landed || len(stone.Files) > 0 || stone.landedAs() != stone.Tip || rec.Delivery != nil) { // else the base holds it all
		err = r.saveCommits(ctx, stone)
	}
	if err == nil { // a late tombstone would hide the one that a successor wrote
		err = leaseIntact(ctx, rec.Task)
	}
	if err == nil {
		err = r.store.Write(stone.file, stone)
	}
	if err != nil {
		return nil, errors.Join(err, r.erase(context.WithoutCancel(ctx), stone))
	}
	return stone, nil
}

func (r *Repo) saveCommits(ctx context.Context, stone *tombstone) error {
	rec := &stone.Record
	if stone.Tip = cmp.Or(stone.Tip, stone.Head); stone.Tip == "" {
		return nil
	}
	baseTip, err := r.tipOf(ctx, rec.Base)
	if err != nil {
		return err
	}
	own, err := r.git.Walk(ctx, []string{stone.Tip, cmp.Or(stone.Head, stone.Tip)}, append([]string{baseTip}, rec.foreign()...))
	if err != nil {
		return err
	}
	if rec.MergedAs == "" {
		stone.Unlanded = len(own)
	}
	parents := []string{stone.Tip, stone.Head}
	if rec.Flight != nil && r.git.HasCommit(ctx, rec.Flight.Head) {
		parents = append(parents, rec.Flight.Head)
	}
	keepsake, err := r.git.Keepsake(ctx, cmp.Or(stone.Index, stone.Tip+"^{tree}"), "Saved from the task "+stone.Task, parents...)
	if err != nil {
		return err
	}
	stone.HasRef = true
	return r.git.UpdateRef(ctx, stone.ref(), "", keepsake, "arbor: save")
}

// saveFiles keeps files as they are, not as git would store them: no filter
// changes them, a repository inside the tree is whole, and an .env stays out of
// git's objects.
func (r *Repo) saveFiles(stone *tombstone, tree *git.Tree, status git.Status) error {
	stone.Left = status.Unreadable
	keep := func(path string, list *[]string) error {
		from, to := filepath.Join(tree.Path, path), filepath.Join(r.savedFiles(stone), path)
		if info, err := os.Lstat(filepath.Join(from, ".git")); err == nil && !info.IsDir() && strings.HasSuffix(path, "/") {
			stone.Left = append(stone.Left, path) // someone's worktree, which git knows by this path
			return nil
		}
		switch err := copyTree(from, to); {
		case errors.Is(err, fs.ErrPermission):
			stone.Left = append(stone.Left, path)
		case err != nil:
			return err
		default:
			*list = append(*list, path)
		}
		return nil
	}
	for _, path := range status.Uncommitted() {
		if !isPlainlyIn(tree.Path, path) {
			stone.Deleted = append(stone.Deleted, path)
		} else if err := keep(path, &stone.Files); err != nil {
			return err
		}
	}
	for _, path := range status.Ignored {
		info, err := os.Lstat(filepath.Join(tree.Path, path))
		if err != nil {
			continue
		} else if info.IsDir() || info.Size() > maxIgnoredFile && path != plan.FileName {
			stone.Dropped = append(stone.Dropped, path)
		} else if err := keep(path, &stone.Ignored); err != nil {
			return err
		}
	}
	return nil
}

// leaveWorktreesWithin spares the worktrees that an ignored directory hides, which are not build output.
func (r *Repo) leaveWorktreesWithin(stone *tombstone, tree *git.Tree) {
	for _, path := range r.worktreesWithin(tree.Path) {
		if inside := strings.TrimPrefix(path, git.RealPath(tree.Path)+"/") + "/"; !slices.Contains(stone.Left, inside) {
			stone.Left = append(stone.Left, inside)
		}
	}
}

// isPlainlyIn reports whether path exists in dir with no symbolic link on the way to it.
func isPlainlyIn(dir, path string) bool {
	for parent := filepath.Dir(filepath.Clean(path)); parent != "."; parent = filepath.Dir(parent) {
		if info, err := os.Lstat(filepath.Join(dir, parent)); err != nil || !info.IsDir() {
			return false
		}
	}
	return exists(filepath.Join(dir, path))
}

// copyTree copies a file, link or directory, replacing what is in the way. It follows no link.
func copyTree(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		if info, err := os.Lstat(target); err == nil && (!info.IsDir() || !entry.IsDir()) {
			if err := os.RemoveAll(target); err != nil {
				return err
			}
		}
		switch {
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case entry.Type()&fs.ModeSymlink != 0:
			link, err := os.Readlink(path)
			return cmp.Or(err, os.Symlink(link, target))
		case entry.Type().IsRegular():
			return linkOrCopy(path, target)
		}
		return nil // a socket or pipe holds nothing
	})
}

// linkOrCopy is for a file whose original is about to be deleted: a hard link
// takes no time or space, whatever its size.
func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

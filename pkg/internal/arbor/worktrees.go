package arbor

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// Unmanaged is the status of a worktree that is no task's.
const Unmanaged Status = "unmanaged"

// Worktree is a row of the listing that has every linked worktree. The fields
// that only a task has are null or zero in the others.
type Worktree struct {
	Task

	Name        *string `json:"task"`
	Branch      *string `json:"branch"` // null when detached
	Path        string  `json:"path"`
	Managed     bool    `json:"managed"`
	OwnBranch   bool    `json:"ownBranch"`   // git-arbor named the branch, which goes with the task
	Clean       bool    `json:"clean"`       // nothing in it is uncommitted, half done or unpushed
	Uncommitted int     `json:"uncommitted"` // files
	Unpushed    int     `json:"unpushed"`    // commits ahead of its branch's upstream, if that has one
	Locked      bool    `json:"locked"`
	Missing     bool    `json:"missing"` // its directory is gone
	SizeBytes   *int64  `json:"sizeBytes,omitempty"`
}

// WorktreesRequest asks for every worktree.
type WorktreesRequest struct {
	Files bool
	Size  bool // this looks at every file
}

// Worktrees lists the tasks, and then the worktrees that others made. The main tree and the spares are left out.
func (r *Repo) Worktrees(ctx context.Context, req WorktreesRequest) ([]Worktree, error) {
	registered := r.git.Worktrees() // first: a task's record is older than its worktree
	tasks, err := r.List(ctx, ListRequest{Files: req.Files})
	if err != nil {
		return nil, err
	}
	rows, others := []Worktree{}, map[string]git.Worktree{}
	for _, worktree := range registered {
		if path := git.RealPath(worktree.Path); worktree.GitDir != r.git.CommonDir && !isWithin(r.spareHome(), path) {
			others[path] = worktree
		}
	}
	for _, task := range tasks {
		row := r.managedRow(task)
		delete(others, git.RealPath(row.Path))
		rows = append(rows, row)
	}
	for _, path := range slices.Sorted(maps.Keys(others)) {
		if exists(others[path].GitDir) { // else it was a task's, and has just been removed
			task := Task{ID: guestName(others[path].GitDir), Status: Unmanaged, Worktree: &path}
			task.Lease, _ = r.leaseState(&record{Task: task.ID})
			rows = append(rows, Worktree{Task: task, Path: path})
		}
	}
	var group errgroup.Group
	group.SetLimit(8)
	for i := range rows {
		group.Go(func() error { r.lookInto(ctx, &rows[i], req.Size); return context.Cause(ctx) })
	}
	return rows, group.Wait()
}

// worktreesWithin lists the other worktrees that lie under a directory.
func (r *Repo) worktreesWithin(dir string) (paths []string) {
	top := git.RealPath(dir)
	for _, worktree := range r.git.Worktrees() {
		if path := git.RealPath(worktree.Path); path != top && isWithin(top, path) && exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *Repo) managedRow(task Task) Worktree {
	row := Worktree{Task: task, Name: &task.Task, Branch: &task.Branch, Path: filepath.Join(r.root, task.Task), Managed: true}
	if task.rec == nil {
		row.ID = task.Task
	} else {
		row.Path, row.OwnBranch = task.rec.Worktree, task.rec.ownsBranch()
	}
	return row
}

// lookInto fills in what only the worktree can tell. One that cannot be read is not clean.
func (r *Repo) lookInto(ctx context.Context, row *Worktree, size bool) {
	row.Missing = !exists(row.Path)
	row.Clean = row.Missing
	if size {
		row.SizeBytes = new(diskUse(ctx, row.Path))
	}
	worktree, registered := r.git.WorktreeAt(row.Path)
	if !registered {
		return
	}
	row.Locked = worktree.Locked()
	var status git.Status
	if tree, err := r.git.Tree(row.Path); err == nil {
		status, err = tree.WithHiddenEdits(ctx, tree.Status)
		if err == nil {
			row.Unpushed, err = r.git.Unpushed(ctx, status.Branch)
		}
		row.Uncommitted = len(unsaved(status))
		row.Clean = err == nil && row.Uncommitted+row.Unpushed == 0 && tree.Operation().Name == ""
	}
	if row.rec == nil {
		branch, _ := r.git.BranchOf(ctx, worktree)
		operation := worktree.Operation().Name
		row.Branch, row.Head, row.Operation, row.Rebasing = orNull(branch), orNull(status.Head), orNull(operation), operation == "rebase"
	}
}

// unsaved lists what a worktree holds, or may hold, that no commit does.
func unsaved(status git.Status) []string {
	untracked := slices.DeleteFunc(slices.Clone(status.Untracked), func(path string) bool { return path == plan.FileName })
	return slices.Concat(status.Changed, untracked, status.Unreadable)
}

// diskUse counts as du does: blocks, and a file with several names once.
func diskUse(ctx context.Context, dir string) (bytes int64) {
	counted := map[uint64]bool{}
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err != nil { // what cannot be read is not counted
			return ctx.Err()
		}
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && !counted[stat.Ino] {
			if bytes += stat.Blocks * 512; stat.Nlink > 1 {
				counted[stat.Ino] = true
			}
		}
		return ctx.Err()
	})
	return bytes
}

// BranchListing is the local branches, and which of them cannot back a new worktree.
type BranchListing struct {
	Branches []string `json:"branches"`
	Current  *string  `json:"current_branch"` // the main tree's; null if that is detached
	InUse    []string `json:"branches_in_use"`
}

// Branches lists the local branches in order.
func (r *Repo) Branches(ctx context.Context) (BranchListing, error) {
	names, err := r.BranchNames(ctx)
	if err != nil {
		return BranchListing{}, err
	}
	listing, used := BranchListing{Branches: append([]string{}, names...)}, map[string]bool{}
	for _, worktree := range r.git.Worktrees() {
		branch, err := r.git.BranchOf(ctx, worktree)
		if err != nil {
			return listing, err
		}
		if used[branch] = true; worktree.GitDir == r.git.CommonDir {
			listing.Current = orNull(branch)
		}
	}
	if r.git.Bare {
		head, err := r.git.SymbolicRef(ctx, "HEAD")
		if listing.Current = orNull(git.BranchName(head)); err != nil {
			return listing, err
		}
	}
	records, _, err := r.records()
	for _, rec := range records {
		used[rec.Branch] = true
	}
	listing.InUse = slices.DeleteFunc(slices.Clone(listing.Branches), func(branch string) bool { return !used[branch] })
	return listing, err
}

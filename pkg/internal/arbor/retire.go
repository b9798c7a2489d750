package arbor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// Saved is what a removal kept for restore, and what it could not.
type Saved struct {
	Commits int      `json:"commits"` // that never landed
	Files   []string `json:"files"`   // uncommitted and untracked
	Ignored []string `json:"ignored"` // small ignored files
	Plan    bool     `json:"plan"`
	Left    []string `json:"left"`    // could not be saved, so still in the worktree's directory
	Dropped []string `json:"dropped"` // large ignored files and ignored directories, which were not saved
}

// Restacked is a stacked task that moved to its parent's base.
type Restacked struct {
	Task string `json:"task"`
	Base string `json:"base"`
}

func (t *tombstone) saved() Saved {
	ignored := slices.DeleteFunc(append([]string{}, t.Ignored...), func(path string) bool { return path == plan.FileName })
	return Saved{
		Commits: t.Unlanded, Files: append(append([]string{}, t.Files...), t.Deleted...), Ignored: ignored,
		Plan: len(ignored) < len(t.Ignored), Left: append([]string{}, t.Left...), Dropped: append([]string{}, t.Dropped...),
	}
}

// retirement is a removal that went through.
type retirement struct {
	stone     *tombstone
	restacked []Restacked
}

// errNewWork stops the removal of a landed task that has been worked in since.
var errNewWork = errors.New("it has work that is newer than what landed")

// retire saves a task, then removes its worktree, branch and record. landedAs
// is the commit that landed, or "" to discard. The caller holds the lease.
func (r *Repo) retire(ctx context.Context, rec *record, landedAs string) (retirement, error) {
	if landedAs == "" {
		return r.retireIf(ctx, rec, Discarded, func(*git.Tree, git.Status) error { return nil })
	}
	return r.retireIf(ctx, rec, Landed, func(_ *git.Tree, status git.Status) error {
		if status.Head != landedAs || len(status.Changed) > 0 {
			return errNewWork
		}
		return nil
	})
}

// retireIf is retire, unless vet objects to the last look at the worktree.
func (r *Repo) retireIf(ctx context.Context, rec *record, outcome Outcome, vet func(*git.Tree, git.Status) error) (done retirement, err error) {
	err = r.locked(ctx, branchLock(rec.Branch), func(ctx context.Context) error {
		tree, status, err := r.lastLook(ctx, rec)
		if err != nil {
			return err
		} else if err := vet(tree, status); err != nil {
			return err
		}
		if done.stone, err = r.preserve(ctx, rec, tree, status, outcome); err != nil {
			return Refuse(Usage, "could not save %s: %v", rec.Task, err).Say("Nothing was removed.")
		}
		// From here on it goes through, or the next command takes it through.
		ctx = context.WithoutCancel(ctx)
		if err := r.clearDirectory(ctx, rec, tree, done.stone); err != nil {
			return err
		}
		done.restacked, err = r.bury(ctx, rec, done.stone)
		return err
	})
	return done, err
}

// lastLook finds what a task's worktree holds. The tree is nil if git cannot read it.
func (r *Repo) lastLook(ctx context.Context, rec *record) (tree *git.Tree, status git.Status, err error) {
	worktree, registered := r.git.WorktreeAt(rec.Worktree)
	if !registered {
		return nil, status, nil
	}
	if worktree.Locked() || worktree.GitDir == r.git.CommonDir {
		return nil, status, Refuse(Usage, "%s is locked, or is the main tree, so it is not git-arbor's to remove", rec.Worktree).
			Say("Nothing was removed.").Next("git worktree unlock " + rec.Worktree)
	}
	if tree, err = r.git.Tree(rec.Worktree); err != nil && r.git.Relink(worktree) == nil {
		tree, err = r.git.Tree(rec.Worktree)
	}
	if err != nil {
		status.Head, err = r.git.Head(ctx, worktree)
		return nil, status, err
	}
	status, err = tree.WithHiddenEdits(ctx, tree.FullStatus)
	return tree, status, err
}

// clearDirectory takes a saved worktree away, but for what could not be saved.
func (r *Repo) clearDirectory(ctx context.Context, rec *record, tree *git.Tree, stone *tombstone) error {
	if tree == nil {
		if os.Remove(rec.Worktree) != nil && exists(rec.Worktree) {
			stone.Left = []string{"."}
			warn(ctx, "git cannot read %s, so it could not be saved and is left in place", rec.Worktree)
		}
		return nil
	}
	if len(stone.Left) == 0 {
		return r.dropWorktree(ctx, git.Worktree{Path: tree.Path, GitDir: tree.GitDir})
	}
	warn(ctx, "could not be saved, so left in %s: %s", rec.Worktree, strings.Join(stone.Left, ", "))
	entries, err := os.ReadDir(tree.Path)
	if err != nil {
		return err
	}
	doomed := []string{tree.GitDir}
	for _, entry := range entries {
		if !slices.ContainsFunc(stone.Left, func(path string) bool { return strings.HasPrefix(path+"/", entry.Name()+"/") }) {
			doomed = append(doomed, filepath.Join(tree.Path, entry.Name()))
		}
	}
	return r.locked(ctx, registerLock, func(ctx context.Context) error { return r.trash(ctx, doomed...) })
}

// bury does what is left once a task's worktree is gone. Each step can be
// repeated, and the record goes last. The caller holds the branch's lock.
func (r *Repo) bury(ctx context.Context, rec *record, stone *tombstone) ([]Restacked, error) {
	if worktree, registered := r.git.WorktreeAt(rec.Worktree); registered {
		if err := r.dropWorktree(ctx, git.Worktree{GitDir: worktree.GitDir}); err != nil {
			return nil, err
		}
	}
	restacked, err := r.restackChildren(ctx, rec, stone)
	if err != nil {
		return restacked, err
	}
	if err := r.releaseBranch(ctx, rec, stone.Tip); err != nil {
		return restacked, err
	}
	r.letGoOfTodos(ctx, rec.Task, stone.Outcome == Landed)
	if err := r.forget(ctx, rec); err != nil {
		return restacked, err
	}
	if err := r.trimLedger(ctx); err != nil {
		warn(ctx, "could not drop the oldest tombstones: %v", err)
	}
	if err := r.sweepReviews(ctx); err != nil {
		warn(ctx, "could not drop the reviews of tasks that are gone: %v", err)
	}
	return restacked, nil
}

// releaseBranch deletes a branch that git-arbor named, if it is still as it was saved and nobody else has it.
func (r *Repo) releaseBranch(ctx context.Context, rec *record, saved string) error {
	tip, err := r.git.Tip(ctx, rec.Branch)
	if tip == "" {
		return err
	} else if !rec.ownsBranch() {
		return r.handBack(ctx, rec, tip)
	}
	holder, err := r.git.Holder(ctx, rec.Branch)
	switch {
	case err != nil:
		return err
	case holder != nil:
		warn(ctx, "%s stays: it is checked out in %s", rec.Branch, holder.Path)
	case tip != saved:
		warn(ctx, "%s stays: it moved to %s after the task was saved", rec.Branch, git.Short(tip))
	default:
		return r.git.DeleteRefs(ctx, map[string]string{git.BranchRef(rec.Branch): tip})
	}
	return nil
}

// resumeRemoval deals with a removal that was cut short. If the worktree is
// still there it never happened; otherwise it is finished, and its tombstone returned.
func (r *Repo) resumeRemoval(ctx context.Context, rec *record) (*tombstone, error) {
	stone := r.lastRemoval(rec.Task)
	if stone == nil || stone.Record.ID != rec.ID || rec.Adding && !r.needsNoRemains(rec) {
		return nil, nil
	}
	if _, err := r.git.Tree(rec.Worktree); err == nil {
		return nil, r.erase(ctx, stone)
	}
	warn(ctx, "removing %s was cut short; finishing it", rec.Task)
	return stone, r.locked(ctx, branchLock(rec.Branch), func(ctx context.Context) error {
		_, err := r.bury(ctx, rec, stone)
		return err
	})
}

package arbor

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// checkOut gives a new task its branch and worktree, skipping what it already has.
func (r *Repo) checkOut(ctx context.Context, rec *record) (*git.Tree, error) {
	head, err := r.createBranch(ctx, rec)
	if err != nil {
		return nil, err
	}
	tree, err := r.git.Tree(rec.Worktree)
	if err != nil {
		// Only registering takes turns; writing the files does not.
		err = r.locked(ctx, registerLock, func(ctx context.Context) (err error) {
			if err := errors.Join(r.keepOutOfGit(), r.rememberMainTree()); err != nil {
				return err
			}
			if tree = r.takeSpare(ctx, rec.Worktree); tree == nil {
				tree, err = r.git.Register(ctx, rec.Worktree, head)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}

	worktree := git.Worktree{Path: tree.Path, GitDir: tree.GitDir}
	branch, err := r.git.BranchOf(ctx, worktree)
	if err != nil || branch == rec.Branch {
		return tree, err
	}
	if exists(filepath.Join(tree.GitDir, "index")) { // a spare, or a checkout that was cut short
		var at string
		if at, err = r.git.Head(ctx, worktree); err == nil {
			err = tree.Move(ctx, at, head, "arbor add")
		}
	} else {
		step(ctx, "checking out %s", rec.Branch)
		err = tree.Populate(ctx)
	}
	if err != nil {
		return nil, err
	}
	if err := tree.Attach(ctx, rec.Branch); err != nil {
		return nil, err
	}
	if err := r.git.AnnounceCheckout(ctx, tree, head); err != nil {
		warn(ctx, "git's post-checkout hook failed: %v", err)
	}
	return tree, nil
}

func (r *Repo) createBranch(ctx context.Context, rec *record) (head string, err error) {
	if head, err = r.git.Tip(ctx, rec.Branch); head != "" || err != nil {
		return head, err
	}
	if head, err = r.startingPoint(ctx, rec); err != nil {
		return "", err
	}
	if err := r.git.UpdateRef(ctx, git.BranchRef(rec.Branch), "", head, "branch: Created from "+rec.Base); err != nil {
		return "", err
	}
	r.trackRemote(ctx, rec)
	return head, nil
}

// keepOutOfGit has git ignore plans, and the worktrees if they are inside the main tree.
func (r *Repo) keepOutOfGit() error {
	if r.root == r.git.Main && !r.git.Bare {
		return Refuse(Usage, "worktreeRoot is the main tree itself, where tasks would be mixed with its files").
			Say("Nothing was changed. Name a directory for them, such as .worktrees.")
	} else if err := os.MkdirAll(r.root, 0o777); err != nil {
		return err
	}
	if inside, err := filepath.Rel(r.git.Main, r.root); err == nil && filepath.IsLocal(inside) && !r.git.Bare {
		if err := r.git.Exclude(git.LiteralPattern(inside) + "/"); err != nil {
			return err
		}
	}
	return r.git.Exclude("/" + plan.FileName)
}

// abandon undoes an add that could not make a worktree. Nobody has been told
// of the directory, so it holds no work.
func (r *Repo) abandon(ctx context.Context, rec *record) error {
	if err := leaseIntact(ctx, rec.Task); err != nil {
		return err
	}
	if tree, err := r.git.Tree(rec.Worktree); err == nil {
		if err := r.dropWorktree(ctx, git.Worktree{Path: tree.Path, GitDir: tree.GitDir}); err != nil {
			return err
		}
	}
	start, _ := r.startingPoint(ctx, rec)
	if tip, _ := r.git.Tip(ctx, rec.Branch); tip != "" && tip == start && rec.ownsBranch() {
		if err := r.git.DeleteRefs(ctx, map[string]string{git.BranchRef(rec.Branch): tip}); err != nil {
			return err
		}
	}
	r.letGoOfTodos(ctx, rec.Task, false)
	return r.forget(ctx, rec)
}

package arbor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/store"
)

// AdoptRequest asks to make a task of a worktree that was made by hand.
type AdoptRequest struct {
	Path  string // anywhere in the worktree; "" is here
	As    string // "" is a name made from the directory's
	Base  string // "" is trunk
	Todos []int
}

// Adopt makes a worktree a task where it stands, with its files as they are.
func (r *Repo) Adopt(ctx context.Context, req AdoptRequest) (Added, error) {
	tree, err := r.adoptable(req.Path)
	if err != nil {
		return Added{}, err
	}
	name, base := cmp.Or(req.As, nameAfter(filepath.Base(tree.Path))), cmp.Or(strings.TrimPrefix(req.Base, git.BranchRef("")), r.trunk)
	if err := checkName(name); err != nil {
		return Added{}, err
	} else if err := r.fetchBase(ctx, base); err != nil {
		return Added{}, err
	}
	rec := r.newRecord(name, base)
	rec.Worktree, rec.Todos, rec.Adding, rec.Adopting = tree.Path, req.Todos, false, true
	err = r.leased(ctx, name, store.Claim{Action: "adopt"}, func(ctx context.Context, entry *LogEntry) error {
		// The worktree's own lease keeps out a submit, and an adopt under another name.
		ctx, release, err := r.lease(ctx, guestName(tree.GitDir), store.Claim{Action: "adopt"})
		if err != nil {
			return err
		}
		defer release()
		if err := r.refuseAdopted(rec, tree); err != nil {
			return err
		} else if err := r.takeIn(ctx, rec, tree); err != nil {
			return err
		}
		entry.Base, entry.Commit = base, rec.Brought
		return r.settleIn(ctx, rec, tree)
	})
	if err != nil {
		return Added{}, err
	}
	return r.ready(ctx, rec)
}

// adoptable finds the linked worktree that path is in.
func (r *Repo) adoptable(path string) (*git.Tree, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	top := git.RealPath(filepath.Clean(path))
	if !exists(top) {
		return nil, Refuse(NotFound, "there is no directory %s", path).Next("git arbor list --all")
	}
	for !exists(filepath.Join(top, ".git")) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	tree, err := r.git.Tree(top)
	switch {
	case err != nil:
		return nil, Refuse(Usage, "%s is not in a worktree of this repository", path).Next("git arbor list --all")
	case tree.GitDir == r.git.CommonDir || isWithin(top, r.git.CommonDir):
		return nil, Refuse(Usage, "%s is the main tree, which cannot be a task: landing a task removes its worktree", top).
			Next("git arbor submit")
	case isWithin(r.spareHome(), top):
		return nil, Refuse(Usage, "%s is a spare checkout, which the next add takes", top)
	}
	return tree, nil
}

// isWithin reports whether path is dir or lies under it.
func isWithin(dir, path string) bool {
	inside, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(inside)
}

// refuseAdopted refuses a worktree that is a task's already, and a name that is.
func (r *Repo) refuseAdopted(rec *record, tree *git.Tree) error {
	records, _, err := r.records()
	if err != nil {
		return err
	}
	if spare := r.copyIn(git.Worktree{Path: tree.Path, GitDir: tree.GitDir}); spare != nil && exists(r.store.Path(spare.file)) {
		records = append(records, spare) // its record may be unreadable
	}
	for _, other := range records {
		if git.RealPath(other.Worktree) == tree.Path {
			return taken(other)
		}
	}
	if _, err := r.readRecord(rec.Task); !errors.Is(err, fs.ErrNotExist) {
		return Refuse(Exists, "another task is named %s", rec.Task).With("worktree", tree.Path).
			Say("Nothing was changed.").Next("git arbor adopt " + tree.Path + " --as <name>")
	}
	return nil
}

// takeIn records the task. Its record never says Adding, which would let a failure delete the worktree.
func (r *Repo) takeIn(ctx context.Context, rec *record, tree *git.Tree) error {
	worktree := git.Worktree{Path: tree.Path, GitDir: tree.GitDir}
	branch, err := r.git.BranchOf(ctx, worktree)
	if err != nil {
		return err
	}
	if branch != "" {
		rec.Branch, rec.KeepBranch = branch, true
		if branch == r.trunk || branch == rec.Base {
			return Refuse(Usage, "%s is on %s, which a task must not rewrite", tree.Path, branch).Say("Nothing was changed. Put it on a branch of its own.")
		}
		rec.Brought, err = r.git.Tip(ctx, branch)
	} else if operation := tree.Operation().Name; operation != "" {
		return Refuse(Usage, "%s is detached, in the middle of a %s", tree.Path, operation).Say("Nothing was changed. Finish that first.")
	} else {
		rec.Brought, err = r.git.Head(ctx, worktree)
	}
	if err != nil {
		return err
	} else if rec.Brought == "" {
		return Refuse(Usage, "%s is on %s, which has no commits", tree.Path, branch)
	}
	// What a submit left there may include other tasks' commits.
	guest := &record{file: guestFile(guestName(tree.GitDir))}
	if r.store.Read(guest.file, guest) == nil && guest.Worktree == tree.Path && guest.Branch == branch {
		rec.Starts, rec.Flight, rec.Conflicted = guest.Starts, guest.Flight, guest.Conflicted
	}
	if err := errors.Join(r.git.Exclude("/"+plan.FileName), r.rememberMainTree()); err != nil {
		return err
	}
	if err := r.withBranch(ctx, rec, func(ctx context.Context) error { return r.startFromBase(ctx, rec) }); err != nil {
		return err
	} else if err := r.takeUp(ctx, rec, true); err != nil {
		return errors.Join(err, os.Remove(filepath.Join(tree.GitDir, recordCopy)))
	}
	return r.store.Remove(guest.file)
}

// settleIn takes a task whose record says Adopting from wherever it got to, to ready.
func (r *Repo) settleIn(ctx context.Context, rec *record, tree *git.Tree) error {
	if rec.ownsBranch() { // it was detached
		tip, err := r.createBranch(ctx, rec)
		if head, _ := r.git.Head(ctx, git.Worktree{GitDir: tree.GitDir}); err == nil && head == tip {
			err = tree.Attach(ctx, rec.Branch)
		}
		if err != nil {
			return err
		}
	}
	r.takeBack(ctx, rec)
	if !exists(planPath(rec)) {
		if err := os.WriteFile(planPath(rec), plan.Template(rec.Task, r.goalOf(rec)), 0o666); err != nil {
			return err
		}
	}
	return r.amend(ctx, rec, func(rec *record) { rec.Adopting = false })
}

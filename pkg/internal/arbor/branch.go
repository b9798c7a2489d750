package arbor

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/git"
)

// ownsBranch reports whether git-arbor named the task's branch, and so may delete it.
func (rec *record) ownsBranch() bool { return !rec.KeepBranch && rec.Branch == branchPrefix+rec.Task }

// nameAfter makes a task's name out of a branch's or a directory's.
func nameAfter(text string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.TrimPrefix(text, branchPrefix)), func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9')
	})
	name := strings.Join(words, "-")
	return cmp.Or(name[:min(len(name), maxName)], "task")
}

func withSuffix(name, suffix string) string {
	return name[:min(len(name), maxName-len(suffix)-1)] + "-" + suffix
}

// nameForBranch is nameAfter, with a number if another branch's task, or any other directory, has that name.
func (r *Repo) nameForBranch(branch string) string {
	name := nameAfter(branch)
	for n := 2; ; n++ {
		rec, err := r.readRecord(name)
		if err == nil && rec.Branch == branch || !exists(r.store.Path(recordFile(name))) && !exists(filepath.Join(r.root, name)) {
			return name
		}
		name = withSuffix(nameAfter(branch), strconv.Itoa(n))
	}
}

// checkBranch refuses a branch that no task can be on.
func (r *Repo) checkBranch(ctx context.Context, branch, base string) error {
	if !git.ValidBranch(branch) || strings.HasPrefix(branch, "-") {
		return Refuse(Usage, "%q cannot name a branch", branch)
	} else if err := r.refuseLookalike(ctx, branch); err != nil {
		return err
	} else if branch != r.trunk && branch != base {
		return nil
	} else if err := r.refuseHeld(ctx, branch, ""); err != nil {
		return err
	}
	return Refuse(Usage, "a task cannot work on %s, which it would land on: a landing rewrites the task's branch", branch).
		Say("Nothing was changed. Use a branch of its own.")
}

// refuseLookalike refuses to create a branch whose name would shadow another ref, such as origin/fix.
func (r *Repo) refuseLookalike(ctx context.Context, branch string) error {
	first, rest, _ := strings.Cut(branch, "/")
	if rest == "" || first != "refs" && !r.git.HasRemote(first) {
		return nil
	} else if tip, err := r.git.Tip(ctx, branch); tip != "" || err != nil {
		return err
	}
	return Refuse(Usage, "%q would be a new local branch that looks like another ref", branch).
		Say("Nothing was changed. Give the branch's own name, with no remote in front: the remote's branch is found by that.")
}

// refuseHeld refuses a branch that a task has, or that is checked out anywhere but in the worktree at except.
func (r *Repo) refuseHeld(ctx context.Context, branch, except string) error {
	if rec := r.owner(branch); rec != nil {
		return Refuse(Exists, "the branch %s belongs to the task %s, at %s", branch, rec.Task, rec.Worktree).
			With("branch", branch).With("worktree", rec.Worktree).With("holder", rec.Task).
			Say("Nothing was changed.").Next("git arbor show " + rec.Task)
	}
	holder, err := r.git.Holder(ctx, branch)
	if holder == nil || git.RealPath(holder.Path) == except {
		return err
	}
	refusal := Refuse(Exists, "the branch %s is checked out in %s", branch, holder.Path).
		With("branch", branch).With("worktree", holder.Path).With("holder", nil)
	switch {
	case !exists(holder.Path):
		return refusal.Say("That directory is gone, but git still counts it.").Next("git worktree prune")
	case holder.GitDir == r.git.CommonDir || branch == r.trunk:
		return refusal.Say("Nothing was changed. A branch can be in only one worktree.")
	}
	return refusal.Say("Nothing was changed. Make that worktree a task, or take it off the branch.").Next("git arbor adopt " + holder.Path)
}

// withBranch runs save, which records a new task, if the task can have its branch.
func (r *Repo) withBranch(ctx context.Context, rec *record, save func(context.Context) error) error {
	if rec.KeepBranch { // tasks of any name may be after this one
		return r.locked(ctx, branchLock(rec.Branch), func(ctx context.Context) error {
			if err := r.refuseHeld(ctx, rec.Branch, git.RealPath(rec.Worktree)); err != nil {
				return err
			}
			return save(ctx)
		})
	}
	if tip, err := r.git.Tip(ctx, rec.Branch); err != nil {
		return err
	} else if tip == "" {
		return save(ctx)
	} else if r.owner(rec.Branch) != nil {
		return r.refuseHeld(ctx, rec.Branch, "")
	}
	return Refuse(Exists, "the branch %s already exists", rec.Branch).With("worktree", rec.Worktree).
		Say("It is not a task's, so it is untouched. Choose another name, or work on that branch.").
		Next("git arbor add " + rec.Task + " --branch " + rec.Branch)
}

// findBranch gives the tip of a branch, or of the remote's if only that has one, or "".
func (r *Repo) findBranch(ctx context.Context, branch string, expect BranchExpectation) (string, error) {
	tip, err := r.git.Tip(ctx, branch)
	if tip == "" && err == nil {
		if r.config.Remote == "" {
			tip, err = r.git.Resolve(ctx, git.TrackingRef(defaultRemote, branch))
		} else {
			tip, err = r.fetchBranch(ctx, r.config.Remote, branch)
		}
	}
	switch {
	case err == nil && tip == "" && expect == ExistingBranch:
		err = Refuse(NotFound, "there is no branch %s", branch).With("branch", branch).Say("Name a base to create it from.")
	case err == nil && tip != "" && expect == NewBranch:
		err = Refuse(Exists, "the branch %s already exists", branch).With("branch", branch).Say("Choose another name, or ask for it as an existing branch, with no base.")
	}
	return tip, err
}

// trackRemote makes the remote's branch the upstream of one that was just created from it, as git switch does.
func (r *Repo) trackRemote(ctx context.Context, rec *record) {
	remote := cmp.Or(r.config.Remote, defaultRemote)
	if there, _ := r.git.Resolve(ctx, git.TrackingRef(remote, rec.Branch)); there == "" || there != rec.Brought || rec.ownsBranch() {
		return
	}
	// Git gives up at once on a config file that another add is writing.
	if err := r.locked(ctx, registerLock, func(ctx context.Context) error { return r.git.SetUpstream(ctx, rec.Branch, remote) }); err != nil {
		warn(ctx, "%s has no upstream: %v", rec.Branch, err)
	}
}

// reuse gives the task that has a branch, if it is fit to be worked in. With no such task, found is false.
func (r *Repo) reuse(ctx context.Context, req AddRequest) (added Added, found bool, err error) {
	rec := r.owner(req.Branch)
	if rec == nil || rec.Adding || req.Expect != AnyBranch {
		return Added{}, false, nil
	}
	tree, err := r.git.Tree(rec.Worktree)
	if err != nil {
		return Added{}, false, nil //nolint:nilerr // adding finishes its removal, or names it as the holder
	}
	branch, err := r.git.BranchOf(ctx, git.Worktree{Path: tree.Path, GitDir: tree.GitDir})
	var unfit string
	switch lease, _ := r.leaseState(rec); {
	case err != nil:
		return Added{}, true, err
	case lease == LeaseIsHeld:
		unfit = "another command is working in it"
	case branch != rec.Branch:
		unfit = "its worktree is on " + cmp.Or(branch, "a detached HEAD")
	case rec.Flight != nil:
		unfit = "its last landing was cut short"
	case req.Base != "" && req.Base != rec.Base:
		unfit = "it lands on " + rec.Base
	}
	if unfit != "" {
		return Added{}, true, AsRefusal(cmp.Or(r.refuseHeld(ctx, rec.Branch, ""), error(taken(rec)))).Say("It cannot be reused: %s.", unfit)
	}
	if len(req.Todos) > 0 {
		if _, err := r.takeTodos(ctx, rec.Task, req.Todos); err != nil {
			return Added{}, true, err
		}
	}
	added, err = r.ready(ctx, rec)
	added.Reused = true
	return added, true, err
}

// mayHoldOthersWork reports whether a merge that was cut short had put a branch
// that outlives its task on unlanded work, which would then pass for the branch's own.
func (r *Repo) mayHoldOthersWork(ctx context.Context, rec *record) bool {
	if rec.ownsBranch() || rec.Flight == nil {
		return false
	}
	landed, err := r.baseHolds(ctx, rec.Base, rec.Flight.Onto)
	return !landed && err == nil
}

// handBack is for such a branch whose worktree could not be put back, and is now gone.
func (r *Repo) handBack(ctx context.Context, rec *record, tip string) error {
	if !r.mayHoldOthersWork(ctx, rec) {
		return nil
	}
	holder, err := r.git.Holder(ctx, rec.Branch)
	if err != nil {
		return err
	} else if tip == rec.Flight.Candidate && holder == nil {
		return r.git.UpdateRef(ctx, git.BranchRef(rec.Branch), tip, rec.Flight.Head, "arbor: put back")
	}
	if held, _ := r.git.IsAncestor(ctx, rec.Flight.Onto, tip); held {
		warn(ctx, "%s is left on %s, another task's unlanded work; before the merge it was at %s",
			rec.Branch, git.Short(rec.Flight.Onto), git.Short(rec.Flight.Head))
	}
	return nil
}

// returnToBranch puts a task that is being restored back on the branch that it
// was given, unless that has moved on or is in use: its saved files fit only the saved commit.
func (r *Repo) returnToBranch(ctx context.Context, rec *record, stone *tombstone) error {
	old := stone.Record
	if old.ownsBranch() {
		return nil
	}
	tip, err := r.git.Tip(ctx, old.Branch)
	switch {
	case err != nil:
		return err
	case tip != "" && tip != stone.Tip:
		warn(ctx, "%s has moved since, so %s comes back on %s", old.Branch, rec.Task, rec.Branch)
	case r.refuseHeld(ctx, old.Branch, "") != nil:
		warn(ctx, "%s is in use, so %s comes back on %s", old.Branch, rec.Task, rec.Branch)
	default:
		rec.Branch, rec.KeepBranch = old.Branch, true
	}
	return nil
}

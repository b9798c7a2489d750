package arbor

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/train"
)

// restackChildren moves the tasks stacked on a departing parent to its base.
// Only their records change, since agents may be at work in their trees: their
// next sync or merge rebases their own commits, and leaves the parent's behind.
func (r *Repo) restackChildren(ctx context.Context, parent *record, stone *tombstone) ([]Restacked, error) {
	restacked := []Restacked{}
	records, _, err := r.records()
	if err != nil {
		return restacked, err
	}
	for _, child := range records {
		if child.Base != parent.Branch || !isChild(child, parent) {
			continue
		}
		if stone.leavesWorkOnBranch() { // so the child's base is still there
			if err := r.amend(ctx, child, func(child *record) { child.Parent = "" }); err != nil && !refusedAs(err, NotFound) {
				return restacked, err
			}
			continue
		}
		borrowed, err := r.borrowedFrom(ctx, child, parent, stone)
		if err != nil {
			return restacked, err
		}
		err = r.amend(ctx, child, func(child *record) {
			child.builtOn(borrowed...)
			child.Base, child.Parent, child.BaseLost = parent.Base, parent.Parent, parent.BaseLost
		})
		if refusedAs(err, NotFound) {
			continue
		} else if err != nil {
			return restacked, err
		}
		restacked = append(restacked, Restacked{Task: child.Task, Base: parent.Base})
	}
	return restacked, nil
}

// isChild tells a task's real parent from a later task with the parent's name.
func isChild(child, parent *record) bool {
	if child.Parent != "" {
		return child.Parent == parent.ID
	}
	return !parent.CreatedAt.After(child.CreatedAt) // arbor noted no more than that
}

// borrowedFrom finds the parent's commits in a child, while the parent's reflog can still tell.
func (r *Repo) borrowedFrom(ctx context.Context, child, parent *record, stone *tombstone) ([]string, error) {
	tips, err := r.git.Reflog(ctx, git.BranchRef(parent.Branch))
	if err != nil {
		return nil, err
	}
	tips = append(tips, git.ReflogEntry{Commit: stone.Tip})
	branches, err := r.git.Branches(ctx)
	if err != nil || branches[child.Branch] == "" {
		return nil, err
	}
	commits, err := r.git.Walk(ctx, []string{branches[child.Branch]}, append([]string{branches[parent.Base]}, child.foreign()...))
	if err != nil {
		return nil, err
	}
	reflog, err := r.git.Reflog(ctx, git.BranchRef(child.Branch))
	borrowed := r.borrowed(ctx, child, notMadeIn(reflog, commits), tips)
	if len(child.Starts) == 0 { // arbor did not note where it started
		borrowed = append(borrowed, stone.Tip)
	}
	if tree, noTree := r.git.Tree(child.Worktree); noTree == nil {
		for _, tip := range tips {
			if tip.Commit == tree.Operation().Onto {
				borrowed = append(borrowed, tip.Commit)
			}
		}
	}
	return borrowed, err
}

// isMerging reports whether a running merge has a branch, which may then stand on anything.
func (r *Repo) isMerging(branch string) bool {
	return slices.ContainsFunc(r.peekQueue().Tickets, func(t train.Ticket) bool {
		if t.Branch != branch {
			return false
		}
		health, _ := r.board().Health(t)
		return health != train.Dead
	})
}

// parentOnUnlandedWork reports whether a merge that is over has left the task's
// parent on the candidate of a ticket that was ahead of it.
func (l *landing) parentOnUnlandedWork(ctx context.Context) (parent *record, borrowed bool, err error) {
	parent = l.owner(l.task.Base)
	if parent == nil || parent.Flight == nil || l.isMerging(parent.Branch) {
		return nil, false, nil
	}
	landed, err := l.baseHolds(ctx, parent.Base, parent.Flight.Onto)
	return parent, !landed && err == nil, err
}

// parentPatience is how long a parent's own merge gets to put it back.
const parentPatience = 10 * time.Second

// recoverParent takes the parent off such work, which the task would otherwise be gated on and blamed for.
func (l *landing) recoverParent(ctx context.Context) error {
	for began := time.Now(); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		parent, borrowed, err := l.parentOnUnlandedWork(ctx)
		if !borrowed {
			return err
		}
		if err = l.putBack(ctx, parent); refusedAs(err, LeaseHeld) && time.Since(began) < parentPatience {
			continue
		} else if err == nil && parent.Flight == nil {
			return nil
		}
		return cannotMove(parent.Branch, "a merge that was cut short left it on another task's unlanded work, and %s is in use", parent.Worktree).
			With("worktree", parent.Worktree).Say("No attempt was spent. Commit or undo the changes there.").
			Next("git arbor sync "+parent.Task, l.again)
	}
	return context.Cause(ctx)
}

// putBack is recoverFlight for a task that the caller does not hold.
func (r *Repo) putBack(ctx context.Context, rec *record) error {
	ctx, release, err := r.lease(ctx, rec.Task, store.Claim{Action: "merge"})
	if err != nil {
		return err
	}
	defer release()
	fresh, err := r.reread(rec)
	if err != nil {
		return err
	}
	*rec = *fresh
	tree, err := r.worktree(rec)
	if err != nil {
		return err
	}
	return r.recoverFlight(ctx, driven{record: rec, tree: tree})
}

// isStackedOn reports whether a task lands on another, at whatever remove.
func (r *Repo) isStackedOn(rec, ancestor *record) bool {
	for hops := 0; rec != nil && hops < 1000; hops++ { // a damaged record may close a loop
		if rec.Base == ancestor.Branch {
			return true
		}
		rec = r.owner(rec.Base)
	}
	return false
}

// landingBase gives the tip of a task's base, unless that base would be a guess.
func (r *Repo) landingBase(ctx context.Context, rec *record) (string, error) {
	tip, err := r.tipOf(ctx, rec.Base)
	if err != nil {
		return "", err
	}
	var doubt string
	switch parent := r.owner(rec.Base); {
	case rec.BaseLost:
		doubt = "its record was rebuilt without a base"
	case tip == "":
		doubt = "its base, " + rec.Base + ", is gone"
	case parent != nil && !isChild(rec, parent) && (rec.Parent != "" || strings.HasPrefix(rec.Base, branchPrefix)):
		doubt = rec.Base + " now belongs to a newer task than the one it was stacked on"
	default:
		return tip, nil
	}
	return "", Refuse(Usage, "it is not clear where %s should land: %s", rec.Task, doubt).With("base", rec.Base).
		Say("Nothing was changed. Name its base, and its own commits move there.").
		Next("git arbor sync " + rec.Task + " --base " + r.trunk)
}

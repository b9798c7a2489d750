package arbor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/train"
)

// errMoved means that the base was not where a landing expected it.
var errMoved = errors.New("the base moved")

// advance moves the base from one commit to the candidate.
func (l *landing) advance(ctx context.Context, from string) (news, error) {
	id, base, to := l.ticket.ID, l.task.Base, l.built.candidate
	if err := l.verify(ctx); err != nil {
		return nil, err
	}
	if err := l.stillUnblocked(ctx); err != nil {
		return nil, err
	}
	err := l.locked(ctx, branchLock(base), func(ctx context.Context) error {
		if fresh, err := l.reread(l.task.record); err != nil {
			return err
		} else if fresh.Base != base {
			return errBaseChanged
		}
		if l.isRemote(base) {
			return l.push(ctx, from, to)
		} else if l.strict {
			if err := l.checkDestination(ctx); err != nil {
				return err
			}
		}
		return l.fastForward(ctx, base, from, to, "arbor: land "+l.task.Task)
	})
	if errors.Is(err, errMoved) {
		step(ctx, "%s moved; building again", base)
		l.backOff(ctx)
		return func(q *train.Queue) { q.Missed(id) }, nil
	} else if refusedAs(err, MergeFailed) && !l.isRemote(base) {
		return nil, fault{AsRefusal(err).Next(l.again)}
	}
	return func(q *train.Queue) { q.Landed(id) }, err
}

// stillUnblocked catches a question that was added to the plan, or an approval
// that was withdrawn, during the wait.
func (l *landing) stillUnblocked(ctx context.Context) error {
	if l.task.isGuest() {
		return nil
	}
	parsed, err := planOrBlocked(l.task.record)
	if open := parsed.Open(); len(open) > 0 {
		return blockedBy(l.task.record, open)
	}
	return cmp.Or(err, l.requireApproval(ctx))
}

// fastForward moves a local branch: in the worktree that has it checked out,
// whose files must follow, or else by compare-and-swap. The caller holds its lock.
func (r *Repo) fastForward(ctx context.Context, branch, from, to, why string) error {
	var holder *git.Tree
	err := git.WhileLocked(ctx, func() error {
		tip, err := r.git.Tip(ctx, branch)
		if err == nil && tip != from {
			return errMoved
		} else if err != nil || from == to {
			return err
		}
		if holder, err = r.treeHolding(ctx, branch); err != nil {
			return err
		} else if holder == nil {
			return r.git.UpdateRef(ctx, git.BranchRef(branch), from, to, why)
		}
		return holder.FastForward(ctx, branch, to, why)
	})
	// Whatever git said, the answer is what happened to the branch.
	ctx = context.WithoutCancel(ctx)
	tip, tipErr := r.git.Tip(ctx, branch)
	if moved, _ := r.git.IsAncestor(ctx, to, tip); moved && !errors.Is(err, errMoved) {
		r.followOnBase(ctx, holder, from)
		return nil
	}
	if failure := (*git.Error)(nil); tipErr != nil || err != nil && !errors.As(err, &failure) {
		return errors.Join(err, tipErr)
	} else if tip != from {
		return errMoved
	}
	if holder != nil {
		if git.IsTorn(err) {
			r.undoTornCheckout(ctx, holder, from, to)
		}
		changes, _ := r.git.Changes(ctx, from, to)
		status, _ := holder.FullStatus(ctx)
		if obstacles := inTheWay(holder, status, changedPaths(changes)); len(obstacles) > 0 {
			return obstructed(branch, holder, obstacles)
		}
	}
	return cannotMove(branch, "%v", cmp.Or(err, errors.New("it did not move")))
}

// treeHolding opens the worktree that has a branch checked out, or gives nil.
func (r *Repo) treeHolding(ctx context.Context, branch string) (*git.Tree, error) {
	holder, err := r.git.Holder(ctx, branch)
	if holder == nil {
		return nil, err
	}
	if operation := holder.Operation().Name; operation != "" {
		return nil, cannotMove(branch, "%s is in the middle of a %s", holder.Path, operation).With("worktree", holder.Path)
	}
	tree, err := r.git.Tree(holder.Path)
	if err != nil {
		return nil, cannotMove(branch, "it is checked out in a worktree that cannot be reached: %v", err).With("worktree", holder.Path)
	}
	return tree, nil
}

// checkDestination refuses, before any gate is paid for, a landing that could not go through.
func (l *landing) checkDestination(ctx context.Context) error {
	base := l.task.Base
	if l.isRemote(base) {
		return l.refuseUnpushed(ctx)
	} else if l.strict {
		holder, err := l.git.Holder(ctx, base)
		if holder != nil {
			return Refuse(Usage, "%s is checked out in %s, whose files would be left behind", base, holder.Path).
				Say("Nothing was changed. Switch that worktree to another branch.")
		}
		return err
	}
	look := func(ctx context.Context) error {
		if l.isMerging(base) {
			return nil // the parent's own merge has its worktree for now
		}
		holder, err := l.treeHolding(ctx, base)
		if holder == nil {
			return err
		}
		paths := changedPaths(l.changes)
		taken := occupied(holder, paths)
		if len(taken) == 0 {
			return nil
		}
		status, err := holder.StatusOf(ctx, taken)
		if obstacles := inTheWay(holder, status, paths); err == nil && len(obstacles) > 0 {
			return obstructed(base, holder, obstacles).Say("No attempt was spent.").Next(l.again)
		}
		return err
	}
	if len(l.changes) == 0 || look(ctx) == nil {
		return nil
	}
	return l.locked(ctx, branchLock(base), look) // what we saw may have been another landing, halfway
}

func cannotMove(base, format string, args ...any) *Refusal {
	return Refuse(MergeFailed, "cannot move %s: %s", base, fmt.Sprintf(format, args...)).With("base", base).
		Say("Nothing landed, and nothing was overwritten.")
}

func obstructed(base string, holder *git.Tree, paths []string) *Refusal {
	return Refuse(MergeFailed, "cannot move %s: uncommitted or ignored files in %s are in the way", base, holder.Path).
		withPaths(paths).With("base", base).With("worktree", holder.Path).
		Say("Nothing landed, and nothing was overwritten. Whoever works there has to commit or move them.")
}

func (l *landing) keepsMoving() *Refusal {
	how := "was moved from outside"
	if l.ticket.MaxMoves > 1 {
		how = fmt.Sprintf("%s %d times in a row", how, l.ticket.MaxMoves)
	}
	return Refuse(MergeFailed, "%s %s while %s was on its way", l.task.Base, how, l.task.Task).
		With("base", l.task.Base).With("moved", true).
		Say("Nothing landed, nothing was overwritten, and no attempt was spent.").Next(l.again)
}

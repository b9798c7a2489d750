package arbor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/train"
)

// maxOutsideMoves is how often in a row the base may move under a landing.
const maxOutsideMoves = 3

// landing is one worktree's way through the train. It is the only way that a
// base moves: merge and submit both take it, and sync and deliver take it as
// far as the gate.
type landing struct {
	*Repo

	task     driven
	again    string // the command that tries again
	gate     gate
	deadline time.Time // for waiting behind others; zero is none
	// strict is agent-merge's contract: serial, on a base that nobody has checked
	// out, with no untracked file either, and a failed gate leaves the rebase.
	strict bool
	// delivering is for work that goes to the remote, whatever its base.
	delivering bool

	work     work
	changes  []git.Change
	built    replayed
	onto     string
	at       string // where the worktree's HEAD should be
	verified bool   // and it was there, clean, since we last waited
	unsure   bool   // a push may have gone through, so the flight must stay on record

	lostRaces, contended int

	seat
}

// errBaseChanged restarts a landing: its parent went, or a child landed on it.
var errBaseChanged = errors.New("the task's base or head changed")

func (r *Repo) newLanding(task driven, again string, timeout *time.Duration) *landing {
	l := &landing{Repo: r, task: task, again: again, gate: r.configuredGate()}
	if timeout != nil {
		l.deadline = time.Now().Add(*timeout)
	}
	return l
}

// land gets the worktree's commits onto its base, or puts the worktree back.
// After a success the ticket stays in the queue until the caller leaves it.
func (l *landing) land(ctx context.Context) error {
	if err := l.fetch(ctx); err != nil {
		return err
	}
	if done, err := l.landedBefore(ctx); done || err != nil {
		return err
	}
	for {
		if err := l.preflight(ctx); err != nil {
			return err
		}
		if err := l.recoverParent(ctx); err != nil {
			return err
		}
		if err := l.checkDestination(ctx); err != nil {
			return err
		}
		err := l.ride(ctx, l.newTicket(ctx))
		if err == nil {
			return nil
		}
		if err = l.retreat(ctx, err); !errors.Is(err, errBaseChanged) {
			return err
		}
	}
}

// landedBefore recognises a merge that died after it had moved the base.
func (l *landing) landedBefore(ctx context.Context) (bool, error) {
	landed, err := l.hasLanded(ctx, l.task.record)
	if !landed {
		return false, err
	}
	f := *l.task.Flight
	status, err := l.task.tree.TrackedStatus(ctx)
	if err != nil || status.Head != f.Candidate || len(status.Changed) > 0 {
		return false, err
	}
	commits, err := l.git.Walk(ctx, []string{f.Candidate}, []string{f.Onto})
	warn(ctx, "an earlier run had already landed %s; finishing up", l.task.Task)
	l.onto, l.built = f.Onto, replayed{candidate: f.Candidate, commits: len(commits), emptied: []string{}}
	return err == nil, err
}

// preflight makes every check that needs no place in the queue, and finds the task's own commits.
func (l *landing) preflight(ctx context.Context) error {
	status, err := l.steadyStatus(ctx, l.task, l.again)
	if err != nil {
		return err
	} else if paths := status.Uncommitted(); len(paths) > 0 {
		return uncommitted(l.task, paths, l.again)
	}
	if err := l.mayLand(ctx, l.task); err != nil {
		return err
	}
	if l.work, _, err = l.workOnBase(ctx, l.task, status.Head); err != nil {
		return err
	}
	if l.work.Fork != "" {
		if l.changes, err = l.git.Changes(ctx, l.work.Fork, status.Head); err != nil {
			return err
		}
	}
	l.at, l.verified, l.built = status.Head, true, replayed{}
	if err := l.vetWork(ctx, l.task, l.work, l.changes, l.again); err != nil {
		return err
	}
	if err := l.requireApproval(ctx); err != nil {
		return err
	}
	return l.secureSubmodules(ctx)
}

// workOnBase is ownWork against the base that the task has now, whose tip it gives too.
func (r *Repo) workOnBase(ctx context.Context, task driven, head string) (w work, tip string, err error) {
	if task.Base != r.trunk {
		// Under its lock the parent is either still there, or has handed its children on.
		err = r.locked(ctx, branchLock(task.Base), func(ctx context.Context) error {
			fresh, err := r.reread(task.record)
			if err == nil && fresh.Base != task.Base {
				warn(ctx, "%s is gone, so %s now lands on %s", task.Base, task.Task, fresh.Base)
			}
			if err == nil {
				*task.record = *fresh
				tip, err = r.landingBase(ctx, task.record)
			}
			return err
		})
	} else {
		tip, err = r.landingBase(ctx, task.record)
	}
	if err != nil {
		return w, "", err
	}
	if w, err = r.ownWork(ctx, task.record, head, tip); w.LeftOut > 0 {
		warn(ctx, "%s was built on %s that %s does not hold; only its own %s will move",
			task.Task, Count(w.LeftOut, "commit"), task.Base, Count(len(w.Commits), "commit"))
	}
	return w, tip, err
}

// verify refuses a worktree that is no longer exactly what was checked or gated.
func (l *landing) verify(ctx context.Context) error {
	if l.verified {
		return nil
	}
	look := l.task.tree.TrackedStatus
	if l.strict {
		look = l.task.tree.Status
	}
	status, err := look(ctx)
	if err != nil {
		return err
	}
	paths := status.Uncommitted()
	if status.Head != l.at && status.Head != "" {
		committed, _ := l.git.Changes(ctx, l.at, status.Head)
		paths = slices.Compact(slices.Sorted(slices.Values(append(paths, changedPaths(committed)...))))
	}
	if len(paths) > 0 || status.Head != l.at || status.Branch != l.task.Branch || l.task.tree.Operation().Name != "" {
		return changedMeanwhile(l.task, paths).With("head", status.Head).Next(l.again)
	}
	l.verified = true
	return nil
}

// build makes the task's candidate on step.Onto, always from the commits it
// came with: an earlier candidate lacks whatever the work under it already had.
func (l *landing) build(ctx context.Context, next train.Step) (news, error) {
	if l.built.commits > 0 && next.Real {
		if landed, err := l.git.IsAncestor(ctx, l.built.candidate, next.Onto); landed || err != nil {
			return func(q *train.Queue) { q.FoundLanded(l.ticket.ID) }, err
		}
	}
	if _, borrowed, err := l.parentOnUnlandedWork(ctx); borrowed || err != nil {
		return nil, cmp.Or(err, errBaseChanged)
	}
	if l.verify(ctx) != nil {
		if err := cmp.Or(l.dropOthersEdits(ctx), l.verify(ctx)); err != nil {
			return nil, err
		}
	}
	if !l.work.isOn(next.Onto) {
		step(ctx, "rebasing %s onto %s", l.task.Task, l.describeOnto(next))
	}
	if err := l.moveTo(ctx, l.work.Head); err != nil {
		return nil, err
	}
	l.onto, l.built = next.Onto, replayed{}
	if vouched, err := l.resumePass(ctx); vouched || err != nil {
		return func(q *train.Queue) { q.Built(l.ticket.ID, l.built.candidate, true) }, err
	}
	built, err := l.replay(ctx, l.task, l.work, next.Onto)
	if err != nil {
		return nil, err
	} else if len(built.conflicts) > 0 {
		return l.conflict(ctx, next, built.conflicts)
	}
	l.built, l.at, l.verified = built, built.candidate, built.candidate == l.at
	err = l.amend(ctx, l.task.record, func(rec *record) { rec.Flight.Candidate = built.candidate })
	if err == nil {
		err = l.followSubmodules(ctx, l.task, l.work.Head)
	}
	return func(q *train.Queue) { q.Built(l.ticket.ID, built.candidate, false) }, err
}

func (l *landing) moveTo(ctx context.Context, commit string) error {
	if err := l.move(ctx, l.task.tree, l.at, commit); err != nil {
		l.verified = false
		return cmp.Or(l.verify(ctx), err)
	}
	from := l.at
	if l.at = commit; from == commit {
		return nil
	}
	return l.followSubmodules(ctx, l.task, from)
}

// resumePass returns to a candidate that already passed this gate from here.
func (l *landing) resumePass(ctx context.Context) (bool, error) {
	p := l.task.Pass
	if p == nil || p.Head != l.work.Head || p.Onto != l.onto || p.Gate != l.gate.fingerprint() {
		return false, nil
	}
	commits, err := l.git.Walk(ctx, []string{p.Candidate}, []string{p.Onto})
	if err != nil || len(commits) == 0 {
		return false, err
	}
	if err := l.guardLooseFiles(ctx, l.task, work{Head: l.at}, p.Candidate); err != nil {
		return false, err
	}
	if err := l.amend(ctx, l.task.record, func(rec *record) { rec.Flight = new(p.flight) }); err != nil {
		return false, err
	}
	if err := l.moveTo(ctx, p.Candidate); err != nil {
		return false, err
	}
	warn(ctx, "%s already passed this gate on this base, so it does not run again", git.Short(p.Candidate))
	l.built, err = l.inspectRebase(ctx, l.task, l.work, l.onto)
	return err == nil, err
}

// conflict hands over a conflict with the real base. One with work that may
// never land is nobody's fault yet: the ticket steps aside.
func (l *landing) conflict(ctx context.Context, next train.Step, paths []string) (news, error) {
	if next.Real {
		if err := l.settle(ctx, l.task.record, paths...); err != nil {
			return nil, err
		}
		l.tryToFollow(ctx, l.task, l.work.Head)
		return nil, fault{conflicted(l.task, paths, l.again)}
	}
	step(ctx, "%s conflicts with work that has not landed; waiting to see whether it does", l.task.Task)
	l.verified = false
	return func(q *train.Queue) { q.Conflicted(l.ticket.ID) }, l.abortRebase(ctx, l.task, next.Onto, false)
}

package arbor

import (
	"context"
	"errors"
	"slices"

	"git-arbor/pkg/internal/git"
)

// flight is the record of intent for a rebase of ours. It is written before
// the rebase starts, so that whoever finds the branch afterwards can tell the
// task's commits from those it was put on, and can put it back.
type flight struct {
	Head      string `json:"head"` // where the branch was
	Onto      string `json:"onto"`
	Candidate string `json:"candidate,omitempty"` // where the rebase left it
}

// pass is a gate that passed. Keeping the candidate's id, not only its tree,
// lets a later merge land the very commit that was gated.
type pass struct {
	flight

	Gate string `json:"gate"`
}

// ownTip is the task's tip without the unlanded work that its merge has put under it.
func (rec *record) ownTip(tip string) string {
	if rec.Flight != nil && rec.Flight.Candidate == tip {
		return rec.Flight.Head
	}
	return tip
}

// hasLanded reports whether a merge that never finished had moved the base.
func (r *Repo) hasLanded(ctx context.Context, rec *record) (bool, error) {
	if rec.Flight == nil {
		return false, nil
	}
	return r.baseHolds(ctx, rec.Base, rec.Flight.Candidate)
}

func (r *Repo) baseHolds(ctx context.Context, base, commit string) (bool, error) {
	tip, err := r.tipOf(ctx, base)
	if err != nil {
		return false, err
	}
	return r.git.IsAncestor(ctx, commit, tip)
}

// settle ends a flight with the branch staying on what it was put on.
func (r *Repo) settle(ctx context.Context, rec *record, conflicts ...string) error {
	return r.amend(ctx, rec, func(rec *record) {
		if rec.Flight != nil {
			rec.builtOn(rec.Flight.Onto)
		}
		rec.Flight, rec.Conflicted = nil, slices.Compact(slices.Sorted(slices.Values(append(rec.Conflicted, conflicts...))))
	})
}

// recoverFlight takes a task off whatever a merge left it on, keeping anything
// that was done in it since. Where edits are in the way it changes nothing, and
// the flight stays on record for the next command.
func (r *Repo) recoverFlight(ctx context.Context, task driven) error {
	f := task.Flight
	if f == nil {
		return nil
	}
	// Before, so that a submodule left behind is not taken for an edit; and after, since HEAD may move.
	if task.tree.Operation().Name == "" {
		_ = r.followSubmodules(ctx, task, f.Head, f.Onto, f.Candidate)
	}
	defer r.tryToFollow(ctx, task, f.Head, f.Onto, f.Candidate, headIfSubmodules(ctx, task.tree))
	ontoIsReal, err := r.baseHolds(ctx, task.Base, f.Onto)
	if err != nil {
		return err
	}
	status, err := task.tree.Status(ctx)
	if err != nil {
		return err
	}
	switch operation := task.tree.Operation(); {
	case operation.Name == "rebase" && operation.Onto == f.Onto && ontoIsReal && len(status.Unmerged) > 0:
		return r.settle(ctx, task.record, status.Unmerged...) // a real conflict, which is the agent's
	case operation.Name == "rebase" && (operation.Onto == f.Onto || operation.Stillborn() && status.Head == f.Head):
		if err := r.abortRebase(ctx, task, f.Onto, true); err != nil {
			return err
		}
		return r.recoverFlight(ctx, task)
	case operation.Name != "" || status.Branch != task.Branch:
		return nil
	case status.Staged && f.Candidate != "":
		if status, err = r.undoHalfMove(ctx, task.tree, status, f.Head, f.Candidate); err != nil {
			return err
		}
	}
	if status.Head == f.Head && f.Candidate != f.Head {
		if f.Candidate == "" && len(status.Uncommitted()) > 0 {
			r.undoTornCheckout(ctx, task.tree, f.Head, f.Onto)
		}
		return r.amend(ctx, task.record, func(rec *record) { rec.Flight = nil })
	}
	return r.unwind(ctx, task, status, ontoIsReal)
}

// unwind is recoverFlight for a branch that was rebased.
func (r *Repo) unwind(ctx context.Context, task driven, status git.Status, ontoIsReal bool) error {
	f := *task.Flight
	landed, err := r.hasLanded(ctx, task.record)
	if err != nil {
		return err
	} else if landed && status.Head == f.Candidate && len(status.Changed) == 0 {
		return nil // merge or remove finishes it
	}
	if f.Candidate == "" {
		if f.Candidate, err = r.candidateFromReflog(ctx, task.record); err != nil {
			return err
		}
	}
	grown, err := r.git.IsAncestor(ctx, f.Candidate, status.Head)
	switch {
	case err != nil:
		return err
	case landed || !grown || !r.git.HasCommit(ctx, f.Head):
		return r.settle(ctx, task.record)
	case status.Head == f.Candidate:
		err = r.move(ctx, task.tree, f.Candidate, f.Head)
	case ontoIsReal:
		return r.settle(ctx, task.record)
	case len(status.Changed) > 0:
		return nil
	default:
		// Commits were made on top of other tasks' work. They go on top of the task's own.
		if task.tree.Rebase(ctx, git.Rebase{Onto: f.Head, Fork: f.Candidate}) != nil {
			return errors.Join(r.abortRebase(ctx, task, f.Head, false), r.settle(ctx, task.record))
		}
	}
	if failure := (*git.Error)(nil); errors.As(err, &failure) && len(status.Uncommitted()) > 0 {
		warn(ctx, "uncommitted changes keep %s rebased on %s; its next merge or sync still takes only its own commits",
			task.Task, git.Short(f.Onto))
		return nil
	} else if err != nil {
		return err
	}
	return r.amend(ctx, task.record, func(rec *record) { rec.Flight = nil })
}

// candidateFromReflog finds where a rebase that outlived its merge left the branch, or "".
func (r *Repo) candidateFromReflog(ctx context.Context, rec *record) (string, error) {
	if rec.Branch == "" {
		return "", nil
	}
	reflog, err := r.git.Reflog(ctx, git.BranchRef(rec.Branch))
	at := slices.IndexFunc(reflog, func(entry git.ReflogEntry) bool { return entry.Commit == rec.Flight.Head })
	if at < 1 || !reflog[at-1].IsRebaseOnto(rec.Flight.Onto) {
		return "", err
	}
	return reflog[at-1].Commit, nil
}

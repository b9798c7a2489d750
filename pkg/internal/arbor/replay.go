package arbor

import (
	"context"
	"errors"
	"slices"

	"git-arbor/pkg/internal/git"
)

// replayed is what came of rebasing a task's work.
type replayed struct {
	candidate string
	commits   int
	emptied   []string // the subjects of commits whose changes were already there
	conflicts []string // if any, the rebase is still in progress
}

// replay rebases a task's own commits from where they are, w.Head, onto a
// commit. It leaves a flight on record for the caller to settle or recover.
func (r *Repo) replay(ctx context.Context, task driven, w work, onto string) (replayed, error) {
	if err := r.amend(ctx, task.record, func(rec *record) { rec.Flight = &flight{Head: w.Head, Onto: onto} }); err != nil {
		return replayed{}, err
	}
	if w.isOn(onto) {
		return replayed{candidate: w.Head, commits: len(w.Commits), emptied: []string{}}, nil
	}
	if err := r.guardLooseFiles(ctx, task, w, onto); err != nil {
		return replayed{}, err
	}
	r.prepareSubmodules(ctx, task.tree, onto)
	var conflicts []string
	err := git.WhileLocked(ctx, func() error {
		failure := task.tree.Rebase(ctx, w.rebaseOnto(onto))
		for left := len(w.Commits); left > 0 && failure != nil && conflictsWithCopy(ctx, task, onto); left-- {
			failure = task.tree.SkipCommit(ctx)
		}
		if failure == nil || leaseIntact(ctx, task.Task) != nil {
			return failure
		}
		ctx := context.WithoutCancel(ctx)
		status, err := task.tree.TrackedStatus(ctx)
		if conflicts = status.Unmerged; err != nil || len(conflicts) > 0 {
			return err
		}
		if task.tree.Operation().Name == "" && len(status.Changed) > 0 && !git.IsTorn(failure) {
			return changedMeanwhile(task, status.Changed)
		}
		err = r.abortRebase(ctx, task, onto, false)
		if git.IsTorn(failure) {
			r.undoTornCheckout(ctx, task.tree, w.Head, onto)
		}
		return errors.Join(failure, err)
	})
	if err != nil || len(conflicts) > 0 {
		return replayed{conflicts: conflicts}, err
	}
	return r.inspectRebase(ctx, task, w, onto)
}

// conflictsWithCopy is true of a commit that a guest got from the branch it was cut from, and that
// another has taken to the base since. Plain git rebase passes over it, too.
func conflictsWithCopy(ctx context.Context, task driven, onto string) bool {
	if !task.isGuest() || task.tree.Operation().Name != "rebase" || !task.tree.StoppedAtCopy(ctx, onto) {
		return false
	}
	status, err := task.tree.TrackedStatus(ctx)
	return err == nil && len(status.Unmerged) > 0 && len(status.Unstaged) == 0 // skipping discards edits
}

// inspectRebase accounts for each of the task's commits after a rebase.
func (r *Repo) inspectRebase(ctx context.Context, task driven, w work, onto string) (result replayed, err error) {
	if task.Branch != "" {
		result.candidate, err = r.git.Tip(ctx, task.Branch)
	} else {
		result.candidate, err = r.git.Head(ctx, git.Worktree{GitDir: task.tree.GitDir})
	}
	if err != nil {
		return result, err
	}
	after, err := r.git.Walk(ctx, []string{result.candidate}, []string{onto})
	if err != nil {
		return result, err
	}
	unmatched := map[string]int{}
	for _, commit := range after {
		unmatched[commit.Subject]++
	}
	missing := len(w.Commits) - len(w.merges()) - len(after)
	if missing < 0 { // one was committed in the instant before the rebase, or by a hook
		return result, errors.Join(changedMeanwhile(task, nil), r.settle(ctx, task.record))
	}
	result.commits, result.emptied = len(after), []string{}
	for _, commit := range slices.Backward(w.Commits) {
		if len(commit.Parents) > 1 || len(result.emptied) == missing {
			continue
		}
		if unmatched[commit.Subject]--; unmatched[commit.Subject] < 0 {
			result.emptied = append(result.emptied, commit.Subject)
		}
	}
	return result, r.carryApproval(ctx, task.record, w.Head, result.candidate)
}

// guardLooseFiles refuses a rebase that would write over a file that git does
// not track: one that onto adds, or that the task committed and then untracked.
func (r *Repo) guardLooseFiles(ctx context.Context, task driven, w work, onto string) error {
	changes, err := r.git.Changes(ctx, w.Head, onto)
	if err != nil {
		return err
	}
	paths := changedPaths(slices.DeleteFunc(changes, func(change git.Change) bool { return change.Kind != 'A' }))
	if len(w.Commits) > 1 {
		var spans []git.Span
		for _, commit := range w.Commits {
			if len(commit.Parents) == 1 {
				spans = append(spans, git.Span{From: commit.Parents[0], To: commit.ID})
			}
		}
		stats, err := r.git.Stats(ctx, spans)
		if err != nil {
			return err
		}
		for _, stat := range stats {
			paths = append(paths, stat.Paths...)
		}
	}
	if len(occupied(task.tree, paths)) == 0 {
		return nil
	}
	status, err := task.tree.FullStatus(ctx)
	if obstacles := inTheWay(task.tree, status, paths); err == nil && len(obstacles) > 0 {
		return Refuse(Dirty, "rebasing %s would overwrite files that are in no commit", task.Task).withPaths(obstacles).
			Say("Nothing was changed. Move them out of the way, then try again.")
	}
	return err
}

// changedMeanwhile refuses a worktree that was changed under a running command.
func changedMeanwhile(task driven, paths []string) *Refusal {
	return Refuse(Dirty, "%s was changed while it was being rebased, gated or waiting", task.Task).withPaths(paths).
		Say("Nothing landed, the change is kept, and no attempt was spent. Commit it or undo it, then try again.").
		With("changed", "waiting")
}

// conflicted hands a rebase that stopped on the real base to the agent.
func conflicted(task driven, paths []string, again string) *Refusal {
	return Refuse(Conflict, "%s conflicts with %s", task.Task, task.Base).withPaths(paths).With("base", task.Base).
		Say("The rebase is still in progress in %s, and %s is untouched.", task.Worktree, task.Base).
		Next("edit those files, then git add them", "GIT_EDITOR=true git rebase --continue", again)
}

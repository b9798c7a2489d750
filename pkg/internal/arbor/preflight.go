package arbor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// steadyStatus recovers from an earlier command, then refuses a worktree that
// is halfway through something or off its branch. again is the command to repeat.
func (r *Repo) steadyStatus(ctx context.Context, task driven, again string) (git.Status, error) {
	if err := r.recoverFlight(ctx, task); err != nil {
		return git.Status{}, err
	}
	status, err := task.tree.WithHiddenEdits(ctx, task.tree.Status)
	if err != nil {
		return status, err
	} else if len(status.Hidden) > 0 {
		warn(ctx, "git status does not show the edit to %s, which is marked assume-unchanged or skip-worktree", status.Hidden[0])
	}
	if !task.isGuest() { // a pattern such as !*.md outranks our exclusion
		status.Untracked = slices.DeleteFunc(status.Untracked, func(path string) bool { return path == plan.FileName })
	}
	switch operation := task.tree.Operation().Name; {
	case operation == "bisect":
		return status, Refuse(Usage, "%s is in the middle of a bisect", task.Task).Next("git bisect reset", again)
	case operation != "":
		if len(status.Unmerged) > 0 && task.Flight == nil {
			err = r.settle(ctx, task.record, status.Unmerged...)
		}
		return status, errors.Join(Refuse(Conflict, "%s is in the middle of a %s", task.Task, operation).
			withPaths(status.Unmerged).With("operation", operation).
			Say("Nothing was changed, and no attempt was spent. Finish it in %s, or give it up with git %s --abort.", task.Worktree, operation).
			Next("resolve any conflicts, then git add the files", "GIT_EDITOR=true git "+operation+" --continue", again), err)
	case status.Branch != task.Branch:
		return status, Refuse(Usage, "the worktree of %s is on %s, not on %s", task.Task, cmp.Or(status.Branch, "a detached HEAD"), task.Branch).
			Say("Nothing was changed. Put the work on the task's branch first.").Next("git switch "+task.Branch, again)
	}
	return status, nil
}

func uncommitted(task driven, paths []string, again string) *Refusal {
	return Refuse(Dirty, "%s has uncommitted changes", task.Task).withPaths(paths).
		Say("Nothing was changed. Commit them, or delete what is not wanted.").Next("git add -A && git commit", again)
}

// mayLand refuses a task that has to stop and wait for a person.
func (r *Repo) mayLand(ctx context.Context, task driven) error {
	if task.isGuest() {
		return nil
	}
	name := task.Task
	if r.attemptsLeft(task.record) == 0 {
		return Refuse(BudgetExhausted, "%s has spent its %s", name, Count(task.MergeAttempts, "merge attempt")).
			With("mergeAttempts", task.MergeAttempts).
			Say("Nothing was changed. Hand it to a person, who can grant more with retry, or redo it on today's %s.", task.Base).
			Next("git arbor escalate <reason> --task "+name, "git arbor remove "+name)
	}
	parsed, err := planOrBlocked(task.record)
	if err != nil {
		return err
	} else if open := parsed.Open(); len(open) > 0 {
		return blockedBy(task.record, open)
	}
	escalation := task.lastEscalation()
	if escalation == nil {
		return nil
	}
	if !checkedSince(escalation, parsed) {
		return Refuse(Blocked, "%s is escalated, and waits for a person: %s", name, firstLine(escalation.Reason)).
			With("status", Escalated).Say("Nothing was changed. Once they have answered, take the task up again.").
			Next("git arbor claim " + name)
	}
	return r.amend(ctx, task.record, func(rec *record) { rec.Status = Working })
}

// vetWork refuses commits that should not reach the base as they are.
func (r *Repo) vetWork(ctx context.Context, task driven, w work, changes []git.Change, again string) error {
	if slices.Contains(changes, git.Change{Path: plan.FileName, Kind: 'A'}) && !task.isGuest() {
		return Refuse(Dirty, "%s commits its %s, which would replace every other task's plan", task.Task, plan.FileName).
			With("paths", []string{plan.FileName}).Say("Nothing was changed.").
			Next("git rm --cached "+plan.FileName+" && git commit --amend --no-edit", again)
	}
	markers, err := r.leftoverMarkers(ctx, task.record, w, changes)
	if err != nil {
		return err
	} else if len(markers) > 0 {
		var paths, lines []string
		for _, line := range markers {
			paths, lines = append(paths, line.Path), append(lines, fmt.Sprintf("%s:%d: %s", line.Path, line.Number, line.Text))
		}
		return Refuse(Conflict, "%s has committed conflict markers", task.Task).list(lines).
			With("paths", slices.Compact(paths)).With("lines", markers).
			Say("Nothing was changed, and no attempt was spent. Resolve those lines and commit.").Next(again)
	}
	return r.mayRebase(ctx, task, w)
}

// mayRebase refuses work that a rebase would add to or take from.
func (r *Repo) mayRebase(ctx context.Context, task driven, w work) error {
	if err := r.refuseOthersCommits(ctx, task, w); err != nil {
		return err
	}
	return r.refuseLossyMerges(ctx, task, w)
}

// refuseOthersCommits catches a task that merged, or was rebased on, another
// task's branch by hand. Those commits may be waiting for an answer or a review.
func (r *Repo) refuseOthersCommits(ctx context.Context, task driven, w work) error {
	if len(w.Taken) == 0 {
		return nil
	}
	branches, err := r.git.BranchesContaining(ctx, w.roots()...)
	if err != nil {
		return err
	}
	taken := setOf(w.Taken)
	for _, branch := range slices.DeleteFunc(branches, func(branch string) bool { return branch == task.Branch }) {
		other := r.owner(branch)
		if other == nil || r.isStackedOn(other, task.record) {
			continue
		}
		reflog, err := r.git.Reflog(ctx, git.BranchRef(branch))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(reflog, func(e git.ReflogEntry) bool { return madeHere(e) && taken[e.Commit] }) {
			return Refuse(Usage, "%s holds commits of the task %s, which has not landed", task.Task, other.Task).With("otherTask", other.Task).
				Say("Nothing was changed. A task lands only its own commits: stack it on %s, or wait for that to land or be removed.", other.Task).
				Next("git arbor sync "+task.Task+" --base "+branch, "git arbor wait "+other.Task)
		}
	}
	return nil
}

// leftoverMarkers finds conflict markers that the task added to files that
// conflicted. In any other file they may be meant, as in a test's fixture.
func (r *Repo) leftoverMarkers(ctx context.Context, rec *record, w work, changes []git.Change) ([]git.Line, error) {
	lines, err := r.git.MarkerLines(ctx, w.Head, changedPaths(changes))
	if len(lines) == 0 || err != nil {
		return nil, err
	}
	// Conflicts after the first, and those of a rebase run by hand, were never
	// shown to us. But git closes each with the commit that it was applying.
	conflicted := setOf(rec.Conflicted)
	for _, line := range lines {
		if !conflicted[line.Path] && strings.HasPrefix(line.Text, ">") && slices.ContainsFunc(w.Commits, func(commit git.Commit) bool {
			return strings.HasSuffix(line.Text, " ("+commit.Subject+")")
		}) {
			conflicted[line.Path] = true
		}
	}
	inherited, err := r.git.MarkerLines(ctx, w.Fork, slices.Collect(maps.Keys(conflicted)))
	had := map[git.Line]int{}
	for _, line := range inherited {
		had[git.Line{Path: line.Path, Text: line.Text}]++
	}
	return slices.DeleteFunc(lines, func(line git.Line) bool {
		key := git.Line{Path: line.Path, Text: line.Text}
		had[key]--
		return had[key] >= 0 || !conflicted[line.Path]
	}), err
}

// refuseLossyMerges guards changes that only a merge commit holds, which a
// rebase drops without a word. Conflicts that it resolved simply come up again.
func (r *Repo) refuseLossyMerges(ctx context.Context, task driven, w work) error {
	for _, merge := range w.merges() {
		automatic, conflicts, err := r.git.MergeTrees(ctx, merge.Parents[0], merge.Parents[1])
		if err != nil {
			return err
		}
		changes, err := r.git.Changes(ctx, automatic, merge.ID)
		if err != nil {
			return err
		}
		resolved := setOf(conflicts)
		extra := slices.DeleteFunc(changedPaths(changes), func(path string) bool { return resolved[path] })
		if len(extra) > 0 {
			return Refuse(Usage, "the merge commit %s has changes of its own, which rebasing would drop", git.Short(merge.ID)).
				withPaths(extra).Say("Nothing was changed. History stays linear, so make the task's work ordinary commits.").
				Next("git reset --soft " + git.Short(w.Fork) + " && git commit")
		}
	}
	return nil
}

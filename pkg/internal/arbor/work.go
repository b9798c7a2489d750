package arbor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
)

// work is a task's own commits: those on its branch that neither its base nor
// anything it was ever built on holds.
type work struct {
	Head    string
	Commits []git.Commit // newest first
	Fork    string       // what they are built on; Head if there are none, "" if history is unrelated
	Forks   []string     // more than one when a merge joined unrelated lines
	LeftOut int          // commits under them that the base no longer holds
	Taken   []string     // those of Commits that may have been made elsewhere
}

// ownWork finds the task's own commits, up to head.
func (r *Repo) ownWork(ctx context.Context, rec *record, head, baseTip string) (work, error) {
	var reflog []git.ReflogEntry
	read := make(chan error, 1)
	go func() {
		var err error
		if head != baseTip && baseTip != "" && rec.Branch != "" {
			reflog, err = r.git.Reflog(ctx, git.BranchRef(rec.Branch))
		}
		read <- err
	}()
	unlanded, err := r.git.Walk(ctx, []string{head}, []string{baseTip})
	if err = cmp.Or(err, <-read); err != nil {
		return work{}, err
	}

	// The task may have been rebased by hand onto a tip that the base then dropped.
	var borrowed []string
	if !rec.isGuest() { // which brought all that its branch has
		borrowed = notMadeIn(reflog, unlanded)
	}
	if len(borrowed) > 0 {
		tips, err := r.git.Reflog(ctx, r.baseRef(rec.Base))
		if err != nil {
			return work{}, err
		}
		borrowed = r.borrowed(ctx, rec, borrowed, tips)
	}
	own, foreign, edge := unlanded, slices.Concat(rec.foreign(), borrowed), boundary(unlanded)
	if slices.ContainsFunc(foreign, func(commit string) bool { return commit != baseTip && !slices.Contains(edge, commit) }) {
		if own, err = r.git.Walk(ctx, []string{head}, append(foreign, baseTip)); err != nil {
			return work{}, err
		}
	}

	w := work{Head: head, Commits: own, Fork: head, LeftOut: len(unlanded) - len(own), Taken: notMadeIn(reflog, own)}
	if len(own) > 0 {
		w.Forks, err = r.git.Independent(ctx, boundary(own))
		w.Fork = cmp.Or(w.Forks...)
	}
	return w, err
}

// notMadeIn picks the commits that a branch's reflog does not show being made.
// With no reflog to tell it picks none: landing a commit is a safer mistake than dropping it.
func notMadeIn(reflog []git.ReflogEntry, commits []git.Commit) (ids []string) {
	made := map[string]bool{}
	for _, entry := range reflog {
		made[entry.Commit] = made[entry.Commit] || madeHere(entry)
	}
	for _, commit := range commits {
		if len(reflog) > 0 && !made[commit.ID] {
			ids = append(ids, commit.ID)
		}
	}
	return ids
}

// borrowed keeps the commits that were once the tip of another branch. What the task's
// branch came with is its own, such as a commit that was made on trunk by mistake and moved.
func (r *Repo) borrowed(ctx context.Context, rec *record, ids []string, tips []git.ReflogEntry) []string {
	wasTip := map[string]bool{}
	for _, entry := range tips {
		wasTip[entry.Commit] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		if !wasTip[id] {
			return true
		}
		brought, _ := r.git.IsAncestor(ctx, id, rec.Brought)
		return brought
	})
}

// madeHere reports whether a reflog entry is that of making its commit, not of moving to it.
func madeHere(entry git.ReflogEntry) bool {
	action, _, _ := strings.Cut(entry.Why, ":")
	if strings.Contains(action, "finish") {
		return !entry.IsRebaseOnto(entry.Commit)
	}
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, strings.SplitN(action, " ", 2)[0])
}

// boundary lists the parents of commits that are not among them.
func boundary(commits []git.Commit) (edge []string) {
	seen := make(map[string]bool, len(commits))
	for _, commit := range commits {
		seen[commit.ID] = true
	}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			if !seen[parent] {
				seen[parent], edge = true, append(edge, parent)
			}
		}
	}
	return edge
}

// roots lists the commits with which the work's lines begin.
func (w work) roots() (ids []string) {
	edge := boundary(w.Commits)
	for _, commit := range w.Commits {
		if len(commit.Parents) == 0 || slices.Contains(edge, commit.Parents[0]) {
			ids = append(ids, commit.ID)
		}
	}
	return ids
}

// merges lists the work's merge commits, which a rebase flattens.
func (w work) merges() []git.Commit {
	return slices.DeleteFunc(slices.Clone(w.Commits), func(c git.Commit) bool { return len(c.Parents) < 2 })
}

// isOn reports whether the work is already a straight line from onto.
func (w work) isOn(onto string) bool { return w.Fork == onto && len(w.merges()) == 0 }

// rebaseOnto says how to move exactly this work.
func (w work) rebaseOnto(onto string) git.Rebase {
	if len(w.Forks) > 1 || w.Fork == "" || len(w.merges()) > 0 {
		return git.Rebase{Onto: onto, Fork: cmp.Or(w.Fork, onto), Commits: w.Commits}
	}
	return git.Rebase{Onto: onto, Fork: w.Fork}
}

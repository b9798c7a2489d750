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
}

// ownWork finds the task's own commits, up to head.
func (r *Repo) ownWork(ctx context.Context, rec *record, head, baseTip string) (work, error) {
	var reflog []git.ReflogEntry
	read := make(chan error, 1)
	go func() {
		var err error
		if head != baseTip && baseTip != "" && rec.Branch != "" {
			reflog, err = r.git.Reflog(ctx, r.baseRef(rec.Base))
		}
		read <- err
	}()
	unlanded, err := r.git.Walk(ctx, []string{head}, []string{baseTip})
	if err = cmp.Or(err, <-read); err != nil {
		return work{}, err
	}

	// The task may have been rebased by hand onto a tip that the base then dropped.
	borrowed, err := r.borrowed(ctx, rec, unlanded, reflog)
	if err != nil {
		return work{}, err
	}
	own, foreign, edge := unlanded, slices.Concat(rec.foreign(), borrowed), boundary(unlanded)
	if slices.ContainsFunc(foreign, func(commit string) bool { return commit != baseTip && !slices.Contains(edge, commit) }) {
		if own, err = r.git.Walk(ctx, []string{head}, append(foreign, baseTip)); err != nil {
			return work{}, err
		}
	}

	w := work{Head: head, Commits: own, Fork: head, LeftOut: len(unlanded) - len(own)}
	if len(own) > 0 {
		w.Forks, err = r.git.Independent(ctx, boundary(own))
		w.Fork = cmp.Or(w.Forks...)
	}
	return w, err
}

// borrowed picks the commits that were once the tip of another branch, unless
// the task's own reflog shows that they were made in the task.
func (r *Repo) borrowed(ctx context.Context, rec *record, commits []git.Commit, tips []git.ReflogEntry) ([]string, error) {
	wasTip := map[string]bool{}
	for _, tip := range tips {
		wasTip[tip.Commit] = true
	}
	var borrowed []string
	for _, commit := range commits {
		if wasTip[commit.ID] {
			borrowed = append(borrowed, commit.ID)
		}
	}
	if len(borrowed) == 0 {
		return nil, nil
	}
	// What a branch came with is its own, such as a commit that was made on trunk by mistake and moved.
	borrowed = slices.DeleteFunc(borrowed, func(commit string) bool {
		brought, _ := r.git.IsAncestor(ctx, commit, rec.Brought)
		return brought
	})
	own, err := r.git.Reflog(ctx, git.BranchRef(rec.Branch))
	// With no reflog to tell, landing a commit is a safer mistake than dropping it.
	return slices.DeleteFunc(borrowed, func(commit string) bool {
		return len(own) == 0 || slices.ContainsFunc(own, func(e git.ReflogEntry) bool { return e.Commit == commit && madeHere(e) })
	}), err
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

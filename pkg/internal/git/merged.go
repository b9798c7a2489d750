package git

import (
	"context"
	"strings"
)

// Bounds on the search for a squash merge. Past them work counts as unmerged, which loses nothing.
const (
	maxSquashPaths      = 200
	maxSquashCandidates = 200
)

// MergedAs finds the commit of base's history that brought in all of head's
// changes: head itself, or a squashed or rebased copy. It gives "" if there is none.
func (r *Repo) MergedAs(ctx context.Context, head, base string) (string, error) {
	if head == "" {
		return "", nil
	} else if held, err := r.IsAncestor(ctx, head, base); err != nil {
		return "", err
	} else if held {
		return head, nil
	}
	commits, trees, err := r.squashCandidates(ctx, head, base)
	if len(commits) == 0 || err != nil {
		return "", err
	}
	scratch, err := r.NewScratch()
	if err != nil {
		return "", err
	}
	defer scratch.Close()
	for _, entry := range r.Config { // a driver that keeps "ours" would make any work look merged
		if strings.HasPrefix(entry.Key, "merge.") && strings.HasSuffix(entry.Key, ".driver") {
			scratch.runner = scratch.configured(entry.Key + "=false")
		}
	}
	merges := make([]*TrialMerge, len(commits))
	for i, commit := range commits {
		merges[i] = &TrialMerge{Ours: commit, Theirs: head}
	}
	if err := scratch.Try(ctx, merges); err != nil {
		return "", err
	}
	for i, merge := range merges {
		if len(merge.Conflicts) == 0 && merge.Tree == trees[i] { // head adds nothing to it
			return commits[i], nil
		}
	}
	return "", nil
}

// squashCandidates lists, oldest first and with their trees, the commits of base that touch what head changed.
// The tip alone would not do: later commits may have rewritten the same lines.
func (r *Repo) squashCandidates(ctx context.Context, head, base string) (commits, trees []string, err error) {
	fork, err := r.line(ctx, "merge-base", head, base)
	if exited(err, 1) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	changes, err := r.Changes(ctx, fork, head)
	if len(changes) == 0 { // commits that cancel out are in no other's changes
		return nil, nil, err
	}
	args := []string{"rev-list", "--reverse", "--first-parent", "--no-commit-header", "--format=%H %T", base, "^" + head, "--"}
	if len(changes) <= maxSquashPaths {
		for _, change := range changes {
			args = append(args, ":(top,literal)"+change.Path)
		}
	}
	out, err := r.read(ctx, args...)
	lines := fields(out, "\n")
	if excess := len(lines) - maxSquashCandidates; excess > 0 {
		lines = append(lines[:maxSquashCandidates/2], lines[maxSquashCandidates/2+excess:]...)
	}
	for _, line := range lines {
		commit, tree, _ := strings.Cut(line, " ")
		commits, trees = append(commits, commit), append(trees, tree)
	}
	return commits, trees, err
}

// RemoteBranch is a branch of a remote.
type RemoteBranch struct{ Remote, Branch string }

// RemoteBranchesContaining lists the remotes' branches that held commit when they were last fetched.
func (r *Repo) RemoteBranchesContaining(ctx context.Context, commit string) (found []RemoteBranch, err error) {
	out, err := r.read(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "--contains="+commit, "refs/remotes/")
	for _, name := range fields(out, "\n") {
		for i, c := range name { // a remote's name can have slashes too
			if c == '/' && r.HasRemote(name[:i]) && name[i+1:] != "HEAD" {
				found = append(found, RemoteBranch{Remote: name[:i], Branch: name[i+1:]})
			}
		}
	}
	return found, err
}

package git

import (
	"context"
	"slices"
	"strings"
)

// Commit is one commit of a walk.
type Commit struct {
	ID      string
	Parents []string
	Subject string
}

// Walk lists the commits that tips reach and hidden do not, children before
// parents. A hidden commit that git has since pruned hides nothing.
func (r *Repo) Walk(ctx context.Context, tips, hidden []string) ([]Commit, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	var revisions strings.Builder
	for _, tip := range tips {
		revisions.WriteString(tip + "\n")
	}
	for _, commit := range hidden {
		if commit != "" {
			revisions.WriteString("^" + commit + "\n")
		}
	}
	out, err := r.input(revisions.String()).read(ctx, "rev-list", "--topo-order", "--no-commit-header",
		"--encoding=UTF-8", "--format=%H %P%x00%s", "--ignore-missing", "--stdin")
	return parseCommits(out), err
}

func parseCommits(out []byte) (commits []Commit) {
	for _, line := range fields(out, "\n") {
		family, subject, _ := strings.Cut(line, "\x00")
		if ids := strings.Fields(family); len(ids) > 0 {
			commits = append(commits, Commit{ID: ids[0], Parents: ids[1:], Subject: subject})
		}
	}
	return commits
}

// IsAncestor reports whether descendant is, or is built on, ancestor.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	if ancestor == "" || descendant == "" || ancestor == descendant {
		return ancestor != "" && ancestor == descendant, nil
	}
	_, err := r.read(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
	if exited(err, 1) || exited(err, 128) && !r.HasCommit(ctx, ancestor) {
		return false, nil
	}
	return err == nil, err
}

// HasCommit reports whether git still holds a commit.
func (r *Repo) HasCommit(ctx context.Context, commit string) bool {
	_, err := r.read(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// Independent leaves out the commits that another of them is built on.
func (r *Repo) Independent(ctx context.Context, commits []string) ([]string, error) {
	if len(commits) < 2 {
		return commits, nil
	}
	out, err := r.read(ctx, append([]string{"merge-base", "--independent"}, commits...)...)
	return fields(out, "\n"), err
}

// Keepsake makes a commit that only holds on to a tree and other commits. It is
// ours, so it needs neither the user's identity nor their signature.
func (r *Repo) Keepsake(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for i, parent := range parents {
		if parent != "" && !slices.Contains(parents[:i], parent) {
			args = append(args, "-p", parent)
		}
	}
	return r.with("GIT_AUTHOR_NAME=git-arbor", "GIT_AUTHOR_EMAIL=git-arbor@localhost",
		"GIT_COMMITTER_NAME=git-arbor", "GIT_COMMITTER_EMAIL=git-arbor@localhost").line(ctx, args...)
}

// FileAt reads a file as a commit has it; found is false if it has none.
func (r *Repo) FileAt(ctx context.Context, commit, path string) (content []byte, found bool, err error) {
	out, err := r.input(commit+":"+path+"\x00").read(ctx, "cat-file", "-z", "--batch=%(objecttype)")
	if text, ok := strings.CutPrefix(string(out), "blob\n"); ok && err == nil {
		return []byte(strings.TrimSuffix(text, "\n")), true, nil
	}
	return nil, false, err
}

// MergeTrees merges two commits in memory, and gives the tree and the paths that conflict.
func (r *Repo) MergeTrees(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	out, err := r.read(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages",
		"--allow-unrelated-histories", ours, theirs)
	entries := fields(out, "\x00")
	if len(entries) == 0 || err != nil && !exited(err, 1) {
		return "", nil, err
	}
	return entries[0], slices.Compact(entries[1:]), nil
}

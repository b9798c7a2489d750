package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const headsPrefix = "refs/heads/"

// BranchRef is a branch's full name, which no tag can shadow.
func BranchRef(branch string) string { return headsPrefix + branch }

// BranchName is the branch that a full ref names, or "" for any other ref.
func BranchName(ref string) string {
	if branch, ok := strings.CutPrefix(ref, headsPrefix); ok {
		return branch
	}
	return ""
}

// ValidBranch reports whether git would accept name for a branch.
func ValidBranch(name string) bool {
	return name != "HEAD" && plumbing.NewBranchReferenceName(name).Validate() == nil
}

// Short abbreviates a commit id for people.
func Short(commit string) string { return commit[:min(len(commit), 7)] }

// refFiles reads refs with no process, or is nil where go-git would misread
// them. It is made anew for each look-up, since a storage goes stale.
func (r *Repo) refFiles() storer.ReferenceStorer {
	if storage := r.ConfigValue("extensions.refstorage"); storage != "" && storage != "files" || r.ConfigBool("core.prefersymlinkrefs") {
		return nil
	}
	if format := r.ConfigValue("extensions.objectformat"); format != "" && format != "sha1" {
		return nil
	}
	return filesystem.NewStorage(osfs.New(r.CommonDir), nil)
}

// Resolve gives the commit id that a full ref name points at, or "" if there is no such ref.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	if plumbing.ReferenceName(ref).Validate() != nil {
		return "", nil //nolint:nilerr // a name that git forbids names nothing
	}
	if files := r.refFiles(); files != nil {
		found, err := storer.ResolveReference(files, plumbing.ReferenceName(ref))
		if err == nil && !found.Hash().IsZero() {
			return found.Hash().String(), nil
		} else if errors.Is(err, plumbing.ErrReferenceNotFound) {
			return "", nil
		}
	}
	refs, err := r.Refs(ctx, ref)
	return refs[ref], err
}

// Tip gives the commit id of a branch, or "" if there is no such branch.
func (r *Repo) Tip(ctx context.Context, branch string) (string, error) {
	return r.Resolve(ctx, BranchRef(branch))
}

// SymbolicRef gives the ref that name, such as the main worktree's HEAD, points at, or "".
func (r *Repo) SymbolicRef(ctx context.Context, name string) (string, error) {
	if target, err := os.Readlink(filepath.Join(r.CommonDir, name)); err == nil && strings.HasPrefix(target, "refs/") {
		return target, nil // a link outlives the core.preferSymlinkRefs that made it
	}
	if files := r.refFiles(); files != nil {
		found, err := files.Reference(plumbing.ReferenceName(name))
		if err == nil {
			return found.Target().String(), nil
		} else if errors.Is(err, plumbing.ErrReferenceNotFound) {
			return "", nil
		}
	}
	target, err := r.line(ctx, "symbolic-ref", "--quiet", name)
	if exited(err, 1) {
		return "", nil
	}
	return target, err
}

// Refs maps the full names of the refs at or under the given prefixes to their ids.
func (r *Repo) Refs(ctx context.Context, prefixes ...string) (map[string]string, error) {
	out, err := r.read(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...)
	refs := map[string]string{}
	for _, line := range fields(out, "\n") {
		id, name, _ := strings.Cut(line, " ")
		refs[name] = id
	}
	return refs, err
}

// Branches maps every local branch to its tip.
func (r *Repo) Branches(ctx context.Context) (map[string]string, error) {
	refs, err := r.Refs(ctx, headsPrefix)
	branches := make(map[string]string, len(refs))
	for ref, id := range refs {
		branches[BranchName(ref)] = id
	}
	return branches, err
}

// BranchesContaining lists the local branches that hold any of the commits.
func (r *Repo) BranchesContaining(ctx context.Context, commits ...string) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(refname:lstrip=2)"}
	for _, commit := range commits {
		args = append(args, "--contains="+commit)
	}
	out, err := r.read(ctx, append(args, headsPrefix)...)
	return fields(out, "\n"), err
}

// UpdateRef moves ref from one commit to another, and fails if it is anywhere
// else. An empty from means that the ref must not exist yet.
func (r *Repo) UpdateRef(ctx context.Context, ref, from, to, why string) error {
	_, err := r.write(ctx, "update-ref", "-m", why, ref, to, from)
	return err
}

// DeleteRefs deletes refs together, each only if it is at the commit given, or anywhere for "".
func (r *Repo) DeleteRefs(ctx context.Context, refs map[string]string) error {
	if len(refs) == 0 {
		return nil
	}
	var script strings.Builder
	for ref, at := range refs {
		script.WriteString("delete " + ref + "\x00" + at + "\x00")
	}
	_, err := r.input(script.String()).write(ctx, "update-ref", "--no-deref", "-z", "--stdin")
	return err
}

// ReflogEntry is one position that a ref has had.
type ReflogEntry struct{ Commit, Why string }

// Reflog gives a ref's positions, newest first; none if it keeps no log.
func (r *Repo) Reflog(ctx context.Context, ref string) ([]ReflogEntry, error) {
	out, err := r.read(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--ignore-missing",
		"--format=%H %gs", "-z", ref, "--")
	var entries []ReflogEntry
	for _, line := range fields(out, "\x00") {
		commit, why, _ := strings.Cut(line, " ")
		entries = append(entries, ReflogEntry{Commit: commit, Why: why})
	}
	return entries, err
}

// IsRebaseOnto reports whether the entry is the end of a rebase onto commit.
func (e ReflogEntry) IsRebaseOnto(commit string) bool {
	return strings.Contains(e.Why, "finish") && strings.HasSuffix(e.Why, " onto "+commit)
}

// LastMoved is when a branch last moved, by its reflog. It fails if there is none.
func (r *Repo) LastMoved(ctx context.Context, branch string) (time.Time, error) {
	entry, err := r.line(ctx, "log", "--walk-reflogs", "--no-show-signature", "--max-count=1", "--date=unix", "--format=%gd", BranchRef(branch), "--")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(strings.TrimSuffix(entry[strings.LastIndex(entry, "{")+1:], "}"), 10, 64)
	return time.Unix(seconds, 0), err
}

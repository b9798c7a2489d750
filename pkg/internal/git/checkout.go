package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Populate writes the files of a worktree that was registered without them.
// Even two cores gain from many workers: git shares files out by count, not by
// size, and a worker often waits for the disk.
func (t *Tree) Populate(ctx context.Context) error {
	_, err := t.configured("checkout.workers=16").write(ctx, "read-tree", "-u", "--reset", "HEAD")
	return err
}

// AnnounceCheckout runs the user's post-checkout hook, as git does for a new worktree.
func (r *Repo) AnnounceCheckout(ctx context.Context, t *Tree, head string) error {
	if _, err := os.Stat(filepath.Join(r.CommonDir, "hooks", "post-checkout")); err != nil && !r.configuresHooks() {
		return nil //nolint:nilerr // no hook, so no process
	}
	_, err := t.writeOnce(ctx, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(head)), head, "1")
	return err
}

func (r *Repo) configuresHooks() bool {
	return slices.ContainsFunc(r.Config, func(entry ConfigEntry) bool {
		return entry.Key == "core.hookspath" || strings.HasPrefix(entry.Key, "hook.") || strings.HasPrefix(entry.Key, "includeif.")
	})
}

// Attach puts the worktree on a branch without touching a file.
func (t *Tree) Attach(ctx context.Context, branch string) error {
	_, err := t.write(ctx, "symbolic-ref", "-m", "checkout: moving to "+branch, "HEAD", BranchRef(branch))
	return err
}

// Detach moves HEAD, and no branch, to a commit without touching a file.
func (t *Tree) Detach(ctx context.Context, commit string) error {
	_, err := t.write(ctx, "update-ref", "--no-deref", "HEAD", commit)
	return err
}

// RefreshIndex brings the index's record of file times up to date.
func (t *Tree) RefreshIndex(ctx context.Context) error {
	_, err := t.write(ctx, "update-index", "-q", "--refresh", "--force-write-index")
	return err
}

// Move takes HEAD and the files from one commit to another. It fails if HEAD
// is elsewhere or an edit is in the way, and carries other edits along. Unlike
// a reset it cannot drop a commit made since the caller last looked.
func (t *Tree) Move(ctx context.Context, from, to, why string) error {
	if from == to {
		return nil
	}
	return t.script(ctx, "read-tree", moveScript, from, to, why)
}

// moveScript is one write, so that a kill cannot fall between the files and
// HEAD. Whichever half fails, the other is left as it was, if the disk has room.
const moveScript = `git update-index -q --refresh >/dev/null
git update-ref -m "$3" HEAD "$2" "$1" || exit
git read-tree --no-recurse-submodules -u -m "$1" "$2" && exit
failed=$?
git update-ref -m "$3: undone" HEAD "$1" "$2"
exit $failed`

// IndexHolds reports whether what is staged is exactly a commit's tree.
func (t *Tree) IndexHolds(ctx context.Context, commit string) bool {
	_, err := t.read(ctx, "diff-index", "--cached", "--quiet", "--ignore-submodules=none", commit, "--")
	return err == nil
}

// MoveHead is the half of Move that touches no file.
func (t *Tree) MoveHead(ctx context.Context, from, to, why string) error {
	_, err := t.write(ctx, "update-ref", "-m", why, "HEAD", to, from)
	return err
}

// IndexTree writes what is staged as a tree.
func (t *Tree) IndexTree(ctx context.Context) (string, error) {
	out, err := t.write(ctx, "write-tree")
	return strings.TrimSpace(string(out)), err
}

// LoadTree makes the index and the files those of a commit or tree, leaving HEAD.
func (t *Tree) LoadTree(ctx context.Context, tree string) error {
	_, err := t.write(ctx, "read-tree", "-u", "--reset", tree)
	return err
}

// FastForward moves the checked-out branch and its files on to a commit. It
// overwrites nothing, not even an ignored file, and tries once: the caller
// must look at the worktree again before another try.
func (t *Tree) FastForward(ctx context.Context, branch, to, why string) error {
	// Either setting can turn a fast-forward into a merge commit.
	run := t.configured("pull.twohead=ort").with("GIT_REFLOG_ACTION="+why, "ARBOR_NOTHING=")
	run.options = append(run.options, "--config-env=branch."+branch+".mergeoptions=ARBOR_NOTHING")
	_, err := run.writeOnce(ctx, "merge", "--ff-only", "--quiet", "--no-stat", "--no-autostash", "--no-overwrite-ignore", to)
	return err
}

// AsCheckedOut is the content that checking a commit out would give a file.
func (t *Tree) AsCheckedOut(ctx context.Context, commit, path string) ([]byte, error) {
	return t.read(ctx, "cat-file", "--filters", commit+":"+path)
}

// Revert puts paths back as HEAD has them, in the index and on disk, where
// the caller has deleted the files.
func (t *Tree) Revert(ctx context.Context, changes []Change) error {
	var all, inHead strings.Builder
	for _, change := range changes {
		all.WriteString(change.Path + "\x00")
		if change.Kind != 'A' {
			inHead.WriteString(change.Path + "\x00")
		}
	}
	if all.Len() == 0 {
		return nil
	}
	literal := t.with("GIT_LITERAL_PATHSPECS=1")
	// On a full disk the index cannot be written, but then it did not change either.
	_, resetErr := literal.input(all.String()).write(ctx, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
	if _, err := t.input(inHead.String()).write(ctx, "checkout-index", "--force", "-z", "--stdin"); err != nil {
		return err
	}
	return resetErr
}

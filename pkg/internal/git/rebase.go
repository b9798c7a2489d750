package git

import (
	"context"
	"slices"
	"strings"
)

// Rebase says which commits to put where.
type Rebase struct {
	Onto    string
	Fork    string   // the commits after this one move
	Commits []Commit // if set, exactly these move instead; newest first
}

// Rebase replays commits of the checked-out branch on another commit. If it
// fails, the caller finds out from Operation whether it stopped halfway. The
// user's hooks, merge drivers, rerere and signing apply; settings that would
// move other refs, stash, or change which commits move or what they say do not.
func (t *Tree) Rebase(ctx context.Context, rebase Rebase) error {
	run := t.rebasing()
	args := []string{
		"rebase", "--quiet", "--merge", "--no-stat", "--no-autostash", "--no-update-refs", "--no-autosquash",
		"--no-fork-point", "--no-rerere-autoupdate", "--reapply-cherry-picks", "--keep-empty", "--empty=drop",
	}
	if rebase.Commits != nil {
		todo := []string{"noop"}
		for _, commit := range slices.Backward(rebase.Commits) {
			if len(commit.Parents) < 2 {
				todo = append(todo, "pick "+commit.ID)
			}
		}
		// The editor inherits standard input, which unlike a variable holds a list of any length.
		run = run.with("GIT_SEQUENCE_EDITOR=cat >").input(strings.Join(todo, "\n") + "\n")
		args = append(args, "--interactive")
	}
	_, err := run.writeOnce(ctx, append(args, "--onto", rebase.Onto, rebase.Fork)...)
	return err
}

func (t *Tree) rebasing() runner {
	return t.configured("commit.cleanup=verbatim", "rebase.rebaseMerges=false", "rebase.missingCommitsCheck=ignore",
		"pull.twohead=ort", "advice.mergeConflict=false").with("GIT_REFLOG_ACTION=rebase")
}

// StoppedAtCopy reports whether a rebase stopped at a commit whose patch onto's history has under another id.
func (t *Tree) StoppedAtCopy(ctx context.Context, onto string) bool {
	out, _ := t.line(ctx, "cherry", onto, "REBASE_HEAD", "REBASE_HEAD^")
	return strings.HasPrefix(out, "- ")
}

// SkipCommit carries on with a rebase, without the commit that it stopped at.
func (t *Tree) SkipCommit(ctx context.Context) error {
	_, err := t.rebasing().writeOnce(ctx, "rebase", "--skip")
	return err
}

// AbortRebase returns the branch and its files to where a rebase found them.
// It discards edits to tracked files.
func (t *Tree) AbortRebase(ctx context.Context) error {
	how := "--abort"
	if t.Operation().Stillborn() {
		how = "--quit"
	}
	_, err := t.write(ctx, "rebase", how)
	return err
}

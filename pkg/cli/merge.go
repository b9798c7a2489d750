package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[mergeCommand](command{name: "merge", group: groupEveryday, rank: 2,
		summary: "Land a task: rebase, run the gate, fast-forward"})
}

type mergeCommand struct {
	Timeout *seconds `long:"timeout-secs" value-name:"n" description:"Give up after waiting this long in the queue"`
	Args    struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *mergeCommand) run(ctx context.Context, in *invocation) error {
	merged, err := in.repo.Merge(ctx, arbor.MergeRequest{Task: c.Args.Task, Timeout: c.Timeout.limit()})
	if err != nil {
		return err
	}
	return in.print(merged, func(out *printer) { writeMerged(out, merged) })
}

func writeMerged(out *printer, merged arbor.Merged) {
	out.line("%s %s onto %s (%s)", out.green("merged"), merged.Task, merged.Base, git.Short(merged.Commit))
	writeEmptied(out, merged.Base, merged.Emptied)
	if merged.Commits == 0 {
		out.line("  nothing to land: it has no commits that %s lacks", merged.Base)
	}
	if merged.Remote != nil {
		out.line("  pushed to %s", *merged.Remote)
	}
	writeRestacked(out, merged.Restacked)
	out.paths("not landed, but saved for git arbor restore "+merged.Task, merged.Saved.Files)
	out.paths("could not be saved, so left in "+merged.Worktree, merged.Saved.Left)
	if merged.Kept != nil {
		out.line("  worktree kept: %s", *merged.Kept)
	} else if merged.Removed {
		out.line("  worktree removed, cd %s", merged.MainTree)
	}
	writeRecommendation(out, merged.Recommendation)
}

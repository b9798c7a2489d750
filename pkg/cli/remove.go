package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[removeCommand](command{name: "remove", group: groupEveryday, rank: 8,
		summary: "Discard a task, saving its work for restore"})
}

type removeCommand struct {
	Force bool `short:"f" long:"force" description:"Remove it even while another command holds its lease"`
	Args  struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *removeCommand) run(ctx context.Context, in *invocation) error {
	standingIn := in.repo.ThisTask()
	removal, err := in.repo.Remove(ctx, arbor.RemoveRequest{Task: c.Args.Task, Force: c.Force})
	if err != nil {
		return err
	}
	return in.print(removal, func(out *printer) {
		out.line("%s %s", out.green("removed"), removal.Task)
		saved := savedText(removal.Saved)
		branch := removal.Branch
		if removal.BranchKept {
			branch += " (kept)"
		}
		out.fields("worktree", removal.Worktree, "branch", branch, "saved", saved)
		out.paths("uncommitted", removal.Saved.Files)
		out.paths("could not be saved, so left in place", removal.Saved.Left)
		out.paths("ignored, and deleted as build output", removal.Saved.Dropped)
		writeRestacked(out, removal.Restacked)
		writeTodos(out, "reopened", removal.OpenTodos)
		if saved != "" {
			out.line("  to bring it back: git arbor restore %s", removal.Task)
		}
		if standingIn == removal.Task {
			out.line("  this directory is gone, cd %s", removal.MainTree)
		}
	})
}

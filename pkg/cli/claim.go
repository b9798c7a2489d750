package cli

import (
	"context"
)

func init() {
	register[claimCommand](command{name: "claim", group: groupTasks, rank: 1,
		summary: "Take up an existing task, to resume it"})
}

type claimCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *claimCommand) run(ctx context.Context, in *invocation) error {
	claimed, err := in.repo.Claim(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	task := claimed.Task
	return in.print(claimed, func(out *printer) {
		out.line("%s %s", out.green("claimed"), task.Task)
		out.fields("worktree", valueOr(task.Worktree, ""), "branch", task.Branch, "base", task.Base,
			"status", out.status(task.Status), "budget", attemptsLeft(task), "was escalated", valueOr(claimed.WasEscalated, ""))
		if claimed.Rebuilt {
			out.line("  its record was missing or unreadable, and has been rebuilt")
		}
		out.paths("uncommitted", claimed.Uncommitted)
		out.paths("conflicts", claimed.Conflicts)
		writeFeedback(out, task.Task, claimed.Feedback)
		if task.Operation != nil {
			out.line("\n%s", out.yellow("A "+*task.Operation+" is in progress in this worktree."))
			out.line("Finish it or abort it before anything else: git status says how.")
		}
	})
}

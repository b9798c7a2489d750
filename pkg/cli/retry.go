package cli

import (
	"context"
)

func init() {
	register[retryCommand](command{name: "retry", group: groupReview, rank: 9,
		summary: "Give an escalated task fresh merge attempts"})
}

type retryCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *retryCommand) run(ctx context.Context, in *invocation) error {
	task, err := in.repo.Retry(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	return in.print(task, func(out *printer) {
		out.line("%s %s", out.green("retry"), task.Task)
		out.fields("status", out.status(task.Status), "budget", attemptsLeft(task))
		out.line("  to pick it up: git arbor claim %s", task.Task)
	})
}

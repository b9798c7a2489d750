package cli

import (
	"context"
	"slices"
	"time"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[todoTakeCommand](command{name: "todo take", group: groupBacklog, rank: 5, summary: "Add todos to a task that is under way"})
	register[todoReleaseCommand](command{name: "todo release", group: groupBacklog, rank: 6, summary: "Put a task's todos back on the list"})
	register[todoWaitCommand](command{name: "todo wait", group: groupBacklog, rank: 7, summary: "Wait until a todo leaves the list"})
}

type todoTakeCommand struct {
	Task string `long:"task" value-name:"task" description:"Act for this task, from any directory"`
	Args struct {
		IDs []todoIDs `positional-arg-name:"id" required:"1" description:"The todos' numbers"`
	} `positional-args:"yes"`
}

func (c *todoTakeCommand) request() arbor.TodoHoldRequest {
	return arbor.TodoHoldRequest{IDs: slices.Concat(c.Args.IDs...), Task: c.Task}
}

func (c *todoTakeCommand) run(ctx context.Context, in *invocation) error {
	todos, err := in.repo.TodoTake(ctx, c.request())
	if err != nil {
		return err
	}
	return printTodos(in, "took", todos)
}

type todoReleaseCommand todoTakeCommand

func (c *todoReleaseCommand) run(ctx context.Context, in *invocation) error {
	todos, err := in.repo.TodoRelease(ctx, (*todoTakeCommand)(c).request())
	if err != nil {
		return err
	}
	return printTodos(in, "released", todos)
}

type todoWaitCommand struct {
	Timeout seconds `long:"timeout-secs" value-name:"n" default:"900" description:"Give up after this long"`
	Args    struct {
		ID todoID `positional-arg-name:"id" required:"yes" description:"The todo's number"`
	} `positional-args:"yes"`
}

func (c *todoWaitCommand) run(ctx context.Context, in *invocation) error {
	waited, err := in.repo.TodoWait(ctx, arbor.TodoWaitRequest{ID: int(c.Args.ID), Timeout: time.Duration(c.Timeout)})
	if err != nil {
		return err
	}
	return in.print(waited, func(out *printer) {
		if waited.Gone {
			out.line("todo %d is gone from the list: it merged or was removed", waited.ID)
			return
		}
		out.line("todo %d is still on the list: its task %s is %s", waited.ID, *waited.Task, out.yellow("escalated"))
		if waited.Escalation != nil {
			out.indented().block(*waited.Escalation)
		}
	})
}

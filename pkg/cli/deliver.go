package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[deliverCommand](command{name: "deliver", group: groupLanding, rank: 4,
		summary: "Gate a task and push it for a pull request"})
}

type deliverCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *deliverCommand) run(ctx context.Context, in *invocation) error {
	delivery, err := in.repo.Deliver(ctx, arbor.DeliverRequest{Task: c.Args.Task})
	if err != nil {
		return err
	}
	return in.print(delivery, func(out *printer) {
		out.line("%s %s: %s is on %s (%s), to be merged into %s", out.green("delivered"),
			delivery.Task, delivery.Branch, delivery.Remote, git.Short(delivery.Commit), delivery.Base)
		if delivery.Output != "" {
			out.indented().block(delivery.Output)
		}
	})
}

package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[approveCommand](command{name: "approve", group: groupReview, rank: 4, summary: "Approve a task at its exact head"})
	register[requestChangesCommand](command{name: "request-changes", group: groupReview, rank: 5, summary: "Send a task back to its agent"})
}

type approveCommand struct {
	Head *string `long:"head" value-name:"commit" description:"Refuse unless this is still the task's head"`
	Args struct {
		Task string `positional-arg-name:"task" required:"yes" description:"The task to approve"`
	} `positional-args:"yes"`
}

func (c *approveCommand) run(ctx context.Context, in *invocation) error {
	approved, err := in.repo.Approve(ctx, arbor.ApproveRequest{Task: c.Args.Task, Head: c.Head})
	if err != nil {
		return err
	}
	return in.print(approved, func(out *printer) {
		out.line("approved %s at %s", out.bold(approved.Task), git.Short(approved.Commit))
		for _, question := range approved.Open {
			out.indented().line("%s %d. %s", out.yellow("still open, so it cannot merge yet:"), question.Number, question.Text)
		}
	})
}

type requestChangesCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" required:"yes" description:"The task to send back"`
		Text string `positional-arg-name:"text" required:"yes" description:"What should change"`
	} `positional-args:"yes"`
}

func (c *requestChangesCommand) run(ctx context.Context, in *invocation) error {
	requested, err := in.repo.RequestChanges(ctx, arbor.ChangesRequest{Task: c.Args.Task, Text: c.Args.Text})
	if err != nil {
		return err
	}
	return in.print(requested, func(out *printer) {
		out.line("requested changes to %s, as item %d under ## Blocked", out.bold(requested.Task), requested.Question)
		if requested.Withdrawn != nil {
			out.indented().line("the approval of %s is withdrawn", git.Short(*requested.Withdrawn))
		}
	})
}

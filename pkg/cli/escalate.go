package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[escalateCommand](command{name: "escalate", group: groupEveryday, rank: 7,
		summary: "Hand a task to a person, with the reason"})
}

type escalateCommand struct {
	Task   string `long:"task" value-name:"task" description:"By default, the task that you are in"`
	Review bool   `long:"review" description:"Ask for approval to merge, not for answers"`
	Args   struct {
		Reason string `positional-arg-name:"reason" required:"yes" description:"What the person must decide, or look at"`
	} `positional-args:"yes"`
}

func (c *escalateCommand) run(ctx context.Context, in *invocation) error {
	escalation, err := in.repo.Escalate(ctx, arbor.EscalateRequest{Task: c.Task, Reason: c.Args.Reason, Review: c.Review})
	if err != nil {
		return err
	}
	return in.print(escalation, func(out *printer) {
		out.line("%s %s", out.yellow("escalated"), escalation.Task)
		out.fields("worktree", escalation.Worktree)
		out.indented().block("reason:    " + strings.ReplaceAll(escalation.Reason, "\n", "\n  "))
		if escalation.Question != nil {
			out.line("  added question %d to the plan: Ready to merge?", *escalation.Question)
		}
		out.line("The tree is as you left it. Do no more in it until a person answers.")
	})
}

package cli

import (
	"context"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[waitCommand](command{name: "wait", group: groupTasks, rank: 3,
		summary: "Wait until a task lands or stops"})
}

type waitCommand struct {
	Timeout  seconds `long:"timeout-secs" value-name:"n" default:"900" description:"Give up after this long"`
	Answered bool    `long:"answered" description:"Wait instead for an answer, an approval or a request for changes"`
	Args     struct {
		Task string `positional-arg-name:"task" required:"yes"`
	} `positional-args:"yes"`
}

func (c *waitCommand) run(ctx context.Context, in *invocation) error {
	req := arbor.WaitRequest{Task: c.Args.Task, Timeout: time.Duration(c.Timeout)}
	if c.Answered {
		return waitAnswered(ctx, in, req)
	}
	waited, err := in.repo.Wait(ctx, req)
	if err != nil {
		return err
	}
	return in.print(waited, func(out *printer) { writeWaited(out, waited) })
}

func writeWaited(out *printer, waited arbor.Waited) {
	out.line("%s %s", out.bold(waited.Task), out.status(waited.Status))
	switch waited.Outcome {
	case arbor.Landed:
		out.line("  %s on %s (%s)", out.green("landed"), waited.Base, git.Short(valueOr(waited.Commit, "")))
		writeTodos(out, "done", waited.DoneTodos)
		if waited.Kept != nil {
			out.line("  worktree kept: %s", *waited.Kept)
		}
	case arbor.Closed:
		out.line("  %s: its pull request was not merged into %s", out.yellow("closed"), waited.Base)
	case arbor.Discarded:
		out.line("  %s: its work is not on %s", out.yellow("discarded"), waited.Base)
	case arbor.Cut:
		out.line("  %s: nothing moves until its last command is run again", out.yellow("interrupted"))
	}
	writeEscalation(out, waited.Escalation)
}

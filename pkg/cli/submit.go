package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[submitCommand](command{name: "submit", group: groupLanding, rank: 3,
		summary: "Land the worktree that you are in, and keep it"})
}

type submitCommand struct {
	Onto    string   `long:"onto" value-name:"branch" description:"Land on this branch instead of trunk"`
	Timeout *seconds `long:"timeout-secs" value-name:"n" description:"Give up after waiting this long in the queue"`
}

func (c *submitCommand) run(ctx context.Context, in *invocation) error {
	merged, err := in.repo.Submit(ctx, arbor.SubmitRequest{Onto: c.Onto, Timeout: c.Timeout.limit()})
	if err != nil {
		return err
	}
	return in.print(merged, func(out *printer) { writeMerged(out, merged) })
}

package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[diffCommand](command{name: "diff", group: groupReview, rank: 2, summary: "Show what a task changes"})
}

// maxJSONPatch bounds what --json holds in memory. Plain output streams, and has no limit.
const maxJSONPatch = 16 << 20

type diffCommand struct {
	Stat          bool `long:"stat" description:"List the files and how much each changes"`
	SinceApproval bool `long:"since-approval" description:"Show only what changed since the last approval"`
	Args          struct {
		Task string `positional-arg-name:"task" description:"The task; by default, the one you are in"`
	} `positional-args:"yes"`
}

func (c *diffCommand) run(ctx context.Context, in *invocation) error {
	req := arbor.DiffRequest{Task: c.Args.Task, SinceApproval: c.SinceApproval}
	if !in.json {
		return in.repo.WritePatch(ctx, req, arbor.PatchForm{Stat: c.Stat, Terminal: isTerminal(in.stdout)}, in.stdout)
	}
	var diff any
	var err error
	if c.Stat {
		diff, err = in.repo.Diff(ctx, req)
	} else {
		diff, err = in.repo.Patch(ctx, arbor.PatchRequest{DiffRequest: req, Limit: maxJSONPatch})
	}
	if err != nil {
		return err
	}
	return in.printJSON(diff)
}

package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	register[syncCommand](command{name: "sync", group: groupEveryday, rank: 3,
		summary: "Rebase a task onto its base, without landing it"})
}

type syncCommand struct {
	Check bool   `long:"check" description:"Run the whole gate, not only postRewrite"`
	Base  string `long:"base" value-name:"branch" description:"Make this branch the task's base first"`
	Args  struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *syncCommand) run(ctx context.Context, in *invocation) error {
	synced, err := in.repo.Sync(ctx, arbor.SyncRequest{Task: c.Args.Task, Check: c.Check, Base: c.Base})
	if err != nil {
		return err
	}
	return in.print(synced, func(out *printer) {
		out.line("%s %s onto %s (%s)", out.green("synced"), synced.Task, synced.Base, git.Short(synced.Onto))
		if synced.Rebased {
			out.line("  %s rebased, now at %s", arbor.Count(synced.Commits, "commit"), git.Short(synced.Head))
		} else {
			out.line("  already up to date, %s ahead", arbor.Count(synced.Commits, "commit"))
		}
		writeEmptied(out, synced.Base, synced.Emptied)
		if c.Check && synced.Checked {
			out.line("  the gate passed")
		} else if c.Check {
			out.line("  no gate is configured")
		}
	})
}

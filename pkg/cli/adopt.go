package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[adoptCommand](command{name: "adopt", group: groupTasks, rank: 6,
		summary: "Make a task of a worktree that was made by hand"})
}

type adoptCommand struct {
	As    string  `long:"as" value-name:"name" description:"Name the task this, instead of after its directory"`
	Base  string  `long:"base" value-name:"branch" description:"Land it on this branch, instead of trunk"`
	Todos todoIDs `long:"todo" value-name:"ids" description:"Take up these todos as its goal"`
	Args  struct {
		Path string `positional-arg-name:"path" description:"By default, the worktree that you are in"`
	} `positional-args:"yes"`
}

func (c *adoptCommand) run(ctx context.Context, in *invocation) error {
	added, err := in.repo.Adopt(ctx, arbor.AdoptRequest{Path: c.Args.Path, As: c.As, Base: c.Base, Todos: c.Todos})
	if err != nil {
		return err
	}
	return in.print(added, func(out *printer) { writeAdded(out, "adopted", added) })
}

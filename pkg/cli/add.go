package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[addCommand](command{name: "add", group: groupEveryday, rank: 1,
		summary: "Start a task in a worktree of its own"})
	register[makeSparesCommand](command{name: arbor.MakeSparesCommand, hidden: true, noJSON: true,
		summary: "Make the spare checkouts that add takes"})
}

type addCommand struct {
	Base  string  `long:"base" value-name:"branch" description:"Start from this branch and land on it, instead of trunk"`
	Todos todoIDs `long:"todo" value-name:"ids" description:"Take up these todos as its goal"`
	Args  struct {
		Task string `positional-arg-name:"task" description:"With --todo, made from the subject if left out"`
	} `positional-args:"yes"`
}

func (c *addCommand) run(ctx context.Context, in *invocation) error {
	added, err := in.repo.Add(ctx, arbor.AddRequest{Task: c.Args.Task, Base: c.Base, Todos: c.Todos})
	if err != nil {
		return err
	}
	return in.print(added, func(out *printer) {
		out.line("%s %s", out.green("added"), added.Task)
		out.fields("worktree", added.Worktree, "branch", added.Branch, "base", added.Base, "plan", added.Plan)
		writeTodos(out, "took", added.Todos)
	})
}

type makeSparesCommand struct{}

func (*makeSparesCommand) run(ctx context.Context, in *invocation) error {
	return in.repo.MakeSpares(ctx)
}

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
	Base   string  `long:"base" value-name:"branch" description:"Start from this branch and land on it, instead of trunk"`
	Branch string  `long:"branch" value-name:"branch" description:"Work on this branch, which is never deleted, instead of task/<task>"`
	Todos  todoIDs `long:"todo" value-name:"ids" description:"Take up these todos as its goal"`
	Args   struct {
		Task string `positional-arg-name:"task" description:"If left out, made from the todo or the branch"`
	} `positional-args:"yes"`
}

func (c *addCommand) run(ctx context.Context, in *invocation) error {
	added, err := in.repo.Add(ctx, arbor.AddRequest{Task: c.Args.Task, Base: c.Base, Branch: c.Branch, Todos: c.Todos})
	if err != nil {
		return err
	}
	did := "added"
	if added.Reused {
		did = "reused"
	}
	return in.print(added, func(out *printer) { writeAdded(out, did, added) })
}

func writeAdded(out *printer, did string, added arbor.Added) {
	out.line("%s %s", out.green(did), added.Task)
	out.fields("worktree", added.Worktree, "branch", added.Branch, "base", added.Base, "plan", added.Plan)
	writeTodos(out, "took", added.Todos)
}

type makeSparesCommand struct{}

func (*makeSparesCommand) run(ctx context.Context, in *invocation) error {
	return in.repo.MakeSpares(ctx)
}

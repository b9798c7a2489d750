package cli

import (
	"context"
)

func init() {
	register[pathCommand](command{name: "path", group: groupEveryday, rank: 6, noJSON: true,
		summary: "Print a task's worktree, or the main tree"})
}

type pathCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"With none, the main tree"`
	} `positional-args:"yes"`
}

func (c *pathCommand) run(ctx context.Context, in *invocation) error {
	path, err := in.repo.Path(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	// A program needs the path's own bytes.
	if isTerminal(in.stdout) {
		path = printable(path)
	}
	return in.write([]byte(path + "\n"))
}

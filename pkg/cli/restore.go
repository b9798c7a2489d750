package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[restoreCommand](command{name: "restore", group: groupTasks, rank: 2,
		summary: "Bring a removed task back"})
}

type restoreCommand struct {
	As   string `long:"as" value-name:"name" description:"Bring it back under another name"`
	Args struct {
		Task string `positional-arg-name:"removed-task" description:"With none, list what can be restored"`
	} `positional-args:"yes"`
}

func (c *restoreCommand) run(ctx context.Context, in *invocation) error {
	if c.Args.Task == "" && c.As == "" {
		return listRestorable(ctx, in)
	}
	restored, err := in.repo.Restore(ctx, arbor.RestoreRequest{Task: c.Args.Task, As: c.As})
	if err != nil {
		return err
	}
	return in.print(restored, func(out *printer) {
		out.line("%s %s", out.green("restored"), restored.Task)
		out.fields("worktree", restored.Worktree, "branch", restored.Branch, "base", restored.Base, "with", savedText(restored.Saved))
		writeTodos(out, "took back", restored.Todos)
	})
}

func listRestorable(ctx context.Context, in *invocation) error {
	remains, err := in.repo.Restorable(ctx)
	if err != nil {
		return err
	}
	return in.print(remains, func(out *printer) {
		if len(remains) == 0 {
			out.line("nothing to restore")
			return
		}
		rows := make([][]any, len(remains))
		for i, r := range remains {
			rows[i] = []any{r.Age, r.Name, r.Outcome, savedText(r.Saved)}
		}
		out.table([]string{"WHEN", "NAME", "OUTCOME", "SAVED"}, rows)
	})
}

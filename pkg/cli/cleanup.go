package cli

import (
	"context"
	"time"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[cleanupCommand](command{name: "cleanup", group: groupTasks, rank: 7,
		summary: "Remove the tasks that would lose nothing"})
}

type cleanupCommand struct {
	OlderThan     *age `long:"older-than" value-name:"age" description:"Only tasks unused for this long, such as 12h or 30d"`
	Merged        bool `long:"merged" description:"Only tasks whose work is on their base, however recent"`
	IncludeClosed bool `long:"include-closed" description:"Also tasks whose pull request was closed unmerged"`
	DryRun        bool `short:"n" long:"dry-run" description:"Say what would go, and remove nothing"`
	Args          struct {
		Tasks []string `positional-arg-name:"task" description:"Only these, however recent"`
	} `positional-args:"yes"`
}

// age is a flag's value, such as 7d.
type age time.Duration

func (a *age) UnmarshalFlag(value string) error {
	parsed, err := arbor.ParseAge(value)
	*a = age(parsed)
	return err
}

func (c *cleanupCommand) run(ctx context.Context, in *invocation) error {
	result, err := in.repo.Cleanup(ctx, arbor.CleanupRequest{
		Tasks: c.Args.Tasks, OlderThan: (*time.Duration)(c.OlderThan), Merged: c.Merged, IncludeClosed: c.IncludeClosed, DryRun: c.DryRun,
	})
	if err != nil {
		return err
	}
	removed, finished, reopened := "removed", "done", "reopened"
	if c.DryRun {
		removed, finished, reopened = "would remove", "would finish", "would reopen"
	}
	return in.print(result, func(out *printer) {
		for _, task := range result.Removed {
			out.line("%s %s: %s", out.green(removed), task.Task, task.Detail)
			if task.BranchKept {
				out.line("  its branch, %s, stays", task.Branch)
			}
			writeRestacked(out, task.Restacked)
			writeTodos(out, finished, task.DoneTodos)
			writeTodos(out, reopened, task.OpenTodos)
		}
		for _, task := range result.Kept {
			out.line("%s %s: %s", out.yellow("kept"), task.Task, task.Detail)
			writeTodos(out, finished, task.DoneTodos)
		}
		if len(result.Removed)+len(result.Kept) == 0 {
			out.line("no tasks")
		}
	})
}

package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[listCommand](command{name: "list", group: groupEveryday, rank: 4,
		summary: "List the live tasks"})
}

type listCommand struct {
	Files bool `long:"files" description:"Also list the paths that each task has changed, or plans to"`
	All   bool `short:"a" long:"all" description:"Also list the worktrees that are no task's, and say which are clean"`
	Size  bool `long:"size" description:"Also measure each worktree's use of the disk; implies --all"`
}

func (c *listCommand) run(ctx context.Context, in *invocation) error {
	if c.All || c.Size {
		return c.listAll(ctx, in)
	}
	tasks, err := in.repo.List(ctx, arbor.ListRequest{Files: c.Files})
	if err != nil {
		return err
	}
	return in.print(tasks, func(out *printer) {
		writeTasks(out, tasks, in.repo.Trunk())
		for _, task := range tasks {
			writeTaskFiles(out, task)
		}
	})
}

func writeTasks(out *printer, tasks []arbor.Task, trunk string) {
	if len(tasks) == 0 {
		out.line("no tasks: run `git arbor add <task>` to start one")
		return
	}
	rows := make([][]any, len(tasks))
	for i, task := range tasks {
		rows[i] = []any{task.Task, out.status(task.Status), task.Lease, valueOr(task.Ahead, "?"), diffStat(task), task.Age,
			strings.Join(taskRemarks(task, trunk), "; ")}
	}
	out.table([]string{"TASK", "STATUS", "LEASE", "AHEAD", "DIFF", "AGE"}, rows)
}

// taskRemarks says only what is out of the ordinary, to keep the table narrow.
func taskRemarks(task arbor.Task, trunk string) (remarks []string) {
	if task.Base != trunk && task.Base != "" {
		remarks = append(remarks, "on "+task.Base)
	}
	if task.Operation != nil {
		remarks = append(remarks, *task.Operation+" in progress")
	}
	if task.Interrupted {
		remarks = append(remarks, "interrupted")
	}
	if task.MergeAttempts > 0 {
		remarks = append(remarks, attemptsLeft(task))
	}
	for _, text := range []*string{task.Escalation, task.Problem} {
		if text != nil {
			remarks = append(remarks, truncate(strings.Join(strings.Fields(*text), " "), 72))
		}
	}
	return remarks
}

func writeTaskFiles(out *printer, task arbor.Task) {
	if task.Files == nil {
		return
	}
	out.line("\n%s", out.bold(task.Task))
	for _, path := range task.Files.Changed {
		out.line("  changed  %s", path)
	}
	for _, path := range task.Files.Planned {
		out.line("  %s  %s", out.dim("planned"), path)
	}
	if len(task.Files.Changed)+len(task.Files.Planned) == 0 {
		out.line("  %s", out.dim("nothing changed or planned"))
	}
}

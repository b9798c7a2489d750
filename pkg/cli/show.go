package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[showCommand](command{name: "show", group: groupEveryday, rank: 5,
		summary: "Show one task in full, with its plan"})
}

type showCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" description:"By default, the task that you are in"`
	} `positional-args:"yes"`
}

func (c *showCommand) run(ctx context.Context, in *invocation) error {
	shown, err := in.repo.Show(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	return in.print(shown, func(out *printer) {
		writeTask(out, shown)
		writeTodos(out, "holds", shown.Todos)
		writeFeedback(out, shown.Task.Task, shown.Feedback)
		writePlan(out, shown)
	})
}

func writeTask(out *printer, shown arbor.Shown) {
	task := shown.Task
	out.line("%s %s", out.bold(task.Task), out.status(task.Status))
	budget := attemptsLeft(task)
	if task.Status == arbor.Unknown {
		budget = ""
	}
	out.fields("branch", task.Branch, "base", task.Base, "worktree", valueOr(task.Worktree, ""), "lease", task.Lease,
		"ahead", strings.TrimSpace(valueOr(task.Ahead, "?")+"  "+diffStat(task)), "age", task.Age, "budget", budget,
		"slot", valueOr(shown.Slot, ""), "problem", out.red(valueOr(task.Problem, "")))
	if task.Operation != nil {
		out.line("  %s", out.yellow(*task.Operation+" in progress"))
	}
	if task.Interrupted {
		out.line("  %s", out.yellow("its last command was interrupted; run it again to carry on"))
	}
	writeEscalation(out, task.Escalation)
}

func writeEscalation(out *printer, reason *string) {
	if reason != nil {
		first, rest, _ := strings.Cut(*reason, "\n")
		out.line("  %s %s", out.yellow("escalated:"), first)
		out.indented().indented().block(rest)
	}
}

func writePlan(out *printer, shown arbor.Shown) {
	out.line("")
	if shown.Plan != nil {
		out.line("%s", out.bold("ARBOR.md"))
		out.block(strings.TrimPrefix(*shown.Plan, "\ufeff"))
	} else if len(shown.PlanProblems) == 0 {
		out.line("%s", out.yellow("no ARBOR.md: without a plan, nobody else can resume this task"))
	}
	if shown.Plan != nil && len(shown.PlanProblems) > 0 {
		out.line("")
	}
	for _, problem := range shown.PlanProblems {
		out.line("%s %s", out.yellow("warning:"), problem)
	}
}

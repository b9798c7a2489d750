package cli

import (
	"strings"

	"git-arbor/pkg/internal/arbor"
)

// writeRecommendation ends the report of a landing.
func writeRecommendation(out *printer, advice arbor.Recommendation) {
	writeTodos(out, "done", advice.DoneTodos)
	for _, lane := range advice.DoneLanes {
		out.indented().line("lane %d is done, and is removed: %s", lane.ID, lane.Name)
	}
	if next := advice.NextTodo; next != nil {
		out.line("")
		out.line("next todo %d: %s", next.ID, out.bold(next.Subject))
		writeNextTodo(out.indented(), next)
	}
	if len(advice.StaleTodos) == 0 {
		return
	}
	const most = 10
	out.line("")
	out.line("stale todos, to remove unless they still apply:")
	for _, todo := range advice.StaleTodos[:min(most, len(advice.StaleTodos))] {
		out.indented().line("%d: %s (%s)  git arbor todo remove %d", todo.ID, todo.Subject, todo.Age, todo.ID)
	}
	if more := len(advice.StaleTodos) - most; more > 0 {
		out.indented().line("and %d more: git arbor todo list --open", more)
	}
}

func writeNextTodo(out *printer, next *arbor.NextTodo) {
	var notes []string
	if next.LaneName != nil {
		notes = append(notes, "in lane "+*next.LaneName)
	}
	if next.From != nil {
		notes = append(notes, "from "+*next.From)
	}
	out.line("%s", strings.Join(append(notes, "waiting "+next.Age), ", "))
	for _, contested := range next.Contested {
		out.line("it names files that %s is changing: %s", out.yellow(contested.Task), truncate(strings.Join(contested.Files, ", "), 200))
	}
	writeStart(out, next.BlockedBy, next.Commands)
}

// writeTodos says what became of a task's todos.
func writeTodos(out *printer, verb string, todos []arbor.TodoRef) {
	for _, todo := range todos {
		out.indented().line("%s todo %d: %s", verb, todo.ID, todo.Subject)
	}
}

package cli

import (
	"context"
	"fmt"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[todoListCommand](command{name: "todo list", group: groupBacklog, rank: 2, summary: "List the todos, top first"})
	register[todoShowCommand](command{name: "todo show", group: groupBacklog, rank: 3, summary: "Show one todo in full"})
}

type todoListCommand struct {
	Open  bool `long:"open" description:"Only those that no task holds"`
	Ready bool `long:"ready" description:"Only those that no task holds and nothing blocks"`
}

func (c *todoListCommand) run(ctx context.Context, in *invocation) error {
	todos, err := in.repo.TodoList(ctx, arbor.TodoListRequest{Open: c.Open, Ready: c.Ready})
	if err != nil {
		return err
	}
	return in.print(todos, func(out *printer) {
		rows := make([][]any, len(todos))
		for i, todo := range todos {
			lane := "-"
			if todo.Lane != nil {
				lane = fmt.Sprint(*todo.Lane)
			}
			rows[i] = []any{todo.Position, out.bold(fmt.Sprint("#", todo.ID)), lane, todoState(out, todo), todo.Age, todo.Subject}
		}
		switch {
		case len(todos) > 0:
			out.table([]string{"POS", "TODO", "LANE", "STATE", "AGE", "SUBJECT"}, rows)
		case c.Ready:
			out.line("no todo is ready")
		case c.Open:
			out.line("no todo is open")
		default:
			out.line("no todos; note one with: git arbor todo add <subject>")
		}
	})
}

type todoShowCommand struct {
	Args struct {
		ID todoID `positional-arg-name:"id" required:"yes" description:"The todo's number"`
	} `positional-args:"yes"`
}

func (c *todoShowCommand) run(ctx context.Context, in *invocation) error {
	todo, err := in.repo.TodoShow(ctx, int(c.Args.ID))
	if err != nil {
		return err
	}
	return in.print(todo, func(out *printer) {
		out.line("todo %d: %s", todo.ID, out.bold(todo.Subject))
		out.indented().table(nil, todoFacts(out, todo))
		if todo.Detail != "" {
			out.line("")
			out.block(todo.Detail)
		}
	})
}

func todoFacts(out *printer, todo arbor.TodoDetails) [][]any {
	rows := [][]any{{"state:", todoState(out, todo.Todo)}, {"position:", todo.Position}}
	if todo.Lane != nil {
		rows = append(rows, []any{"lane:", fmt.Sprintf("%d %s, step %d", *todo.Lane, *todo.LaneName, *todo.Step)})
	}
	if todo.From != nil {
		rows = append(rows, []any{"from:", *todo.From})
	}
	rows = append(rows, []any{"age:", todo.Age})

	related := map[int]string{}
	for _, ref := range todo.Related {
		related[ref.ID] = describeRef(ref)
	}
	for _, id := range todo.BlockedBy {
		rows = append(rows, []any{"blocked by:", related[id]})
	}
	for _, id := range todo.Blocks {
		rows = append(rows, []any{"blocks:", related[id]})
	}
	for _, mention := range todo.Mentions {
		if mention.Gone {
			related[mention.ID] = fmt.Sprintf("#%d is gone", mention.ID)
		}
		rows = append(rows, []any{"mentions:", related[mention.ID]})
	}
	for _, file := range todo.Files {
		rows = append(rows, []any{"file:", file.Path})
	}
	return rows
}

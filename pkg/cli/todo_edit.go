package cli

import (
	"context"
	"fmt"
	"slices"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/backlog"
)

func init() {
	register[todoAddCommand](command{name: "todo add", group: groupBacklog, rank: 1, summary: "Note a piece of work for later"})
	register[todoUpdateCommand](command{name: "todo update", group: groupBacklog, rank: 4, summary: "Reword, move or link a todo"})
	register[todoRemoveCommand](command{name: "todo remove", group: groupBacklog, rank: 8, summary: "Drop a todo"})
}

type todoAddCommand struct {
	Position  *int     `long:"position" value-name:"n" description:"Put it here on the list, where 1 is the top"`
	Files     []string `long:"file" value-name:"path" description:"Attach these files, separated by commas"`
	BlockedBy todoIDs  `long:"blocked-by" value-name:"ids" description:"Todos that must merge before it starts"`
	Lane      string   `long:"lane" value-name:"lane" description:"Put it in this lane, or in a new one named after it"`
	Args      struct {
		Subject string `positional-arg-name:"subject" required:"yes" description:"One line that says what to do"`
		Text    string `positional-arg-name:"text" description:"The detail, in markdown; - reads standard input"`
	} `positional-args:"yes"`
}

func (c *todoAddCommand) run(ctx context.Context, in *invocation) error {
	detail, err := readDetail(in, c.Args.Text)
	if err != nil {
		return err
	}
	todo, err := in.repo.TodoAdd(ctx, arbor.TodoAddRequest{
		Subject: c.Args.Subject, Detail: detail, BlockedBy: c.BlockedBy, Files: splitAtCommas(c.Files, fileExists),
		Placement: arbor.Placement{Position: c.Position, Lane: arbor.LaneRef(c.Lane)},
	})
	if err != nil {
		return err
	}
	return printPlacedTodo(in, "added", todo)
}

func printPlacedTodo(in *invocation, verb string, todo arbor.Todo) error {
	return in.print(todo, func(out *printer) {
		out.line("%s todo %d: %s", verb, todo.ID, todo.Subject)
		place := fmt.Sprintf("position %d", todo.Position)
		if todo.Lane != nil {
			place += fmt.Sprintf(", step %d of lane %d", *todo.Step, *todo.Lane)
		}
		if len(todo.BlockedBy) > 0 {
			place += ", blocked by " + backlog.Hashes(todo.BlockedBy)
		}
		out.indented().line("%s", out.dim(place))
	})
}

type todoUpdateCommand struct {
	Subject         *string  `long:"subject" value-name:"subject" description:"Replace the subject"`
	Position        *int     `long:"position" value-name:"n" description:"Move it here on the list, where 1 is the top"`
	Files           []string `long:"file" value-name:"path" description:"Attach these files, separated by commas"`
	RemoveFiles     []string `long:"remove-file" value-name:"name" description:"Drop these attachments, by name or path"`
	BlockedBy       todoIDs  `long:"blocked-by" value-name:"ids" description:"Add todos that must merge before it starts"`
	RemoveBlockedBy todoIDs  `long:"remove-blocked-by" value-name:"ids" description:"Drop the links to these todos"`
	Lane            string   `long:"lane" value-name:"lane" description:"Move it to the bottom of this lane, to a new one, or to none"`
	Revision        *int     `long:"revision" value-name:"n" description:"Refuse if its text has been edited since this revision"`
	Args            struct {
		ID   todoID  `positional-arg-name:"id" required:"yes" description:"The todo's number"`
		Text *string `positional-arg-name:"text" description:"Replace the detail; - reads standard input"`
	} `positional-args:"yes"`
}

func (c *todoUpdateCommand) run(ctx context.Context, in *invocation) (err error) {
	id := int(c.Args.ID)
	if c.Args.Text != nil {
		if *c.Args.Text, err = readDetail(in, *c.Args.Text); err != nil {
			return err
		}
	}
	isAttached := func(name string) bool {
		todo, _ := in.repo.TodoShow(ctx, id)
		return slices.ContainsFunc(todo.Files, func(f arbor.TodoFile) bool { return name == f.Name || name == f.Path })
	}
	todo, err := in.repo.TodoUpdate(ctx, arbor.TodoUpdateRequest{
		ID: id, Revision: c.Revision, Subject: c.Subject, Detail: c.Args.Text,
		BlockedBy: c.BlockedBy, RemoveBlockedBy: c.RemoveBlockedBy,
		Files: splitAtCommas(c.Files, fileExists), RemoveFiles: splitAtCommas(c.RemoveFiles, isAttached),
		Placement: arbor.Placement{Position: c.Position, Lane: arbor.LaneRef(c.Lane)},
	})
	if err != nil {
		return err
	}
	return printPlacedTodo(in, "updated", todo)
}

type todoRemoveCommand struct {
	Args struct {
		ID todoID `positional-arg-name:"id" required:"yes" description:"The todo's number"`
	} `positional-args:"yes"`
}

func (c *todoRemoveCommand) run(ctx context.Context, in *invocation) error {
	todo, err := in.repo.TodoRemove(ctx, int(c.Args.ID))
	if err != nil {
		return err
	}
	if todo.Task != nil {
		in.warn("the task %s had taken it, and carries on without it", *todo.Task)
	}
	return in.print(todo, func(out *printer) { out.line("removed todo %d: %s", todo.ID, todo.Subject) })
}

package arbor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/shelf"
)

// goalBudget is how much of its todos' detail a new plan quotes, in bytes.
// Quoting can triple it, and the plan must stay far below plan.MaxSize.
const goalBudget = plan.MaxSize / 16

// nameForTodos gives a new task's name, made from its first todo's subject if
// it has none.
func (r *Repo) nameForTodos(name string, ids []int) (string, error) {
	if name != "" {
		return name, nil
	} else if len(ids) == 0 {
		return "", Refuse(Usage, "a task needs a name, or a todo to be named after").Next("git arbor add <task>", "git arbor add --todo <id>")
	}
	board, err := r.shelf().Read(func(board *backlog.Board) []*backlog.Todo { return board.Among(ids[0]) })
	if err != nil {
		return "", err
	}
	if _, err := board.Find(ids[0]); err != nil {
		return "", backlogRefusal(err)
	}
	name = board.Texts[ids[0]].TaskName()
	// An add of the same todos keeps the name: it is a rival, or this one cut short.
	if rec, err := r.readRecord(name); err == nil && (!rec.Adding || !slices.Equal(rec.Todos, ids)) {
		name = fmt.Sprintf("%s-%d", name, ids[0])
	}
	return name, nil
}

// takeUp gives a new task its todos, all or none. A task that is so far only a
// record is forgotten if it cannot have them, so a race's losers leave nothing.
func (r *Repo) takeUp(ctx context.Context, rec *record, onlyRecord bool) error {
	if len(rec.Todos) == 0 {
		return nil
	}
	_, err := r.takeTodos(ctx, rec.Task, rec.Todos)
	if err != nil && onlyRecord {
		return errors.Join(err, r.forget(context.WithoutCancel(ctx), rec))
	}
	return err
}

// takeBack gives a task that is being restored, or whose add was cut short,
// those of its todos that are still open.
func (r *Repo) takeBack(ctx context.Context, rec *record) {
	if len(rec.Todos) == 0 {
		return
	}
	held := todoIDs(r.heldRefs(rec.Task))
	missing := slices.DeleteFunc(slices.Clone(rec.Todos), func(id int) bool { return slices.Contains(held, id) })
	if len(missing) == 0 {
		return
	}
	err := r.editBacklog(ctx, func(draft *shelf.Draft) error {
		for _, id := range missing {
			if _, err := draft.Take(rec.Task, []int{id}); err != nil {
				warn(ctx, "%s goes on without one of its todos: %v", rec.Task, err)
			}
		}
		return nil
	})
	if err != nil {
		warn(ctx, "%s goes on without its todos: %v", rec.Task, err)
	}
}

// todosOf lists a task's todos, top first. A broken backlog fails no verb about tasks.
func (r *Repo) todosOf(task string) []Todo {
	v, err := r.readBacklog(func(board *backlog.Board) []*backlog.Todo { return board.HeldBy(task) })
	if err != nil {
		return []Todo{}
	}
	return v.todos(v.HeldBy(task))
}

// goalOf writes a task's todos as its plan's goal, quoted so that nothing in
// them becomes a section, a step or a question.
func (r *Repo) goalOf(rec *record) string {
	if len(rec.Todos) == 0 {
		return ""
	}
	todos := r.todosOf(rec.Task)
	slices.SortStableFunc(todos, func(a, b Todo) int { return slices.Index(rec.Todos, a.ID) - slices.Index(rec.Todos, b.ID) })
	var goal strings.Builder
	budget := goalBudget
	for _, todo := range todos {
		detail := strings.ToValidUTF8(todo.Detail[:min(len(todo.Detail), budget)], "")
		budget -= len(detail)
		fmt.Fprintf(&goal, "Todo %d:\n\n%s\n\n", todo.ID, plan.Quote(todo.Subject+"\n\n"+detail))
		if len(detail) < len(todo.Detail) {
			fmt.Fprintf(&goal, "There is more: `git arbor todo show %d`\n\n", todo.ID)
		}
		for _, file := range todo.Files {
			fmt.Fprintf(&goal, "%s\n\n", plan.Quote("Attached: "+file.Path))
		}
	}
	return goal.String()
}

// heldRefs is todosOf in brief.
func (r *Repo) heldRefs(task string) []TodoRef {
	v, err := r.readBacklog(func(board *backlog.Board) []*backlog.Todo { return board.HeldBy(task) })
	if err != nil {
		return []TodoRef{}
	}
	return v.refs(backlog.IDs(v.HeldBy(task)))
}

// letGoOfTodos ends a task's hold on its todos, before its record goes: they
// are done if it landed, and open again if not. It can be repeated.
func (r *Repo) letGoOfTodos(ctx context.Context, task string, landed bool) {
	if board, err := r.shelf().Read(shelf.None); err == nil && len(board.HeldBy(task)) == 0 {
		return
	}
	err := r.editBacklog(ctx, func(draft *shelf.Draft) error {
		held := draft.HeldBy(task)
		if landed {
			draft.Drop(held...)
			return nil
		}
		_, err := draft.Release(task, backlog.IDs(held))
		return err
	})
	if err != nil {
		warn(ctx, "the todos of %s stay on the list: %v", task, err)
	}
}

// todoIDs lists the numbers of refs.
func todoIDs(refs []TodoRef) (ids []int) {
	for _, ref := range refs {
		ids = append(ids, ref.ID)
	}
	return ids
}

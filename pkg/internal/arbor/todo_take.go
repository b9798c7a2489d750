package arbor

import (
	"cmp"
	"context"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// TodoHoldRequest names todos, and the task to take or release them: by
// default, this task.
type TodoHoldRequest struct {
	IDs  []int  `json:"ids"`
	Task string `json:"task,omitempty"`
}

// TodoTake adds todos to a task that is under way, all or none.
func (r *Repo) TodoTake(ctx context.Context, req TodoHoldRequest) ([]Todo, error) {
	task, err := r.taskName(req.Task)
	if err != nil {
		return nil, err
	}
	return r.changeHold(ctx, "todo take", task, req.IDs, r.takeTodos)
}

func (r *Repo) changeHold(
	ctx context.Context, action, task string, ids []int, change func(context.Context, string, []int) ([]Todo, error),
) (todos []Todo, err error) {
	if len(ids) == 0 {
		return nil, Refuse(Usage, "%s needs the number of at least one todo", action)
	}
	err = r.logged(ctx, action, task, func(entry *LogEntry) error {
		entry.Detail = backlog.Hashes(ids)
		if task != "" {
			if _, err := r.task(task); err != nil {
				return err
			}
		}
		todos, err = change(ctx, task, ids)
		return err
	})
	return todos, err
}

func (r *Repo) takeTodos(ctx context.Context, task string, ids []int) ([]Todo, error) {
	var after *shelf.Snapshot
	var taken []*backlog.Todo
	err := r.editBacklog(ctx, func(draft *shelf.Draft) (err error) {
		for _, id := range ids {
			if _, _, err := draft.Open(id); err != nil {
				return err
			}
		}
		after = draft.Snapshot
		taken, err = draft.Take(task, ids)
		return err
	})
	if err != nil {
		return nil, err
	}
	v := r.viewOf(after)
	for _, t := range taken {
		for _, blocker := range t.BlockedBy {
			if v.byID[blocker].Task != task {
				warn(ctx, "todo %d is blocked by todo %d, which has not merged; to wait for it: git arbor todo wait %[2]d", t.ID, blocker)
			}
		}
	}
	return v.todos(taken), nil
}

// TodoRelease puts todos back on the list. A task releases only its own;
// outside any task, anyone's can be released.
func (r *Repo) TodoRelease(ctx context.Context, req TodoHoldRequest) ([]Todo, error) {
	return r.changeHold(ctx, "todo release", cmp.Or(req.Task, r.ThisTask()), req.IDs, r.releaseTodos)
}

func (r *Repo) releaseTodos(ctx context.Context, task string, ids []int) (todos []Todo, err error) {
	err = r.editBacklog(ctx, func(draft *shelf.Draft) error {
		released, err := draft.Release(task, ids)
		draft.Load(released...)
		todos = r.viewOf(draft.Snapshot).todos(released)
		return err
	})
	return todos, err
}

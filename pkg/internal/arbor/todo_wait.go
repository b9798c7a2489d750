package arbor

import (
	"context"
	"time"

	"git-arbor/pkg/internal/shelf"
)

// TodoWaitRequest asks to wait until a todo leaves the list.
type TodoWaitRequest struct {
	ID      int
	Timeout time.Duration
}

// TodoWaited is how the wait ended: the todo is gone, or its task is escalated.
type TodoWaited struct {
	ID         int     `json:"id"`
	Gone       bool    `json:"gone"`
	Task       *string `json:"task"`
	Status     *Status `json:"status"`
	Escalation *string `json:"escalation"`
}

// TodoWait blocks while a todo is on the list, whichever task takes it, unless
// that task is escalated. It takes no lease.
func (r *Repo) TodoWait(ctx context.Context, req TodoWaitRequest) (TodoWaited, error) {
	if req.Timeout < 0 {
		return TodoWaited{}, Refuse(Usage, "the timeout cannot be negative")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changed, expired := r.store.Watch(ctx, shelf.Dir, tasksDir), time.After(req.Timeout)
	for said := ""; ; {
		waited, err := r.lookAtTodo(req.ID)
		if err != nil || waited.Gone || waited.Escalation != nil {
			return waited, err
		}
		state := "open"
		if waited.Task != nil {
			state = "taken by " + *waited.Task
		}
		if state != said {
			step(ctx, "waiting for todo %d, which is %s", req.ID, state)
		}
		said = state
		select {
		case <-changed:
		case <-ctx.Done():
			return waited, context.Cause(ctx)
		case <-expired:
			return waited, Refuse(Timeout, "todo %d is still on the list after %v, %s", req.ID, req.Timeout, state).
				Say("Wait again, do something else, or ask a person.").
				With("todo", req.ID).With("task", waited.Task).With("status", waited.Status).Next(waitCommand(req.ID))
		}
	}
}

func (r *Repo) lookAtTodo(id int) (TodoWaited, error) {
	waited := TodoWaited{ID: id}
	board, err := r.shelf().Read(shelf.None)
	if err != nil {
		return waited, err
	}
	todo, err := board.Find(id)
	switch {
	case err != nil && board.Unreadable[id] == nil && id >= 1 && id <= board.LastTodo:
		waited.Gone = true
	case err != nil:
		return waited, backlogRefusal(err)
	case todo.Task != "":
		waited.Task = &todo.Task
		if rec, err := r.readRecord(todo.Task); err == nil {
			task := r.observe(rec, r.peekQueue())
			if waited.Status = &task.Status; task.Status == Escalated {
				waited.Escalation = task.Escalation
			}
		}
	}
	return waited, nil
}

package mcp

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	offer("todo_add", changes, "Note a piece of work for later, rather than growing the task.", todoAdd)
	offer("todo_list", reads, "List the todos, top first.", todoList)
	offer("todo_show", reads, "Read one todo in full. [ARBOR TODO #7] means todo 7.",
		func(ctx context.Context, repo *arbor.Repo, in todoArgument) (arbor.TodoDetails, error) {
			return repo.TodoShow(ctx, in.ID)
		})
	offer("todo_update", changes, "Reword, move or link a todo. What is left out stays as it is.", todoUpdate)
	offer("todo_take", changes, "Add todos to a task that is under way, all or none. They are done when it lands.",
		func(ctx context.Context, repo *arbor.Repo, in holdArguments) ([]arbor.Todo, error) {
			return repo.TodoTake(ctx, arbor.TodoHoldRequest(in))
		})
	offer("todo_release", changes, "Put a task's todos back on the list, so that landing does not finish them.",
		func(ctx context.Context, repo *arbor.Repo, in holdArguments) ([]arbor.Todo, error) {
			return repo.TodoRelease(ctx, arbor.TodoHoldRequest(in))
		})
	offer("todo_wait", waits, "Wait until a todo leaves the list (gone is true), or its task is escalated.", todoWait)
	offer("todo_remove", destroys, "Drop a todo that is done or no longer wanted. This cannot be undone.",
		func(ctx context.Context, repo *arbor.Repo, in todoArgument) (arbor.Todo, error) {
			return repo.TodoRemove(ctx, in.ID)
		})

	offer("lane_list", reads, "List the lanes: named queues of todos, each for one agent.",
		func(ctx context.Context, repo *arbor.Repo, _ struct{}) ([]arbor.Lane, error) {
			return repo.LaneList(ctx)
		})
	offer("lane_show", reads, "Read a lane step by step, with what its agent does next. [ARBOR LANE 2] means work down lane 2.",
		func(ctx context.Context, repo *arbor.Repo, in laneArgument) (arbor.LaneDetails, error) {
			return repo.LaneShow(ctx, string(in.Lane))
		})
	offer("lane_add", changes, "Start an empty lane.", laneAdd)
	offer("lane_update", changes, "Rename a lane, or move all its todos to the end of another.", laneUpdate)
	offer("lane_remove", destroys, "Take a lane away. Its todos stay, in no lane.",
		func(ctx context.Context, repo *arbor.Repo, in laneArgument) (arbor.Lane, error) {
			return repo.LaneRemove(ctx, string(in.Lane))
		})
}

type todoArgument struct {
	ID int `json:"id" jsonschema:"The todo's number"`
}

type holdArguments struct {
	IDs  []int  `json:"ids" jsonschema:"The todos' numbers"`
	Task string `json:"task,omitempty" jsonschema:"Your task"`
}

type laneArgument struct {
	Lane arbor.LaneRef `json:"lane" jsonschema:"The lane's number or name"`
}

// todoArguments are those that adding and updating share.
type todoArguments struct {
	Position  *int          `json:"position,omitempty" jsonschema:"Its place on the list, where 1 is the top"`
	Lane      arbor.LaneRef `json:"lane,omitempty" jsonschema:"A lane's number or name, to go to the bottom of; or new, or none"`
	BlockedBy []int         `json:"blockedBy,omitempty" jsonschema:"Todos that must merge before it starts"`
	Files     []string      `json:"file,omitempty" jsonschema:"Absolute paths of files to attach"`
}

func (a todoArguments) placement() arbor.Placement {
	return arbor.Placement{Position: a.Position, Lane: a.Lane}
}

func todoAdd(ctx context.Context, repo *arbor.Repo, in struct {
	todoArguments

	Subject string `json:"subject" jsonschema:"One line that says what to do"`
	Text    string `json:"text,omitempty" jsonschema:"The detail, in markdown. #7 mentions a todo and @path names a file"`
	Task    string `json:"task,omitempty" jsonschema:"The task that it came up in"`
},
) (arbor.Todo, error) {
	return repo.TodoAdd(ctx, arbor.TodoAddRequest{
		Subject: in.Subject, Detail: in.Text, From: in.Task, BlockedBy: in.BlockedBy, Files: in.Files, Placement: in.placement(),
	})
}

func todoList(ctx context.Context, repo *arbor.Repo, in struct {
	Open  bool `json:"open,omitempty" jsonschema:"Only those that no task holds"`
	Ready bool `json:"ready,omitempty" jsonschema:"Only those that no task holds and nothing blocks"`
},
) ([]arbor.Todo, error) {
	return repo.TodoList(ctx, arbor.TodoListRequest(in))
}

func todoUpdate(ctx context.Context, repo *arbor.Repo, in struct {
	todoArgument
	todoArguments

	Subject         *string  `json:"subject,omitempty" jsonschema:"The new subject"`
	Text            *string  `json:"text,omitempty" jsonschema:"The new detail"`
	RemoveBlockedBy []int    `json:"removeBlockedBy,omitempty" jsonschema:"Todos to drop the links to"`
	RemoveFiles     []string `json:"removeFile,omitempty" jsonschema:"Names of attachments to drop"`
	Revision        *int     `json:"revision,omitempty" jsonschema:"Refuse if its text has been edited since this revision"`
},
) (arbor.Todo, error) {
	return repo.TodoUpdate(ctx, arbor.TodoUpdateRequest{
		ID: in.ID, Revision: in.Revision, Subject: in.Subject, Detail: in.Text, Placement: in.placement(),
		BlockedBy: in.BlockedBy, RemoveBlockedBy: in.RemoveBlockedBy, Files: in.Files, RemoveFiles: in.RemoveFiles,
	})
}

func todoWait(ctx context.Context, repo *arbor.Repo, in struct {
	todoArgument
	timeoutArgument
},
) (arbor.TodoWaited, error) {
	return repo.TodoWait(ctx, arbor.TodoWaitRequest{ID: in.ID, Timeout: in.timeout()})
}

func laneAdd(ctx context.Context, repo *arbor.Repo, in struct {
	Name string `json:"name" jsonschema:"A name that no other lane has"`
},
) (arbor.Lane, error) {
	return repo.LaneAdd(ctx, in.Name)
}

func laneUpdate(ctx context.Context, repo *arbor.Repo, in struct {
	laneArgument

	Name   *string       `json:"name,omitempty" jsonschema:"The new name"`
	MoveTo arbor.LaneRef `json:"moveTo,omitempty" jsonschema:"The lane to move all its todos to, or none"`
},
) (arbor.Lane, error) {
	return repo.LaneUpdate(ctx, arbor.LaneUpdateRequest{Lane: in.Lane, Name: in.Name, MoveTo: in.MoveTo})
}

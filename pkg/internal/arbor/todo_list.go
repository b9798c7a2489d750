package arbor

import (
	"context"
	"os"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// Backlog is every todo and lane at one instant.
type Backlog struct {
	Todos []Todo `json:"todos"`
	Lanes []Lane `json:"lanes"`
	// Problems describes the files that cannot be read.
	Problems []string `json:"problems"`
}

// Backlog reads the whole board.
func (r *Repo) Backlog(context.Context) (Backlog, error) {
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		return Backlog{}, err
	}
	return Backlog{Todos: v.todos(v.Todos), Lanes: v.lanes(), Problems: v.problems()}, nil
}

// TodoListRequest narrows the list.
type TodoListRequest struct {
	Open  bool `json:"open,omitempty"`  // no task holds it
	Ready bool `json:"ready,omitempty"` // open, and nothing blocks it
}

// TodoList lists todos, top first, and warns of files that it cannot read.
func (r *Repo) TodoList(ctx context.Context, req TodoListRequest) ([]Todo, error) {
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		return nil, err
	}
	v.warnOfProblems(ctx)
	return slices.DeleteFunc(v.todos(v.Todos), func(t Todo) bool {
		return req.Open && t.Task != nil || req.Ready && !t.Ready
	}), nil
}

// TodoDetails is a todo with the names of what it refers to.
type TodoDetails struct {
	Todo

	LaneName *string `json:"laneName"`
	// Related holds each todo that it blocks, is blocked by or mentions, unless gone.
	Related []TodoRef `json:"related"`
}

// TodoShow gives one todo in full.
func (r *Repo) TodoShow(_ context.Context, id int) (TodoDetails, error) {
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		return TodoDetails{}, err
	}
	t, err := v.Find(id)
	if err != nil {
		return TodoDetails{}, backlogRefusal(err)
	}
	related := slices.Concat(t.BlockedBy, v.blocks[id], v.text(id).Mentions())
	slices.Sort(related)
	return TodoDetails{Todo: v.todo(t), LaneName: orNull(v.laneNames[t.Lane]), Related: v.refs(slices.Compact(related))}, nil
}

// TodoFile reads an attachment, by the name that its todo lists.
func (r *Repo) TodoFile(_ context.Context, id int, name string) ([]byte, error) {
	v, err := r.readBacklog(func(board *backlog.Board) []*backlog.Todo { return board.Among(id) })
	if err != nil {
		return nil, err
	}
	if _, err := v.Find(id); err != nil {
		return nil, backlogRefusal(err)
	}
	file, err := v.text(id).File(name)
	if err != nil {
		return nil, backlogRefusal(err)
	}
	data, err := os.ReadFile(r.shelf().AttachmentPath(id, file.Name))
	if os.IsNotExist(err) {
		return nil, Refuse(NotFound, "todo %d's attachment %q is gone", id, file.Name)
	}
	return data, err
}

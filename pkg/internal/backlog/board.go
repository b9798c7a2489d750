// Package backlog holds the rules for todos and lanes. It touches no disk,
// clock or git: callers load a Board, change it, and save it only if every
// step succeeded, so a method that fails may leave the Board half changed.
package backlog

import (
	"slices"
	"time"
)

// Board is how the todos stand to each other. Their text is kept apart, so
// that moving one never has to read the rest.
type Board struct {
	// LastTodo and LastLane are the highest numbers ever given out.
	LastTodo int     `json:"lastTodo"`
	LastLane int     `json:"lastLane"`
	Lanes    []Lane  `json:"lanes"`
	Todos    []*Todo `json:"todos"` // top first
}

// Todo is one todo's place on the board.
type Todo struct {
	ID        int    `json:"id"`
	Revision  int    `json:"revision"` // of its text
	Lane      int    `json:"lane,omitempty"`
	BlockedBy []int  `json:"blockedBy,omitempty"`
	Task      string `json:"task,omitempty"`
}

// Text is what a todo says, and where and when it came up.
type Text struct {
	ID        int       `json:"id"`
	Revision  int       `json:"revision"`
	Subject   string    `json:"subject"`
	Detail    string    `json:"detail"`
	Files     []File    `json:"files,omitempty"`
	From      string    `json:"from,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
}

// File is an attachment, under the name it is stored by.
type File struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// Ready reports whether the todo is free to start. Links go when the blocking
// todo does, so any link at all is to unfinished work.
func (t *Todo) Ready() bool { return t.Task == "" && len(t.BlockedBy) == 0 }

// Todo finds a todo by number.
func (b *Board) Todo(id int) (*Todo, error) {
	if at := b.index(id); at >= 0 {
		return b.Todos[at], nil
	}
	if id >= 1 && id <= b.LastTodo {
		return nil, problem(Missing, "todo %d is no longer on the list: it merged or was removed", id).with("todo", id)
	}
	return nil, problem(Missing, "there is no todo %d", id).with("todo", id)
}

func (b *Board) index(id int) int {
	return slices.IndexFunc(b.Todos, func(t *Todo) bool { return t.ID == id })
}

// ByID indexes the todos, for callers that look up many.
func (b *Board) ByID() map[int]*Todo {
	byID := make(map[int]*Todo, len(b.Todos))
	for _, t := range b.Todos {
		byID[t.ID] = t
	}
	return byID
}

// Add puts a new todo at the bottom, in no lane.
func (b *Board) Add() *Todo {
	b.LastTodo++
	t := &Todo{ID: b.LastTodo}
	b.Todos = append(b.Todos, t)
	return t
}

// Remove takes todos off the list with every link to them, and returns the
// lanes that this emptied, which go too.
func (b *Board) Remove(gone ...*Todo) (finished []Lane) {
	removed, emptied := map[int]bool{}, map[int]bool{}
	for _, t := range gone {
		removed[t.ID], emptied[t.Lane] = true, true
	}
	b.Todos = slices.DeleteFunc(b.Todos, func(t *Todo) bool { return removed[t.ID] })
	for _, t := range b.Todos {
		t.BlockedBy = slices.DeleteFunc(t.BlockedBy, func(id int) bool { return removed[id] })
		delete(emptied, t.Lane)
	}
	b.Lanes = slices.DeleteFunc(b.Lanes, func(lane Lane) bool {
		if emptied[lane.ID] {
			finished = append(finished, lane)
		}
		return emptied[lane.ID]
	})
	return finished
}

// HeldBy returns a task's todos, top first.
func (b *Board) HeldBy(task string) []*Todo {
	return b.where(func(t *Todo) bool { return t.Task == task })
}

func (b *Board) where(match func(*Todo) bool) (found []*Todo) {
	for _, t := range b.Todos {
		if match(t) {
			found = append(found, t)
		}
	}
	return found
}

// Take gives todos to a task, and returns them once each in the order asked.
func (b *Board) Take(task string, ids []int) ([]*Todo, error) {
	todos, err := b.each(ids)
	if err != nil {
		return nil, err
	}
	for _, t := range todos {
		if t.Task != "" && t.Task != task {
			return nil, problem(Taken, "todo %d is taken by %s", t.ID, t.Task).with("todo", t.ID).with("heldBy", t.Task)
		}
		t.Task = task
	}
	return todos, nil
}

// Release opens todos again. A task may release only its own; with no task,
// anyone's.
func (b *Board) Release(task string, ids []int) ([]*Todo, error) {
	todos, err := b.each(ids)
	if err != nil {
		return nil, err
	}
	for _, t := range todos {
		if task != "" && t.Task != "" && t.Task != task {
			return nil, problem(Invalid, "todo %d is taken by %s, and %s can release only its own", t.ID, t.Task, task).
				with("todo", t.ID).with("heldBy", t.Task)
		}
		t.Task = ""
	}
	return todos, nil
}

func (b *Board) each(ids []int) (todos []*Todo, err error) {
	for _, id := range ids {
		t, err := b.Todo(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(todos, t) {
			todos = append(todos, t)
		}
	}
	return todos, nil
}

// IDs lists the numbers of todos; never nil, so that it is [] in JSON.
func IDs(todos []*Todo) []int {
	ids := make([]int, len(todos))
	for i, t := range todos {
		ids[i] = t.ID
	}
	return ids
}

// Check says why a stored board cannot be used, if it cannot.
func (b *Board) Check() error {
	if slices.Contains(b.Todos, nil) {
		return problem(Invalid, "it holds an empty todo")
	}
	lanes := map[int]bool{0: true}
	for _, lane := range b.Lanes {
		lanes[lane.ID] = true
	}
	byID := b.ByID()
	for _, t := range b.Todos {
		if t.ID < 1 || t.ID > b.LastTodo || byID[t.ID] != t {
			return problem(Invalid, "todo %d is there twice, or was never given out", t.ID)
		}
		if !lanes[t.Lane] || slices.ContainsFunc(t.BlockedBy, func(id int) bool { return byID[id] == nil }) {
			return problem(Invalid, "todo %d refers to a lane or a todo that is not there", t.ID)
		}
	}
	return nil
}

// Among returns those of ids that are on the list, top first.
func (b *Board) Among(ids ...int) []*Todo {
	return b.where(func(t *Todo) bool { return slices.Contains(ids, t.ID) })
}

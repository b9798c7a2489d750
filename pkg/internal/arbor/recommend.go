package arbor

import (
	"context"
	"maps"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// Recommendation is what a landing did to the backlog, and what to do next.
type Recommendation struct {
	DoneTodos []TodoRef      `json:"doneTodos"`
	DoneLanes []backlog.Lane `json:"doneLanes"`
	NextTodo  *NextTodo      `json:"nextTodo"`
	// StaleTodos have been open for so long that they may no longer apply.
	StaleTodos []StaleTodo `json:"staleTodos"`
}

// NextTodo is the todo to start next. Only a lane's can be blocked.
type NextTodo struct {
	TodoRef

	From      *string   `json:"from"`
	Age       string    `json:"age"`
	BlockedBy []TodoRef `json:"blockedBy"`
	Commands  []string  `json:"commands"`
	// Contested are the files that it names as @path and a live task is changing.
	Contested []ContestedFiles `json:"contested"`
}

// ContestedFiles are files that a task is changing.
type ContestedFiles struct {
	Task  string   `json:"task"`
	Files []string `json:"files"`
}

// StaleTodo is a todo offered for removal.
type StaleTodo struct {
	ID      int    `json:"id"`
	Subject string `json:"subject"`
	Age     string `json:"age"`
}

func noRecommendation() Recommendation {
	return Recommendation{DoneTodos: []TodoRef{}, DoneLanes: []backlog.Lane{}, StaleTodos: []StaleTodo{}}
}

// recommend follows the landing of a task that held done. Only a landing on
// trunk says what is next. It is advice, so nothing in it fails the landing.
func (r *Repo) recommend(ctx context.Context, task, base string, done []TodoRef) Recommendation {
	advice := noRecommendation()
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		warn(ctx, "cannot read the todos: %v", err)
		return advice
	}
	var lanes []int
	for _, todo := range done {
		if v.byID[todo.ID] != nil {
			continue
		}
		advice.DoneTodos = append(advice.DoneTodos, todo)
		if todo.Lane != nil && !slices.Contains(lanes, *todo.Lane) {
			if lanes = append(lanes, *todo.Lane); v.laneNames[*todo.Lane] == "" {
				advice.DoneLanes = append(advice.DoneLanes, backlog.Lane{ID: *todo.Lane, Name: *todo.LaneName})
			}
		}
	}
	if base != r.trunk {
		return advice
	}
	next, fresh := v.nextInLanes(lanes), maps.Clone(v.Texts)
	for _, t := range v.Todos {
		if text := v.Texts[t.ID]; text != nil && t != next && t.Task == "" && text.Stale(v.now, r.config.TodoStaleness) {
			advice.StaleTodos = append(advice.StaleTodos, StaleTodo{t.ID, text.Subject, Age(text.CreatedAt)})
			delete(fresh, t.ID)
		}
	}
	if next == nil && len(advice.DoneLanes) == 0 { // in no lane, or others have the rest of it
		next = v.Recommend(task, fresh)
	}
	if next != nil {
		todo := v.todo(next)
		advice.NextTodo = &NextTodo{
			TodoRef: v.refs([]int{next.ID})[0], From: todo.From, Age: todo.Age,
			BlockedBy: v.refs(next.BlockedBy), Commands: commandsToStart(next), Contested: r.contested(ctx, v.text(next.ID)),
		}
	}
	return advice
}

func (v *boardView) nextInLanes(lanes []int) *backlog.Todo {
	for _, lane := range lanes {
		if next := v.NextInLane(lane); next != nil {
			return next
		}
	}
	return nil
}

func (r *Repo) contested(ctx context.Context, text *backlog.Text) []ContestedFiles {
	contested := []ContestedFiles{}
	paths := newPathSet(text.Paths())
	if len(paths) == 0 {
		return contested
	}
	tasks, _ := r.List(ctx, ListRequest{Files: true})
	for _, task := range tasks {
		if task.Files == nil {
			continue
		}
		if files := slices.DeleteFunc(task.Files.Changed, func(file string) bool { return !paths.covers(file) }); len(files) > 0 {
			contested = append(contested, ContestedFiles{task.Task, files})
		}
	}
	return contested
}

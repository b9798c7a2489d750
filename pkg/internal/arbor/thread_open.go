package arbor

import (
	"context"
	"fmt"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/thread"
)

// OpenedThread is a todo that a runner is to make a task of.
type OpenedThread struct {
	Task string
	Card thread.Message
}

// WatchWork signals whenever there may be something new for a runner to do.
func (r *Repo) WatchWork(ctx context.Context) <-chan struct{} {
	return r.store.Watch(ctx, "todos", thread.Dir, thread.LiveDir)
}

// OpenNextThread opens a thread for the first ready todo, in one lane or (0)
// in any, or gives nil. The thread comes before the task as a record of
// intent: it keeps other runners off the todo, and tells a restart whose the task is.
func (r *Repo) OpenNextThread(ctx context.Context, lane int, skip []int) (*OpenedThread, error) {
	threads := r.ThreadFiles()
	intake, err := threads.LockIntake(ctx)
	if err != nil {
		return nil, err
	}
	defer intake.Release()
	// Threads are read before todos: a task that lands in between is then in neither or both.
	spoken, err := r.spokenFor()
	if err != nil {
		return nil, err
	}
	for skip = slices.Clone(skip); ; {
		var todo *backlog.Todo
		v, err := r.readBacklog(func(board *backlog.Board) []*backlog.Todo {
			if todo = nextForRunner(board, lane, spoken, skip); todo == nil {
				return nil
			}
			return []*backlog.Todo{todo}
		})
		if err != nil || todo == nil {
			return nil, err
		}
		text := v.text(todo.ID)
		name := fmt.Sprintf("%s-%d", text.TaskName(), todo.ID) // a todo's number is never reused
		// A thread of that name is live if it is unreadable, or if its removed task has yet to be noticed.
		if _, live := spoken[name]; live || v.Unreadable[todo.ID] != nil {
			skip = append(skip, todo.ID)
			continue
		}
		opening, err := r.opening(todo, text)
		if err != nil {
			return nil, err
		}
		messages, err := threads.Append(ctx, name, opening...)
		if err != nil {
			return nil, err
		}
		return &OpenedThread{Task: name, Card: messages[len(messages)-len(opening)]}, nil
	}
}

// spokenFor gives each live thread's todo, by the thread's name.
func (r *Repo) spokenFor() (map[string]int, error) {
	names, err := r.ThreadFiles().Live()
	todos := map[string]int{}
	for _, name := range names {
		messages, _ := r.ThreadFiles().Read(name)
		todos[name] = thread.Replay(messages, thread.Rules{}).Card.Todo
	}
	return todos, err
}

// nextForRunner picks the first ready todo. A lane is a chain: only its top
// todo may start, and only while none of its others is being worked.
func nextForRunner(board *backlog.Board, lane int, spoken map[string]int, skip []int) *backlog.Todo {
	opened, closedLanes := map[int]bool{}, map[int]bool{}
	for _, id := range spoken {
		opened[id] = true
	}
	for _, todo := range board.Todos {
		closedLanes[todo.Lane] = closedLanes[todo.Lane] || todo.Task != "" || opened[todo.ID]
	}
	for _, todo := range board.Todos {
		free := todo.Ready() && !opened[todo.ID] && !slices.Contains(skip, todo.ID)
		if free && (todo.Lane == 0 || !closedLanes[todo.Lane]) && (lane == 0 || todo.Lane == lane) {
			return todo
		}
		closedLanes[todo.Lane] = true
	}
	return nil
}

// opening is a todo's card, and its briefing if the product orchestrator added it.
func (r *Repo) opening(todo *backlog.Todo, text *backlog.Text) ([]thread.Message, error) {
	card := thread.Clip(text.Detail, thread.MaxText)
	if card != text.Detail {
		card += fmt.Sprintf("\n\nThe rest: git arbor todo show %d", todo.ID)
	}
	for _, file := range text.Files {
		card += "\n\nAttached: " + r.shelf().AttachmentPath(todo.ID, file.Name)
	}
	opening := []thread.Message{{Kind: thread.Opened, From: thread.FromRunner, Todo: todo.ID, Lane: todo.Lane, Subject: text.Subject, Text: card}}
	if r.config.ProductOrchestrator == nil {
		return opening, nil
	}
	product, err := r.ThreadFiles().Read(thread.Product)
	if at := slices.IndexFunc(product, func(m thread.Message) bool { return m.Kind == thread.TodoAdded && m.Todo == todo.ID }); at >= 0 {
		opening = append(opening, thread.Message{Kind: thread.Briefing, From: thread.FromProduct, Text: product[at].Text})
	}
	return opening, err
}

// ThreadTask gives the ID of the task that was made for a thread's card. A
// task of that name from before the card is somebody else's.
func (r *Repo) ThreadTask(name string, card thread.Message) (id string, exists bool) {
	rec, err := r.readRecord(name)
	if err != nil || rec.CreatedAt.Before(card.At) {
		return "", false
	}
	return rec.ID, true
}

// TaskEnv is what a program that works for a task is told about it.
func (r *Repo) TaskEnv(name string) []string {
	rec, err := r.readRecord(name)
	if err != nil {
		return nil
	}
	return r.hookEnv(rec)
}

// Identity is the author and committer that a task's commits carry.
func Identity(task string) (name, email string) { return task, task + "@arbor.invalid" }

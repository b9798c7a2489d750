package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

type (
	todoView struct {
		arbor.Todo

		DetailHTML string `json:"detailHtml"`
	}
	todoDetailsView struct {
		arbor.TodoDetails

		DetailHTML string `json:"detailHtml"`
	}
	todoNumber struct {
		ID int `json:"id"`
	}
	todoFileName struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
	}
	pathQuery struct {
		Query string `json:"query,omitempty"`
	}
)

func init() {
	route("GET /api/todos", "List the todos, top first",
		func(ctx context.Context, repo *arbor.Repo, in arbor.TodoListRequest) ([]todoView, error) {
			todos, err := repo.TodoList(ctx, in)
			return viewTodos(todos), err
		})
	route("POST /api/todos", "Add a todo",
		func(ctx context.Context, repo *arbor.Repo, in arbor.TodoAddRequest) (todoView, error) {
			return viewTodo(repo.TodoAdd(ctx, in))
		}).creates()
	route("GET /api/todos/{id}", "Show a todo",
		func(ctx context.Context, repo *arbor.Repo, in todoNumber) (todoDetailsView, error) {
			todo, err := repo.TodoShow(ctx, in.ID)
			return todoDetailsView{todo, renderMarkdown(todo.Detail)}, err
		})
	route("PATCH /api/todos/{id}", "Reword, link or move a todo. Given a revision, refuse if it has been edited since",
		func(ctx context.Context, repo *arbor.Repo, in arbor.TodoUpdateRequest) (todoView, error) {
			return viewTodo(repo.TodoUpdate(ctx, in))
		})
	route("DELETE /api/todos/{id}", "Remove a todo",
		func(ctx context.Context, repo *arbor.Repo, in todoNumber) (todoView, error) {
			return viewTodo(repo.TodoRemove(ctx, in.ID))
		})
	route("GET /api/todos/{id}/files/{name}", "Read an attachment",
		func(ctx context.Context, repo *arbor.Repo, in todoFileName) (file, error) {
			data, err := repo.TodoFile(ctx, in.ID, in.Name)
			return file{in.Name, data}, err
		})
	route("GET /api/files", "Complete a path in the main tree. Directories end in a slash",
		func(ctx context.Context, repo *arbor.Repo, in pathQuery) ([]string, error) {
			return repo.FindPaths(ctx, in.Query)
		})

	// One read, so that no todo is ever in a lane that the page has not heard of.
	sources = append(sources, &source{
		feeds: []string{"todos", "lanes", "backlogProblems"}, topics: arbor.TopicBacklog | arbor.TopicClock,
		read: func(ctx context.Context, repo *arbor.Repo) ([]*edition, error) {
			board, err := repo.Backlog(ctx)
			todos := itemised(viewTodos(board.Todos), "todo", func(todo todoView) (string, any) { return "id", todo.ID })
			return []*edition{todos, whole(board.Lanes), whole(board.Problems)}, err
		},
	})
}

func viewTodo(todo arbor.Todo, err error) (todoView, error) {
	return todoView{todo, renderMarkdown(todo.Detail)}, err
}

func viewTodos(todos []arbor.Todo) []todoView {
	views := make([]todoView, len(todos))
	for i, todo := range todos {
		views[i], _ = viewTodo(todo, nil)
	}
	return views
}

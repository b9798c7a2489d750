package arbor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// Todo is a piece of work put off for later.
type Todo struct {
	ID        int        `json:"id"`
	Subject   string     `json:"subject"`
	Detail    string     `json:"detail"`
	Position  int        `json:"position"`
	Lane      *int       `json:"lane"`
	Step      *int       `json:"step"` // its position within the lane
	BlockedBy []int      `json:"blockedBy"`
	Blocks    []int      `json:"blocks"`
	Task      *string    `json:"task"` // the task that holds it
	From      *string    `json:"from"` // the task it came up in
	Files     []TodoFile `json:"files"`
	Mentions  []Mention  `json:"mentions"`
	Ready     bool       `json:"ready"`
	Stale     bool       `json:"stale"`
	// Revision counts the edits of its subject, detail and files.
	Revision  int       `json:"revision"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
	Age       string    `json:"age"`
	// Problem says why its file cannot be read, if it cannot.
	Problem string `json:"problem,omitempty"`
}

// TodoFile is an attachment.
type TodoFile struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Size int    `json:"size"`
}

// Mention is a #N in a todo's text.
type Mention struct {
	ID   int  `json:"id"`
	Gone bool `json:"gone"`
}

// TodoRef is enough of a todo to name it from somewhere else.
type TodoRef struct {
	ID       int     `json:"id"`
	Subject  string  `json:"subject"`
	Lane     *int    `json:"lane"`
	LaneName *string `json:"laneName"`
	Task     *string `json:"task"`
}

func (r *Repo) shelf() shelf.Shelf {
	return shelf.Shelf{Store: r.store, Lives: func(task string) bool { return exists(r.store.Path(recordFile(task))) }}
}

// editBacklog makes one all-or-nothing change.
func (r *Repo) editBacklog(ctx context.Context, change func(*shelf.Draft) error) error {
	return backlogRefusal(r.shelf().Edit(ctx, change))
}

var backlogReasons = map[backlog.Kind]Reason{
	backlog.Invalid: Usage, backlog.Missing: NotFound, backlog.Taken: Exists, backlog.Loop: Cycle,
}

func backlogRefusal(err error) error {
	if bad, ok := errors.AsType[*shelf.Unreadable](err); ok {
		reason := Usage
		if bad.Foreign {
			reason = Outdated
		}
		return Refuse(reason, "%v", bad).Say("Nothing was changed. %s", remedyFor(bad)).With("path", bad.Path)
	}
	problem, ok := errors.AsType[*backlog.Problem](err)
	if !ok {
		return err
	}
	refusal := Refuse(backlogReasons[problem.Kind], "%s", problem.Message).Say("Nothing was changed.")
	maps.Copy(refusal.Fields, problem.Facts)
	switch {
	case problem.Facts["lane"] != nil:
		return refusal.Next("git arbor lane list")
	case problem.Kind == backlog.Taken:
		return refusal.Next("git arbor todo list --ready")
	case problem.Kind == backlog.Missing:
		return refusal.Next("git arbor todo list")
	case problem.Facts["blockedBy"] != nil, problem.Kind == backlog.Loop:
		return refusal.Next(fmt.Sprint("git arbor todo show ", problem.Facts["todo"]))
	}
	return refusal
}

func remedyFor(bad *shelf.Unreadable) string {
	switch {
	case bad.Todo == 0:
		return "Mend the file, or move it away to keep the todos without their order, lanes and links."
	case bad.Absent():
		return fmt.Sprintf("Put the file back, or drop the todo: git arbor todo remove %d", bad.Todo)
	}
	return "The file is left as it is: mend it, or move it away."
}

// boardView works out once what every todo's answer needs.
type boardView struct {
	*shelf.Snapshot

	repo      *Repo
	now       time.Time
	byID      map[int]*backlog.Todo
	blocks    map[int][]int
	position  map[int]int
	step      map[int]int
	inLane    map[int][]*backlog.Todo
	laneNames map[int]string
}

func (r *Repo) viewOf(snapshot *shelf.Snapshot) *boardView {
	v := &boardView{
		Snapshot: snapshot, repo: r, now: time.Now(), byID: snapshot.ByID(), blocks: snapshot.Blocks(),
		position: map[int]int{}, step: map[int]int{}, inLane: map[int][]*backlog.Todo{}, laneNames: map[int]string{},
	}
	for at, t := range v.Todos {
		v.position[t.ID] = at + 1
		if t.Lane != 0 {
			v.inLane[t.Lane] = append(v.inLane[t.Lane], t)
			v.step[t.ID] = len(v.inLane[t.Lane])
		}
	}
	for _, lane := range v.Lanes {
		v.laneNames[lane.ID] = lane.Name
	}
	return v
}

// readBacklog reads the board, with the texts of the todos that pick chooses.
func (r *Repo) readBacklog(pick func(*backlog.Board) []*backlog.Todo) (*boardView, error) {
	snapshot, err := r.shelf().Read(pick)
	if err != nil {
		return nil, err
	}
	return r.viewOf(snapshot), nil
}

func (v *boardView) text(id int) *backlog.Text {
	if text := v.Texts[id]; text != nil {
		return text
	}
	return &backlog.Text{ID: id, Subject: "(unreadable)"}
}

func (v *boardView) todo(t *backlog.Todo) Todo {
	text := v.text(t.ID)
	todo := Todo{
		ID: t.ID, Subject: text.Subject, Detail: text.Detail, Position: v.position[t.ID],
		Lane: numberOrNull(t.Lane), Step: numberOrNull(v.step[t.ID]), Task: orNull(t.Task), From: orNull(text.From),
		BlockedBy: append([]int{}, t.BlockedBy...), Blocks: append([]int{}, v.blocks[t.ID]...),
		Files: []TodoFile{}, Mentions: []Mention{}, Revision: text.Revision, CreatedAt: text.CreatedAt,
	}
	if bad := v.Unreadable[t.ID]; bad != nil {
		todo.Problem = bad.Error()
		return todo
	}
	todo.Ready, todo.Stale, todo.Age = t.Ready(), text.Stale(v.now, v.repo.config.TodoStaleness), Age(text.CreatedAt)
	for _, file := range text.Files {
		todo.Files = append(todo.Files, TodoFile{file.Name, v.repo.shelf().AttachmentPath(t.ID, file.Name), file.Size})
	}
	for _, id := range text.Mentions() {
		todo.Mentions = append(todo.Mentions, Mention{ID: id, Gone: v.byID[id] == nil})
	}
	return todo
}

func (v *boardView) todos(todos []*backlog.Todo) []Todo {
	views := make([]Todo, len(todos))
	for i, t := range todos {
		views[i] = v.todo(t)
	}
	return views
}

func (v *boardView) refs(ids []int) []TodoRef {
	refs := []TodoRef{}
	for _, id := range ids {
		if t := v.byID[id]; t != nil {
			refs = append(refs, TodoRef{id, v.text(id).Subject, numberOrNull(t.Lane), orNull(v.laneNames[t.Lane]), orNull(t.Task)})
		}
	}
	return refs
}

// problems describes the unreadable files that the read met.
func (v *boardView) problems() []string {
	problems := []string{}
	for _, bad := range v.Problems() {
		problems = append(problems, fmt.Sprintf("%v. %s", bad, remedyFor(bad)))
	}
	return problems
}

func (v *boardView) warnOfProblems(ctx context.Context) {
	for _, problem := range v.problems() {
		warn(ctx, "%s", problem)
	}
}

func numberOrNull(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}

func startCommand(todo int) string { return "git arbor add --todo " + strconv.Itoa(todo) }
func waitCommand(todo int) string  { return "git arbor todo wait " + strconv.Itoa(todo) }

package arbor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// TodoAddRequest describes a new todo.
type TodoAddRequest struct {
	Placement

	Subject     string       `json:"subject"`
	Detail      string       `json:"detail,omitempty"`
	BlockedBy   []int        `json:"blockedBy,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Files are paths to attach. JSON cannot set them, so a page cannot read the disk.
	Files []string `json:"-"`
	// From is the task that it came up in; by default, this task if there is one.
	From string `json:"from,omitempty"`
}

// TodoAdd puts a new todo on the list, at the bottom unless it is placed.
func (r *Repo) TodoAdd(ctx context.Context, req TodoAddRequest) (Todo, error) {
	from := cmp.Or(req.From, r.ThisTask())
	return r.loggedTodo(ctx, "todo add", from, func() (Todo, error) { return r.addTodo(ctx, req, from) })
}

func (r *Repo) loggedTodo(ctx context.Context, action, task string, verb func() (Todo, error)) (todo Todo, err error) {
	err = r.logged(ctx, action, task, func(entry *LogEntry) error {
		if todo, err = verb(); err == nil {
			entry.Detail = fmt.Sprintf("#%d %s", todo.ID, todo.Subject)
		}
		return err
	})
	return todo, err
}

func (r *Repo) addTodo(ctx context.Context, req TodoAddRequest, from string) (Todo, error) {
	text := &backlog.Text{From: from}
	if req.From != "" {
		if _, err := r.task(req.From); err != nil {
			return Todo{}, err
		}
	}
	if err := reword(text, &req.Subject, &req.Detail); err != nil {
		return Todo{}, backlogRefusal(err)
	}
	attachments, err := r.gatherAttachments(req.Attachments, req.Files)
	if err != nil {
		return Todo{}, err
	}
	return r.editTodo(ctx, func(draft *shelf.Draft) (*backlog.Todo, error) {
		for _, blocker := range req.BlockedBy {
			if _, err := draft.Todo(blocker); err != nil {
				return nil, err // before the new todo could pass for it
			}
		}
		t := draft.Add()
		text.CreatedAt = now()
		draft.Revise(t, text)
		if err := reattach(draft, text, attachments, nil); err != nil {
			return nil, err
		}
		return t, arrange(draft.Board, t, text.Subject, req.BlockedBy, req.Placement)
	})
}

// TodoUpdateRequest says what to change; what it leaves out stays.
type TodoUpdateRequest struct {
	Placement

	ID int `json:"id"`
	// Revision, if given, is the one that the editor saw. A later one refuses the change.
	Revision        *int         `json:"revision,omitempty"`
	Subject         *string      `json:"subject,omitempty"`
	Detail          *string      `json:"detail,omitempty"`
	BlockedBy       []int        `json:"blockedBy,omitempty"`
	RemoveBlockedBy []int        `json:"removeBlockedBy,omitempty"`
	Attachments     []Attachment `json:"attachments,omitempty"`
	Files           []string     `json:"-"`
	RemoveFiles     []string     `json:"removeFiles,omitempty"`
}

// TodoUpdate rewords, links or moves a todo, which keeps its number.
func (r *Repo) TodoUpdate(ctx context.Context, req TodoUpdateRequest) (Todo, error) {
	return r.loggedTodo(ctx, "todo update", r.ThisTask(), func() (Todo, error) { return r.updateTodo(ctx, req) })
}

func (r *Repo) updateTodo(ctx context.Context, req TodoUpdateRequest) (Todo, error) {
	attachments, err := r.gatherAttachments(req.Attachments, req.Files)
	if err != nil {
		return Todo{}, err
	}
	return r.editTodo(ctx, func(draft *shelf.Draft) (*backlog.Todo, error) {
		t, before, err := draft.Open(req.ID)
		if err != nil {
			return nil, err
		}
		if err := req.check(before); err != nil {
			return nil, err
		}
		text := *before
		text.Files = slices.Clone(before.Files)
		if err := cmp.Or(reword(&text, req.Subject, req.Detail), reattach(draft, &text, attachments, req.RemoveFiles)); err != nil {
			return nil, err
		}
		if text.Subject != before.Subject || text.Detail != before.Detail || len(attachments)+len(req.RemoveFiles) > 0 {
			draft.Revise(t, &text)
		}
		for _, blocker := range req.RemoveBlockedBy {
			t.Unlink(blocker)
		}
		return t, arrange(draft.Board, t, text.Subject, req.BlockedBy, req.Placement)
	})
}

func (req *TodoUpdateRequest) check(current *backlog.Text) error {
	if req.Subject == nil && req.Detail == nil && req.Placement == (Placement{}) &&
		len(req.BlockedBy)+len(req.RemoveBlockedBy)+len(req.Attachments)+len(req.Files)+len(req.RemoveFiles) == 0 {
		return Refuse(Usage, "say what to change in todo %d: its detail, subject, position, lane, links or files", req.ID).
			Next("git arbor help todo update")
	}
	if req.Revision != nil && *req.Revision != current.Revision {
		return Refuse(Conflict, "someone else has edited todo %d since revision %d", req.ID, *req.Revision).
			Say("Nothing was changed. Read it again, then repeat the edit.").
			With("todo", req.ID).With("revision", current.Revision)
	}
	return nil
}

func reword(text *backlog.Text, subject, detail *string) (err error) {
	if subject != nil {
		text.Subject, err = backlog.Subject(*subject)
	}
	if detail != nil && err == nil {
		text.Detail, err = backlog.Detail(*detail)
	}
	return err
}

// editTodo makes a change, and describes the todo once the backlog is unlocked.
func (r *Repo) editTodo(ctx context.Context, change func(*shelf.Draft) (*backlog.Todo, error)) (Todo, error) {
	var after *shelf.Snapshot
	var changed *backlog.Todo
	err := r.editBacklog(ctx, func(draft *shelf.Draft) (err error) {
		after = draft.Snapshot
		changed, err = change(draft)
		return err
	})
	if err != nil {
		return Todo{}, err
	}
	return r.viewOf(after).todo(changed), nil
}

// TodoRemove drops a todo with its attachments and links, and returns it as it was.
func (r *Repo) TodoRemove(ctx context.Context, id int) (Todo, error) {
	return r.loggedTodo(ctx, "todo remove", r.ThisTask(), func() (Todo, error) { return r.removeTodo(ctx, id) })
}

func (r *Repo) removeTodo(ctx context.Context, id int) (todo Todo, err error) {
	err = r.editBacklog(ctx, func(draft *shelf.Draft) error {
		t, _, err := draft.Open(id)
		if bad := draft.Unreadable[id]; bad != nil && bad.Absent() {
			t, err = draft.Todo(id)
		}
		if err != nil {
			return err
		}
		todo = r.viewOf(draft.Snapshot).todo(t)
		draft.Drop(t)
		return nil
	})
	return todo, err
}

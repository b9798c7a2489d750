package shelf

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/store"
)

// Draft is a change in the making. Nothing of it is stored unless all of it is.
type Draft struct {
	*Snapshot

	shelf    Shelf
	revised  []*backlog.Text
	attached []attachment
	dropped  []int
}

type attachment struct {
	name string
	data []byte
}

// Edit runs change on the current backlog, alone, and stores the outcome
// unless change fails.
func (s Shelf) Edit(ctx context.Context, change func(*Draft) error) error {
	lock, err := s.Store.Lock(ctx, "todos")
	if err != nil {
		return err
	}
	defer lock.Release()

	snapshot, err := s.open()
	if err != nil {
		return err
	}
	if bad := snapshot.Unreadable[0]; bad != nil {
		return bad
	}
	if err := s.settle(snapshot.stored); err != nil {
		return err
	}
	draft := &Draft{Snapshot: snapshot, shelf: s}
	if err := change(draft); err != nil {
		return err
	}
	if err := draft.commit(lock); err != nil {
		if stored, bad := s.readBoard(); bad == nil && lock.Check() == nil {
			_ = s.settle(stored)
		}
		return err
	}
	if lock.Check() == nil {
		_ = s.settle(snapshot.stored) // the change has happened; the next one tidies up if this cannot
	}
	return nil
}

// Load reads the texts of todos into the draft, or notes that it cannot.
func (d *Draft) Load(todos ...*backlog.Todo) {
	for _, todo := range todos {
		d.shelf.load(d.Snapshot, todo)
	}
}

// Open finds a todo and reads its text.
func (d *Draft) Open(id int) (*backlog.Todo, *backlog.Text, error) {
	if todo, err := d.Todo(id); err == nil {
		d.Load(todo)
	}
	todo, err := d.Find(id)
	return todo, d.Texts[id], err
}

// Revise makes text the todo's next revision.
func (d *Draft) Revise(todo *backlog.Todo, text *backlog.Text) {
	todo.Revision = max(todo.Revision, text.Revision) + 1
	text.ID, text.Revision = todo.ID, todo.Revision
	d.Texts[todo.ID] = text
	d.revised = append(d.revised, text)
}

// Attach stores a file that a revised text lists, under a name that the
// todo's last revision does not use.
func (d *Draft) Attach(id int, name string, data []byte) {
	d.attached = append(d.attached, attachment{folderName(id) + "/" + name, data})
}

// Drop removes todos with their files, except a file that cannot be read, and
// returns the lanes that went with them.
func (d *Draft) Drop(todos ...*backlog.Todo) []backlog.Lane {
	d.Load(todos...)
	for _, todo := range todos {
		if bad := d.Unreadable[todo.ID]; bad == nil || bad.Absent() {
			d.dropped = append(d.dropped, todo.ID)
		}
	}
	return d.Remove(todos...)
}

// commit checks the lock before each write: a process that was stopped and
// passed over must not write over its successor.
func (d *Draft) commit(lock *store.Lock) error {
	write := func(name string, data []byte) error {
		if err := lock.Check(); err != nil {
			return err
		}
		return d.shelf.Store.WriteBytes(name, data)
	}
	// A staged text also tells settle whose attachments to look over.
	for _, text := range d.revised {
		data, err := json.MarshalIndent(text, "", "\t")
		if err != nil {
			return err
		}
		if err := write(stagedName(text.ID, text.Revision), append(data, '\n')); err != nil {
			return err
		}
	}
	for _, file := range d.attached {
		if err := write(file.name, file.data); err != nil {
			return err
		}
	}
	d.stored.Change++
	d.stored.Dropped = d.dropped
	data, err := json.Marshal(d.stored)
	if err != nil {
		return err
	}
	return write(boardName, append(data, '\n'))
}

// settle finishes the change that wrote board, and undoes any that died before
// writing its own. It may be cut short and run again.
func (s Shelf) settle(board *storedBoard) error {
	for _, id := range board.Dropped {
		if err := errors.Join(os.RemoveAll(s.Store.Path(folderName(id))), s.Store.Remove(textName(id))); err != nil {
			return err
		}
	}
	staged, err := s.Store.Names(stagingDir, "")
	if err != nil {
		return err
	}
	for _, name := range staged {
		name = stagingDir + "/" + name
		var id, revision int
		if _, err := fmt.Sscanf(name, stagingDir+"/%d-%d.json", &id, &revision); err == nil && name == stagedName(id, revision) {
			if err := s.settleTodo(board, id, revision); err != nil {
				return err
			}
		}
		if err := s.Store.Remove(name); err != nil {
			return err
		}
	}
	return nil
}

func (s Shelf) settleTodo(board *storedBoard, id, revision int) error {
	if id > board.LastTodo {
		return os.RemoveAll(s.Store.Path(folderName(id)))
	}
	todo := board.ByID()[id]
	if todo == nil {
		return nil
	}
	if text, _ := s.textOf(todo); text != nil {
		if err := s.sweepAttachments(text); err != nil {
			return err
		}
	}
	if placed, _ := s.readText(textName(id), id); todo.Revision != revision || placed != nil && placed.Revision == revision {
		return nil
	}
	return os.Rename(s.Store.Path(stagedName(id, revision)), s.Store.Path(textName(id)))
}

func (s Shelf) sweepAttachments(text *backlog.Text) error {
	names, err := s.Store.Names(folderName(text.ID), "")
	for _, name := range names {
		if !slices.ContainsFunc(text.Files, func(f backlog.File) bool { return backlog.SameFileName(f.Name, name) }) {
			err = errors.Join(err, os.RemoveAll(s.AttachmentPath(text.ID, name)))
		}
	}
	return err
}

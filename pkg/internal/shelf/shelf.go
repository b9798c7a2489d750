// Package shelf keeps the backlog in the store, under todos/:
//
//	board.json                   order, lanes, links, holders, and each text's revision
//	<id>.json                    a todo's text
//	<id>/                        its attachments
//	staged/<id>-<revision>.json  a text on its way to <id>.json
//
// Replacing board.json is the instant at which a change happens. What the new
// board refers to is written before, and what it no longer does is deleted
// after. Readers take no lock: revisions tell them which texts go with a board.
package shelf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/store"
)

// Dir is the shelf's directory in the store. Every change touches it.
const Dir = "todos"

const (
	boardName  = Dir + "/board.json"
	stagingDir = Dir + "/staged"
)

func textName(id int) string   { return folderName(id) + ".json" }
func folderName(id int) string { return Dir + "/" + strconv.Itoa(id) }

func stagedName(id, revision int) string {
	return fmt.Sprintf("%s/%d-%d.json", stagingDir, id, revision)
}

// Shelf is one repository's backlog on disk.
type Shelf struct {
	Store *store.Store
	// Lives reports whether a task exists. One that does not holds no todos.
	Lives func(task string) bool
}

// AttachmentPath is where an attachment is kept.
func (s Shelf) AttachmentPath(id int, name string) string {
	return s.Store.Path(folderName(id), name)
}

// Unreadable is a file that cannot be used. It is never overwritten or deleted.
type Unreadable struct {
	Todo int // 0 for the board
	Path string
	// Foreign is set for a sound file with fields that this version lacks.
	Foreign bool
	Cause   error
}

func (u *Unreadable) Error() string {
	return fmt.Sprintf("%s cannot be read: %v", u.Path, u.Cause)
}

// Absent reports whether the file is not there at all.
func (u *Unreadable) Absent() bool { return errors.Is(u.Cause, fs.ErrNotExist) }

type storedBoard struct {
	// Change counts the boards written, so that a reader can tell it was overtaken.
	Change int `json:"change"`
	// Dropped are the todos that this change removed, whose files may linger.
	Dropped []int `json:"dropped,omitempty"`
	backlog.Board
}

// decode refuses unknown fields, which the next write would otherwise lose.
func (s Shelf) decode(name string, id int, into interface{ Check() error }) *Unreadable {
	path := s.Store.Path(name)
	data, err := os.ReadFile(path)
	if err != nil {
		return &Unreadable{Todo: id, Path: path, Cause: errors.Unwrap(err)}
	}
	data, _ = unicode.UTF8BOM.NewDecoder().Bytes(data)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(into); err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		err = errors.New("there is more after its JSON")
	} else if err == nil {
		err = into.Check()
	}
	if err != nil {
		return &Unreadable{Todo: id, Path: path, Cause: err, Foreign: strings.Contains(err.Error(), "unknown field")}
	}
	return nil
}

func (s Shelf) readBoard() (*storedBoard, *Unreadable) {
	var board storedBoard
	bad := s.decode(boardName, 0, &board)
	switch {
	case bad == nil:
		return &board, nil
	case bad.Absent():
		return &storedBoard{}, nil
	}
	return &storedBoard{}, bad
}

func (s Shelf) readText(name string, id int) (*backlog.Text, *Unreadable) {
	var text backlog.Text
	if bad := s.decode(name, id, &text); bad != nil {
		return nil, bad
	}
	text.ID = id
	if text.CreatedAt.IsZero() {
		if info, err := os.Stat(s.Store.Path(name)); err == nil {
			text.CreatedAt = info.ModTime().UTC()
		}
	}
	return &text, nil
}

// textOf finds the text that a board's entry refers to, wherever it is on its
// way from staging. Failing that, it gives what <id>.json holds.
func (s Shelf) textOf(todo *backlog.Todo) (*backlog.Text, *Unreadable) {
	if text, bad := s.readText(textName(todo.ID), todo.ID); bad == nil && text.Revision == todo.Revision {
		return text, nil
	}
	if text, bad := s.readText(stagedName(todo.ID, todo.Revision), todo.ID); bad == nil {
		return text, nil
	}
	return s.readText(textName(todo.ID), todo.ID)
}

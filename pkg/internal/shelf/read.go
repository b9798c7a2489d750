package shelf

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"git-arbor/pkg/internal/backlog"
)

// Snapshot is the backlog at one instant, with the texts that were asked for.
type Snapshot struct {
	*backlog.Board

	Texts map[int]*backlog.Text
	// Unreadable holds the bad files met so far, by todo; the board's is at 0.
	Unreadable map[int]*Unreadable

	stored *storedBoard
	// doubtful means that something on disk did not match the board: either a
	// writer has moved on since, or a person has been at the files.
	doubtful bool
}

// All picks every todo's text for Read.
func All(board *backlog.Board) []*backlog.Todo { return board.Todos }

// None picks no text for Read.
func None(*backlog.Board) []*backlog.Todo { return nil }

// Read gives the board and the texts of the todos that pick chooses from it.
func (s Shelf) Read(pick func(*backlog.Board) []*backlog.Todo) (*Snapshot, error) {
	var earlier map[int]*backlog.Text
	for {
		snapshot, err := s.open()
		if err != nil {
			return nil, err
		}
		for _, todo := range pick(snapshot.Board) {
			if text := earlier[todo.ID]; text != nil && text.Revision == todo.Revision {
				snapshot.Texts[todo.ID] = text
			}
			s.load(snapshot, todo)
		}
		if !snapshot.doubtful {
			return snapshot, nil
		}
		if now, _ := s.readBoard(); now.Change == snapshot.stored.Change {
			return snapshot, nil
		}
		earlier = snapshot.Texts
	}
}

func (s Shelf) open() (*Snapshot, error) {
	// Listed first, so that no file is newer than the board it is held against.
	names, err := s.Store.Names(Dir, ".json")
	if err != nil {
		return nil, err
	}
	stored, bad := s.readBoard()
	snapshot := &Snapshot{Board: &stored.Board, stored: stored, Texts: map[int]*backlog.Text{}, Unreadable: map[int]*Unreadable{}}
	if bad != nil {
		snapshot.Unreadable[0] = bad
	}
	s.adoptStrays(snapshot, names)
	s.reopenAbandoned(snapshot)
	return snapshot, nil
}

// adoptStrays puts the files that the board does not know at its bottom, so
// that losing board.json loses no todo. A bad one only keeps its number.
func (s Shelf) adoptStrays(snapshot *Snapshot, names []string) {
	known := snapshot.ByID()
	var strays []int
	for _, name := range names {
		id, err := strconv.Atoi(name)
		if err == nil && id > 0 && known[id] == nil && strconv.Itoa(id) == name && !slices.Contains(snapshot.stored.Dropped, id) {
			strays = append(strays, id)
		}
	}
	slices.Sort(strays)
	for _, id := range strays {
		snapshot.doubtful = true
		snapshot.LastTodo = max(snapshot.LastTodo, id)
		if text, bad := s.readText(textName(id), id); bad == nil {
			snapshot.Todos = append(snapshot.Todos, &backlog.Todo{ID: id, Revision: text.Revision})
			snapshot.Texts[id] = text
		} else if !bad.Absent() { // else it was dropped after the listing
			snapshot.Unreadable[id] = bad
		}
	}
}

func (s Shelf) reopenAbandoned(snapshot *Snapshot) {
	lives := map[string]bool{"": true}
	for _, todo := range snapshot.Todos {
		if _, asked := lives[todo.Task]; !asked {
			lives[todo.Task] = s.Lives(todo.Task)
		}
		if !lives[todo.Task] {
			todo.Task, snapshot.doubtful = "", true
		}
	}
}

func (s Shelf) load(snapshot *Snapshot, todo *backlog.Todo) {
	if snapshot.Texts[todo.ID] != nil || snapshot.Unreadable[todo.ID] != nil {
		return
	}
	text, bad := s.textOf(todo)
	if bad != nil {
		snapshot.Unreadable[todo.ID], snapshot.doubtful = bad, true
		return
	}
	snapshot.Texts[todo.ID] = text
	snapshot.doubtful = snapshot.doubtful || text.Revision != todo.Revision
}

// Problems lists the bad files met, in order of number.
func (s *Snapshot) Problems() []*Unreadable {
	return slices.SortedFunc(maps.Values(s.Unreadable), func(a, b *Unreadable) int { return cmp.Compare(a.Todo, b.Todo) })
}

// Find looks a todo up, and refuses one whose file is known to be bad.
func (s *Snapshot) Find(id int) (*backlog.Todo, error) {
	if bad := s.Unreadable[id]; bad != nil && id != 0 {
		return nil, bad
	}
	return s.Todo(id)
}

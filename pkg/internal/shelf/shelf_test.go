package shelf

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/store"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv("SHELF_CHURN"); dir != "" {
		for s := shelfIn(dir); ; fmt.Println() {
			if err := s.Edit(context.Background(), churn); err != nil {
				panic(err)
			}
		}
	}
	os.Exit(m.Run())
}

func shelfIn(dir string) Shelf {
	s, err := store.Open(dir)
	if err != nil {
		panic(err)
	}
	return Shelf{Store: s, Lives: func(task string) bool { return task == "alive" }}
}

// churn does everything in one change: it adds a todo, drops the oldest of
// four, and gives all of them the new number as subject and as attachment.
func churn(d *Draft) error {
	added := d.Add()
	d.Texts[added.ID] = &backlog.Text{}
	if len(d.Todos) > 3 {
		d.Drop(d.Todos[0])
	}
	stamp := strconv.Itoa(added.ID)
	for _, todo := range d.Todos {
		_, text, err := d.Open(todo.ID)
		if err != nil {
			return err
		}
		text.Subject, text.Files = stamp, []backlog.File{{Name: stamp}}
		d.Revise(todo, text)
		d.Attach(todo.ID, stamp, []byte(stamp))
	}
	return nil
}

func readWhole(t *testing.T, s Shelf) *Snapshot {
	t.Helper()
	got, err := s.Read(All)
	if err != nil || len(got.Unreadable) > 0 || len(got.Todos) != min(3, got.LastTodo) {
		t.Fatalf("todos %v, problems %v, error %v", backlog.IDs(got.Todos), got.Problems(), err)
	}
	for _, todo := range got.Todos {
		if subject := got.Texts[todo.ID].Subject; subject != strconv.Itoa(got.LastTodo) {
			t.Fatalf("half a change: todo %d says %s on the board of %d", todo.ID, subject, got.LastTodo)
		}
	}
	return got
}

func filesOf(s Shelf) (names []string) {
	_ = filepath.WalkDir(s.Store.Path(Dir), func(path string, entry os.DirEntry, _ error) error {
		// What a killed write of the board leaves is for doctor to sweep.
		if name, _ := filepath.Rel(s.Store.Path(Dir), path); !entry.IsDir() && name[0] != 'b' {
			names = append(names, name)
		}
		return nil
	})
	slices.Sort(names)
	return names
}

func TestReadersAndKillsNeverMeetHalfAChange(t *testing.T) {
	dir := t.TempDir()
	s := shelfIn(dir)
	for round := range 25 {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), "SHELF_CHURN="+dir)
		changes, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = writer.Process.Kill() })
		if !bufio.NewScanner(changes).Scan() {
			t.Fatal("the writer could not carry on from the last kill")
		}
		for range round * 7 {
			readWhole(t, s)
		}
		_ = writer.Process.Kill()
		_ = writer.Wait()

		got := readWhole(t, s)
		var want []string
		for _, todo := range got.Todos {
			if _, err := os.Stat(s.AttachmentPath(todo.ID, strconv.Itoa(got.LastTodo))); err != nil {
				t.Fatal(err)
			}
			want = append(want, fmt.Sprintf("%d.json", todo.ID), fmt.Sprintf("%d/%d", todo.ID, got.LastTodo))
		}
		slices.Sort(want)
		if err := s.Edit(t.Context(), func(*Draft) error { return nil }); err != nil || !slices.Equal(filesOf(s), want) {
			t.Fatalf("after recovery: %v, want %v (%v)", filesOf(s), want, err)
		}
	}
}

func churned(t *testing.T, times int) Shelf {
	s := shelfIn(t.TempDir())
	for range times {
		if err := s.Edit(t.Context(), churn); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestAWriterKilledJustAfterItsCommitHasHappened(t *testing.T) {
	s := churned(t, 3)
	lock, _ := s.Store.Lock(t.Context(), "todos")
	snapshot, _ := s.open()
	draft := &Draft{Snapshot: snapshot, shelf: s}
	if err := errors.Join(churn(draft), draft.commit(lock)); err != nil {
		t.Fatal(err)
	}
	lock.Release()
	if got := backlog.IDs(readWhole(t, s).Todos); !slices.Equal(got, []int{2, 3, 4}) {
		t.Errorf("got %v", got)
	}
	if err := s.Edit(t.Context(), churn); err != nil || len(filesOf(s)) != 6 {
		t.Errorf("the next change left %v (%v)", filesOf(s), err)
	}
}

func TestAFileDroppedSinceTheListingIsNoProblem(t *testing.T) {
	s := churned(t, 6)
	snapshot, _ := s.open()
	s.adoptStrays(snapshot, []string{"1", "2", "3"})
	if problems := snapshot.Problems(); len(problems) > 0 || !slices.Equal(backlog.IDs(snapshot.Todos), []int{4, 5, 6}) {
		t.Errorf("todos %v, problems %v", backlog.IDs(snapshot.Todos), problems)
	}
}

func TestALostBoardLosesNoTodo(t *testing.T) {
	s := churned(t, 4)
	_ = os.WriteFile(s.Store.Path(boardName), []byte(`{"todos":[null]}`), 0o600)
	got, err := s.Read(All)
	if err != nil || !slices.Equal(backlog.IDs(got.Todos), []int{2, 3, 4}) || got.Unreadable[0] == nil {
		t.Fatalf("got %+v, %v", got, err)
	}
	if _, refused := errors.AsType[*Unreadable](s.Edit(t.Context(), churn)); !refused {
		t.Fatal("an unreadable board was overwritten")
	}
	_ = os.Remove(s.Store.Path(boardName))
	if err := s.Edit(t.Context(), churn); err != nil || readWhole(t, s).LastTodo != 5 {
		t.Errorf("starting again from the files: %v", err)
	}
}

func TestOnlyALiveTaskHoldsTodos(t *testing.T) {
	s := churned(t, 2)
	_ = s.Edit(t.Context(), func(d *Draft) error {
		d.Todos[0].Task, d.Todos[1].Task = "alive", "gone"
		return nil
	})
	if got := readWhole(t, s).Todos; got[0].Task != "alive" || got[1].Task != "" {
		t.Errorf("held by %q and %q", got[0].Task, got[1].Task)
	}
}

package backlog

import (
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func kindOf(err error) Kind {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p.Kind
	}
	return -1
}

// waitsFor is the slow and obvious reading of "is blocked by, directly or not".
func waitsFor(b *Board, id, other int) bool {
	return slices.ContainsFunc(b.ByID()[id].BlockedBy, func(blocker int) bool {
		return blocker == other || waitsFor(b, blocker, other)
	})
}

func outOfOrder(b *Board) bool {
	for i, above := range b.Todos {
		for _, below := range b.Todos[i+1:] {
			if above.Lane != 0 && above.Lane == below.Lane && waitsFor(b, above.ID, below.ID) {
				return true
			}
		}
	}
	return false
}

func clone(b *Board) *Board {
	data, _ := json.Marshal(b)
	var copied Board
	_ = json.Unmarshal(data, &copied)
	return &copied
}

func without(ids []int, drop ...int) []int {
	return slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return slices.Contains(drop, id) })
}

func TestAnyChangesKeepTheBoardInOrder(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		b := &Board{}
		given := map[int]bool{}
		add := func(t *rapid.T) {
			todo := b.Add()
			if given[todo.ID] {
				t.Fatalf("number %d was given twice", todo.ID)
			}
			given[todo.ID] = true
			if len(b.Lanes) < 2 {
				_, _ = b.AddLaneFor("lane")
			}
			todo.Lane = rapid.SampledFrom(b.Lanes).Draw(t, "lane").ID
		}
		for range 6 {
			add(t)
		}
		pick := func(t *rapid.T) *Todo {
			if len(b.Todos) == 0 {
				t.Skip()
			}
			return b.Todos[rapid.IntRange(0, len(b.Todos)-1).Draw(t, "index")]
		}
		pickLane := func(t *rapid.T) int { return rapid.SampledFrom(append([]Lane{{}}, b.Lanes...)).Draw(t, "lane").ID }
		t.Repeat(map[string]func(*rapid.T){
			"add": add,
			"link": func(t *rapid.T) {
				todo, blocker := pick(t), pick(t)
				loops := todo == blocker || waitsFor(b, blocker.ID, todo.ID)
				before := IDs(b.Todos)
				err := b.Link(todo, blocker.ID)
				if loops != (kindOf(err) == Loop) || !loops && !slices.Contains(todo.BlockedBy, blocker.ID) {
					t.Fatalf("loops is %v, and Link gave %v", loops, err)
				}
				mayMove := IDs(b.where(func(o *Todo) bool { return o == todo || waitsFor(b, o.ID, todo.ID) }))
				if len(before) != len(b.Todos) || !slices.Equal(without(before, mayMove...), without(IDs(b.Todos), mayMove...)) {
					t.Fatalf("bystanders moved: %v became %v", before, IDs(b.Todos))
				}
			},
			"move": func(t *rapid.T) {
				before, todo := clone(b), pick(t)
				position := rapid.IntRange(1, len(b.Todos)+1).Draw(t, "position")
				err := b.Move(todo, Place{Lane: new(pickLane(t)), Position: &position})
				if (err != nil) != outOfOrder(b) {
					t.Fatalf("out of order is %v, and Move gave %v", outOfOrder(b), err)
				}
				want := slices.Insert(without(IDs(before.Todos), todo.ID), min(position, len(b.Todos))-1, todo.ID)
				if !slices.Equal(IDs(b.Todos), want) {
					t.Fatalf("got %v, want %v", IDs(b.Todos), want)
				}
				if err != nil {
					b = before
				}
			},
			"move all": func(t *rapid.T) {
				from, to := pickLane(t), pickLane(t)
				if from == 0 || to == 0 || from == to {
					t.Skip()
				}
				want := IDs(append(b.InLane(to), b.InLane(from)...))
				if err := b.MoveAll(from, to); err == nil && !slices.Equal(IDs(b.InLane(to)), want) {
					t.Fatalf("got %v, want %v", IDs(b.InLane(to)), want)
				}
			},
			"remove": func(t *rapid.T) {
				todo := pick(t)
				wasLast := todo.Lane != 0 && len(b.InLane(todo.Lane)) == 1
				if finished := b.Remove(todo); wasLast != (len(finished) == 1) {
					t.Fatalf("was last is %v, and lanes %v went", wasLast, finished)
				}
			},
			"": func(t *rapid.T) {
				for blocker := range maps.Keys(b.Blocks()) {
					if b.index(blocker) < 0 {
						t.Fatalf("a link names %d, which is gone", blocker)
					}
				}
				if outOfOrder(b) {
					t.Fatal("a todo is above its blocker")
				}
			},
		})
	})
}

// boardOf makes todos 1, 2, … in the lanes given.
func boardOf(lanes ...int) *Board {
	b := &Board{LastLane: 2, Lanes: []Lane{{1, "one"}, {2, "two"}}}
	for _, lane := range lanes {
		b.Add().Lane = lane
	}
	return b
}

func TestPlaces(t *testing.T) {
	for name, test := range map[string]struct {
		id    int
		to    Place
		order []int
		lane  int
	}{
		"joining a lane goes to its bottom":   {1, Place{Lane: new(1)}, []int{2, 3, 1, 4}, 1},
		"already below the lane stays":        {4, Place{Lane: new(1)}, []int{1, 2, 3, 4}, 1},
		"untriaging keeps the position":       {2, Place{Lane: new(0)}, []int{1, 2, 3, 4}, 0},
		"before a todo joins its lane":        {4, Place{Before: 3}, []int{1, 2, 4, 3}, 1},
		"before a todo further down":          {1, Place{Before: 4}, []int{2, 3, 1, 4}, 2},
		"before itself is where it stands":    {2, Place{Before: 2}, []int{1, 2, 3, 4}, 1},
		"last is the bottom of the whole lot": {2, Place{Lane: new(0), Last: true}, []int{1, 3, 4, 2}, 0},
	} {
		b := boardOf(0, 1, 1, 2)
		todo, _ := b.Todo(test.id)
		if err := b.Move(todo, test.to); err != nil || !slices.Equal(IDs(b.Todos), test.order) || todo.Lane != test.lane {
			t.Errorf("%s: got %v in lane %d, %v", name, IDs(b.Todos), todo.Lane, err)
		}
	}
}

func TestALoopNamesEachTodoInIt(t *testing.T) {
	b := boardOf(0, 0, 0)
	_ = b.Link(b.Todos[1], 1)
	_ = b.Link(b.Todos[2], 2)
	want := "that link would make a loop: #1 is blocked by #3, which is blocked by #2, which is blocked by #1"
	if err := b.Link(b.Todos[0], 3); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestRecommendPrefersWhatCameUpInTheTask(t *testing.T) {
	b := boardOf(0, 0, 0, 0, 0)
	b.Todos[0].Task = "beta"
	b.Todos[2].BlockedBy = []int{1}
	texts := map[int]*Text{1: {From: "alpha"}, 2: {}, 3: {From: "alpha"}, 5: {From: "alpha"}}
	if got := b.Recommend("alpha", texts).ID; got != 5 {
		t.Errorf("after alpha: got %d, want 5", got)
	}
	if got := b.Recommend("gamma", texts).ID; got != 2 {
		t.Errorf("after gamma: got %d, want 2", got)
	}
}

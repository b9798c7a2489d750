package backlog

import (
	"slices"
	"strconv"
	"strings"
)

// Link records that blocker has to merge before t starts. Whatever now stands
// above its own blocker in a lane moves down to just below it.
func (b *Board) Link(t *Todo, blocker int) error {
	if _, err := b.Todo(blocker); err != nil {
		return err
	}
	if slices.Contains(t.BlockedBy, blocker) {
		return nil
	}
	earlier := reach(b.blockers(), blocker)
	if _, loops := earlier[t.ID]; loops {
		return loop(t.ID, earlier)
	}
	t.BlockedBy = append(t.BlockedBy, blocker)
	slices.Sort(t.BlockedBy)
	b.sink(reach(b.Blocks(), t.ID), earlier)
	return nil
}

// Unlink drops a link, if it is there.
func (t *Todo) Unlink(blocker int) {
	t.BlockedBy = slices.DeleteFunc(t.BlockedBy, func(id int) bool { return id == blocker })
}

// Blocks maps each todo to the todos that it blocks, top first.
func (b *Board) Blocks() map[int][]int {
	blocks := map[int][]int{}
	for _, t := range b.Todos {
		for _, blocker := range t.BlockedBy {
			blocks[blocker] = append(blocks[blocker], t.ID)
		}
	}
	return blocks
}

func (b *Board) blockers() map[int][]int {
	blockers := map[int][]int{}
	for _, t := range b.Todos {
		if len(t.BlockedBy) > 0 {
			blockers[t.ID] = t.BlockedBy
		}
	}
	return blockers
}

// trail maps each todo reached to the one it was reached from, or to 0 for a
// starting point.
type trail map[int]int

func reach(edges map[int][]int, starts ...int) trail {
	reached := trail{}
	for _, id := range starts {
		reached[id] = 0
	}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if _, seen := reached[next]; !seen {
				reached[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	return reached
}

func (t trail) has(id int) bool {
	_, found := t[id]
	return found
}

// path lists the todos from a starting point to id.
func (t trail) path(id int) (path []int) {
	for ; id != 0; id = t[id] {
		path = append(path, id)
	}
	slices.Reverse(path)
	return path
}

func loop(id int, earlier trail) error {
	cycle := append([]int{id}, earlier.path(id)...)
	return problem(Loop, "that link would make a loop: %s", chain(cycle)).
		with("todo", id).with("cycle", cycle[:len(cycle)-1])
}

// chain reads "#3 is blocked by #2, which is blocked by #1".
func chain(ids []int) string {
	const most = 10
	if len(ids) > most+1 {
		return chain(ids[:most]) + ", and so on to " + Hashes(ids[len(ids)-1:])
	}
	return Hashes(ids[:1]) + " is blocked by " + strings.ReplaceAll(Hashes(ids[1:]), ", ", ", which is blocked by ")
}

// Hashes reads "#3, #5".
func Hashes(ids []int) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = "#" + strconv.Itoa(id)
	}
	return strings.Join(names, ", ")
}

// sink moves each of later to just below the lowest of earlier in its lane,
// if it is not below already, keeping their order.
func (b *Board) sink(later, earlier trail) {
	lowest := map[int]int{}
	for at, t := range b.Todos {
		if t.Lane != 0 && earlier.has(t.ID) {
			lowest[t.Lane] = at
		}
	}
	sinking := map[int][]*Todo{}
	order := make([]*Todo, 0, len(b.Todos))
	for at, t := range b.Todos {
		if later.has(t.ID) && at < lowest[t.Lane] {
			sinking[t.Lane] = append(sinking[t.Lane], t)
			continue
		}
		order = append(order, t)
		if at == lowest[t.Lane] {
			order = append(order, sinking[t.Lane]...)
		}
	}
	b.Todos = order
}

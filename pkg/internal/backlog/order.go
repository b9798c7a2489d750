package backlog

import "slices"

// Place is where a todo should go. At most one of Position, Before and Last
// is set; with none, the todo moves only as far as the bottom of its new lane.
type Place struct {
	Lane     *int // 0 is no lane; nil keeps the todo's own, or takes Before's
	Position *int // from 1; past the end is the bottom
	Before   int
	Last     bool
}

// Move puts a todo in its place, unless its lane would then be out of order.
func (b *Board) Move(t *Todo, to Place) error {
	at := b.index(t.ID)
	if to.Before == t.ID {
		to.Before, to.Position = 0, new(at+1)
	}
	b.Todos = slices.Delete(b.Todos, at, at+1)
	if to.Lane != nil {
		t.Lane = *to.Lane
	}
	switch {
	case to.Position != nil && (to.Before != 0 || to.Last), to.Before != 0 && to.Last:
		return problem(Invalid, "give a todo one place: a position, a todo to go before, or last")
	case to.Position != nil && *to.Position < 1:
		return problem(Invalid, "position %d is not on the list: the top is 1", *to.Position)
	case to.Position != nil:
		at = min(*to.Position-1, len(b.Todos))
	case to.Before != 0:
		below, err := b.Todo(to.Before)
		if err != nil {
			return err
		}
		if to.Lane == nil {
			t.Lane = below.Lane
		}
		at = b.index(below.ID)
	case to.Last:
		at = len(b.Todos)
	case to.Lane != nil && t.Lane != 0:
		at = max(at, b.endOfLane(t.Lane))
	}
	b.Todos = slices.Insert(b.Todos, at, t)
	if t.Lane == 0 {
		return nil
	}
	lane := b.InLane(t.Lane)
	step := slices.Index(lane, t)
	if err := b.checkOrder(lane[:step], lane[step:step+1]); err != nil {
		return err
	}
	return b.checkOrder(lane[step:step+1], lane[step+1:])
}

// MoveAll moves every todo of one lane to the end of another, or with 0 out
// of all lanes.
func (b *Board) MoveAll(from, to int) error {
	if from == to {
		return nil
	}
	moving := b.InLane(from)
	if to != 0 {
		if err := b.checkOrder(b.InLane(to), moving); err != nil {
			return err
		}
		b.sinkLane(from, b.endOfLane(to))
	}
	for _, t := range moving {
		t.Lane = to
	}
	return nil
}

// sinkLane moves a lane's todos that are above end to just there.
func (b *Board) sinkLane(lane, end int) {
	var staying, sinking []*Todo
	for _, t := range b.Todos[:end] {
		if t.Lane == lane {
			sinking = append(sinking, t)
		} else {
			staying = append(staying, t)
		}
	}
	b.Todos = slices.Concat(staying, sinking, b.Todos[end:])
}

// endOfLane is the index just past a lane's last todo, 0 for an empty lane.
func (b *Board) endOfLane(lane int) int {
	for at, t := range slices.Backward(b.Todos) {
		if t.Lane == lane {
			return at + 1
		}
	}
	return 0
}

// checkOrder refuses when one of above waits for one of below. Waiting through
// todos of other lanes counts: the lane's agent would be stuck all the same.
func (b *Board) checkOrder(above, below []*Todo) error {
	blockers := reach(b.blockers(), IDs(above)...)
	for _, t := range below {
		if blockers.has(t.ID) {
			path := blockers.path(t.ID)
			return problem(Invalid, "todo %d cannot be above todo %d in their lane: %s", path[0], t.ID, chain(path)).
				with("todo", path[0]).with("blockedBy", []int{t.ID})
		}
	}
	return nil
}

package backlog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Lane is a named queue of todos for one agent.
type Lane struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Lane finds a lane by its number or, failing that, its name.
func (b *Board) Lane(numberOrName string) (Lane, error) {
	for _, lane := range b.Lanes {
		if strconv.Itoa(lane.ID) == numberOrName {
			return lane, nil
		}
	}
	if lane, found := b.laneNamed(numberOrName); found {
		return lane, nil
	}
	return Lane{}, problem(Missing, "there is no lane %q; a lane goes once its last todo has merged or been removed", numberOrName).
		with("lane", numberOrName)
}

func (b *Board) laneNamed(name string) (Lane, bool) {
	for _, lane := range b.Lanes {
		if strings.EqualFold(lane.Name, name) {
			return lane, true
		}
	}
	return Lane{}, false
}

// InLane returns a lane's todos, top first.
func (b *Board) InLane(lane int) []*Todo {
	return b.where(func(t *Todo) bool { return t.Lane == lane })
}

// NextInLane returns the first todo of a lane that no task holds, or nil.
func (b *Board) NextInLane(lane int) *Todo {
	for _, t := range b.Todos {
		if t.Lane == lane && t.Task == "" {
			return t
		}
	}
	return nil
}

// AddLane starts an empty lane after the others.
func (b *Board) AddLane(name string) (Lane, error) {
	name, err := b.freeLaneName(name, 0)
	if err != nil {
		return Lane{}, err
	}
	b.LastLane++
	b.Lanes = append(b.Lanes, Lane{ID: b.LastLane, Name: name})
	return b.Lanes[len(b.Lanes)-1], nil
}

// AddLaneFor starts a lane named after a todo's subject, numbered if another
// lane has that name.
func (b *Board) AddLaneFor(subject string) (Lane, error) {
	name := subject
	for n := 2; ; n++ {
		if _, taken := b.laneNamed(name); !taken {
			return b.AddLane(name)
		}
		name = fmt.Sprintf("%.*s (%d)", MaxSubject-10, subject, n)
	}
}

// RenameLane gives a lane a name that no other has.
func (b *Board) RenameLane(id int, name string) (Lane, error) {
	name, err := b.freeLaneName(name, id)
	if err != nil {
		return Lane{}, err
	}
	for i := range b.Lanes {
		if b.Lanes[i].ID == id {
			b.Lanes[i].Name = name
		}
	}
	return Lane{ID: id, Name: name}, nil
}

// RemoveLane takes a lane away and leaves its todos untriaged.
func (b *Board) RemoveLane(id int) {
	for _, t := range b.InLane(id) {
		t.Lane = 0
	}
	b.Lanes = slices.DeleteFunc(b.Lanes, func(lane Lane) bool { return lane.ID == id })
}

func (b *Board) freeLaneName(typed string, own int) (string, error) {
	name, err := oneLine("a lane's name", typed)
	if err != nil {
		return "", err
	}
	if other, taken := b.laneNamed(name); taken && other.ID != own {
		return "", problem(Taken, "lane %d is already named %q", other.ID, other.Name).with("lane", other.ID)
	}
	return name, nil
}

package arbor

import (
	"encoding/json"

	"git-arbor/pkg/internal/backlog"
)

// LaneRef names a lane by number or name. For a todo's lane it may also be
// "new" or "none". In JSON it is a string or a number.
type LaneRef string

// The two words that are not a lane's name.
const (
	NewLane LaneRef = "new"
	NoLane  LaneRef = "none"
)

// UnmarshalJSON takes a lane's number as it appears in results.
func (l *LaneRef) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*l = LaneRef(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// Placement says where a todo goes. A lane alone means the bottom of that lane.
type Placement struct {
	Position *int    `json:"position,omitempty"`
	Lane     LaneRef `json:"lane,omitempty"`
	// NewLane starts a lane of this name for the todo.
	NewLane string `json:"newLane,omitempty"`
	// Before is a todo to go just above, joining its lane.
	Before int `json:"before,omitempty"`
	// Last is the bottom of the whole list.
	Last bool `json:"last,omitempty"`
}

// arrange links a todo and then places it, so that a place which was asked
// for is either what the todo gets or refused.
func arrange(board *backlog.Board, t *backlog.Todo, subject string, blockedBy []int, where Placement) error {
	place := backlog.Place{Position: where.Position, Before: where.Before, Last: where.Last}
	if where.Lane != "" || where.NewLane != "" {
		lane, err := where.resolveLane(board, subject)
		if err != nil {
			return err
		}
		place.Lane, t.Lane = &lane.ID, 0
	}
	for _, blocker := range blockedBy {
		if err := board.Link(t, blocker); err != nil {
			return err
		}
	}
	if where == (Placement{}) {
		return nil
	}
	return board.Move(t, place)
}

func (p Placement) resolveLane(board *backlog.Board, subject string) (backlog.Lane, error) {
	switch {
	case p.NewLane != "" && p.Lane != "" && p.Lane != NewLane:
		return backlog.Lane{}, Refuse(Usage, "give a lane or the name of a new one, not both")
	case p.NewLane != "":
		return board.AddLane(p.NewLane)
	case p.Lane == NewLane:
		return board.AddLaneFor(subject)
	case p.Lane == NoLane:
		return backlog.Lane{}, nil
	}
	return board.Lane(string(p.Lane))
}

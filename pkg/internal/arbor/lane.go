package arbor

import (
	"context"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// Lane is a named queue of todos for one agent.
type Lane struct {
	ID    int      `json:"id"`
	Name  string   `json:"name"`
	Todos []int    `json:"todos"`
	Tasks []string `json:"tasks"`
	// Next is its first todo that no task holds, and BlockedBy what blocks that.
	Next      *int      `json:"next"`
	BlockedBy []TodoRef `json:"blockedBy"`
}

// LaneDetails is a lane step by step, with the commands that its agent runs next.
type LaneDetails struct {
	Lane

	Steps    []Todo   `json:"steps"`
	Commands []string `json:"commands"`
}

func (v *boardView) lane(lane backlog.Lane) Lane {
	view := Lane{ID: lane.ID, Name: lane.Name, Todos: backlog.IDs(v.inLane[lane.ID]), Tasks: []string{}, BlockedBy: []TodoRef{}}
	for _, t := range v.inLane[lane.ID] {
		if t.Task == "" && view.Next == nil {
			view.Next, view.BlockedBy = &t.ID, v.refs(t.BlockedBy)
		} else if t.Task != "" && !slices.Contains(view.Tasks, t.Task) {
			view.Tasks = append(view.Tasks, t.Task)
		}
	}
	return view
}

func (v *boardView) lanes() []Lane {
	lanes := make([]Lane, len(v.Lanes))
	for i, lane := range v.Lanes {
		lanes[i] = v.lane(lane)
	}
	return lanes
}

// commandsToStart waits for whatever blocks a todo, and then starts it.
func commandsToStart(t *backlog.Todo) (commands []string) {
	for _, blocker := range t.BlockedBy {
		commands = append(commands, waitCommand(blocker))
	}
	return append(commands, startCommand(t.ID))
}

// LaneList lists the lanes in the order of the board.
func (r *Repo) LaneList(ctx context.Context) ([]Lane, error) {
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		return nil, err
	}
	v.warnOfProblems(ctx)
	return v.lanes(), nil
}

// LaneShow gives a lane, named by number or name, in full.
func (r *Repo) LaneShow(_ context.Context, numberOrName string) (LaneDetails, error) {
	v, err := r.readBacklog(shelf.All)
	if err != nil {
		return LaneDetails{}, err
	}
	lane, err := v.Lane(numberOrName)
	if err != nil {
		return LaneDetails{}, backlogRefusal(err)
	}
	details := LaneDetails{Lane: v.lane(lane), Steps: v.todos(v.inLane[lane.ID]), Commands: []string{}}
	if next := v.NextInLane(lane.ID); next != nil {
		details.Commands = commandsToStart(next)
	}
	return details, nil
}

// LaneAdd starts an empty lane after the others.
func (r *Repo) LaneAdd(ctx context.Context, name string) (Lane, error) {
	return r.editLane(ctx, "lane add", func(draft *shelf.Draft) (Lane, error) {
		lane, err := draft.AddLane(name)
		return r.laneIn(draft, lane), err
	})
}

// LaneUpdateRequest says what to do with a lane.
type LaneUpdateRequest struct {
	Lane LaneRef `json:"lane"`
	Name *string `json:"name,omitempty"`
	// MoveTo is a lane to move all its todos to the end of, or "none".
	MoveTo LaneRef `json:"moveTo,omitempty"`
}

// LaneUpdate renames a lane, or empties it into another.
func (r *Repo) LaneUpdate(ctx context.Context, req LaneUpdateRequest) (Lane, error) {
	return r.editLane(ctx, "lane update", func(draft *shelf.Draft) (Lane, error) {
		lane, err := req.apply(draft.Board)
		return r.laneIn(draft, lane), err
	})
}

func (req LaneUpdateRequest) apply(board *backlog.Board) (backlog.Lane, error) {
	lane, err := board.Lane(string(req.Lane))
	if err != nil {
		return lane, err
	}
	if req.Name == nil && req.MoveTo == "" {
		return lane, Refuse(Usage, "give lane %d a new name, or a lane to move its todos to", lane.ID).Next("git arbor help lane update")
	}
	if req.MoveTo != "" {
		target, err := Placement{Lane: req.MoveTo}.resolveLane(board, lane.Name)
		if err != nil {
			return lane, err
		}
		if err := board.MoveAll(lane.ID, target.ID); err != nil {
			return lane, err
		}
	}
	if req.Name != nil {
		return board.RenameLane(lane.ID, *req.Name)
	}
	return lane, nil
}

// LaneRemove takes a lane away, untriaging its todos, and returns it as it was.
func (r *Repo) LaneRemove(ctx context.Context, numberOrName string) (Lane, error) {
	return r.editLane(ctx, "lane remove", func(draft *shelf.Draft) (Lane, error) {
		lane, err := draft.Lane(numberOrName)
		if err != nil {
			return Lane{}, err
		}
		defer draft.RemoveLane(lane.ID)
		return r.laneIn(draft, lane), nil
	})
}

func (r *Repo) editLane(ctx context.Context, action string, change func(*shelf.Draft) (Lane, error)) (lane Lane, err error) {
	err = r.logged(ctx, action, r.ThisTask(), func(entry *LogEntry) error {
		return r.editBacklog(ctx, func(draft *shelf.Draft) error {
			lane, err = change(draft)
			entry.Detail = lane.Name
			return err
		})
	})
	return lane, err
}

func (r *Repo) laneIn(draft *shelf.Draft, lane backlog.Lane) Lane {
	if next := draft.NextInLane(lane.ID); next != nil {
		draft.Load(draft.Among(next.BlockedBy...)...)
	}
	return r.viewOf(draft.Snapshot).lane(lane)
}

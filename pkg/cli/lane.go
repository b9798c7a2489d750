package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/backlog"
)

func init() {
	registerFamily(command{name: "lane", group: groupBacklog, rank: 2, summary: "Queue todos for one agent"})
	register[laneListCommand](command{name: "lane list", group: groupBacklog, rank: 1, summary: "List the lanes and their todos"})
	register[laneShowCommand](command{name: "lane show", group: groupBacklog, rank: 2, summary: "Show a lane, and what its agent does next"})
	register[laneAddCommand](command{name: "lane add", group: groupBacklog, rank: 3, summary: "Start an empty lane"})
	register[laneUpdateCommand](command{name: "lane update", group: groupBacklog, rank: 4, summary: "Rename a lane, or move its todos to another"})
	register[laneRemoveCommand](command{name: "lane remove", group: groupBacklog, rank: 5, summary: "Take a lane away, keeping its todos"})
	completers["lane"] = completeLanes
}

func completeLanes(ctx context.Context, in *invocation) (entries []entry, err error) {
	board, err := in.repo.Backlog(ctx)
	for _, lane := range board.Lanes {
		entries = append(entries, entry{strconv.Itoa(lane.ID), lane.Name})
	}
	return entries, err
}

type laneArgument struct {
	Lane string `positional-arg-name:"lane" required:"yes" description:"The lane's number or name"`
}

type laneListCommand struct{}

func (*laneListCommand) run(ctx context.Context, in *invocation) error {
	lanes, err := in.repo.LaneList(ctx)
	if err != nil {
		return err
	}
	return in.print(lanes, func(out *printer) {
		if len(lanes) == 0 {
			out.line("no lanes; start one with: git arbor lane add <name>")
		}
		for _, lane := range lanes {
			out.line("lane %d: %s", lane.ID, out.bold(lane.Name))
			out.indented().table(nil, laneFacts(lane))
		}
	})
}

func laneFacts(lane arbor.Lane) [][]any {
	if len(lane.Todos) == 0 {
		return [][]any{{"empty"}}
	}
	rows := [][]any{{"todos:", backlog.Hashes(lane.Todos)}}
	if len(lane.Tasks) > 0 {
		rows = append(rows, []any{"tasks:", strings.Join(lane.Tasks, ", ")})
	}
	if lane.Next != nil {
		rows = append(rows, []any{"next:", fmt.Sprint("#", *lane.Next)})
	}
	for _, blocker := range lane.BlockedBy {
		rows = append(rows, []any{"blocked by:", describeRef(blocker)})
	}
	return rows
}

type laneShowCommand struct {
	Args laneArgument `positional-args:"yes"`
}

func (c *laneShowCommand) run(ctx context.Context, in *invocation) error {
	lane, err := in.repo.LaneShow(ctx, c.Args.Lane)
	if err != nil {
		return err
	}
	return in.print(lane, func(out *printer) {
		out.line("lane %d: %s", lane.ID, out.bold(lane.Name))
		rows := make([][]any, len(lane.Steps))
		for i, todo := range lane.Steps {
			rows[i] = []any{strconv.Itoa(i+1) + ".", fmt.Sprint("#", todo.ID), todoState(out, todo), todo.Subject}
		}
		out.indented().table(nil, rows)
		out.line("")
		if len(lane.Tasks) > 0 {
			out.line("under way: %s", strings.Join(lane.Tasks, ", "))
		}
		if lane.Next == nil {
			out.line("no todo in this lane is left to start")
			return
		}
		out.line("next: todo %d", *lane.Next)
		writeStart(out.indented(), lane.BlockedBy, lane.Commands)
	})
}

// writeStart says what blocks a todo, and the commands that lead to its start.
func writeStart(out *printer, blockers []arbor.TodoRef, commands []string) {
	for _, blocker := range blockers {
		out.line("blocked by %s", describeRef(blocker))
	}
	for i, command := range commands {
		if i < len(commands)-1 {
			out.line("first: %s", command)
		} else {
			out.line("start it: %s", command)
		}
	}
}

type laneAddCommand struct {
	Args struct {
		Name string `positional-arg-name:"name" required:"yes" description:"A name that no other lane has"`
	} `positional-args:"yes"`
}

func (c *laneAddCommand) run(ctx context.Context, in *invocation) error {
	lane, err := in.repo.LaneAdd(ctx, c.Args.Name)
	if err != nil {
		return err
	}
	return in.print(lane, func(out *printer) { out.line("added lane %d: %s", lane.ID, lane.Name) })
}

type laneUpdateCommand struct {
	Name   *string      `long:"name" value-name:"name" description:"Rename it"`
	MoveTo string       `long:"move-to" value-name:"lane" description:"Move all its todos to the end of this lane, or to none"`
	Args   laneArgument `positional-args:"yes"`
}

func (c *laneUpdateCommand) run(ctx context.Context, in *invocation) error {
	lane, err := in.repo.LaneUpdate(ctx, arbor.LaneUpdateRequest{Lane: arbor.LaneRef(c.Args.Lane), Name: c.Name, MoveTo: arbor.LaneRef(c.MoveTo)})
	if err != nil {
		return err
	}
	return in.print(lane, func(out *printer) { out.line("updated lane %d: %s", lane.ID, lane.Name) })
}

type laneRemoveCommand struct {
	Args laneArgument `positional-args:"yes"`
}

func (c *laneRemoveCommand) run(ctx context.Context, in *invocation) error {
	lane, err := in.repo.LaneRemove(ctx, c.Args.Lane)
	if err != nil {
		return err
	}
	return in.print(lane, func(out *printer) {
		out.line("removed lane %d: %s", lane.ID, lane.Name)
		if len(lane.Todos) > 0 {
			out.indented().line("now untriaged: %s", backlog.Hashes(lane.Todos))
		}
	})
}

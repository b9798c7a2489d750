package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[queueCommand](command{name: "queue", group: groupTasks, rank: 4,
		summary: "Show the merges under way, in landing order"})
}

type queueCommand struct{}

func (*queueCommand) run(ctx context.Context, in *invocation) error {
	tickets, err := in.repo.Queue(ctx)
	if err != nil {
		return err
	}
	return in.print(tickets, func(out *printer) {
		if len(tickets) == 0 {
			out.line("nothing is merging")
			return
		}
		rows := make([][]any, len(tickets))
		for i, t := range tickets {
			rows[i] = []any{t.Place, t.Task, t.Base, t.BuildsOn, t.State, shortDuration(t.WaitedMs), ticketRemarks(t)}
		}
		out.table([]string{"PLACE", "TASK", "BASE", "BUILDS ON", "STATE", "WAITED"}, rows)
	})
}

func ticketRemarks(ticket arbor.Ticket) string {
	var remarks []string
	if ticket.Trial {
		remarks = append(remarks, "gate only, will not land")
	}
	if ticket.Alone {
		remarks = append(remarks, "gates alone")
	}
	if len(ticket.Covers) > 0 {
		remarks = append(remarks, "also vouches for "+strings.Join(ticket.Covers, ", "))
	}
	return strings.Join(remarks, "; ")
}

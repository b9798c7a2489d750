package arbor

import (
	"context"
	"slices"
	"time"

	"git-arbor/pkg/internal/train"
)

// Ticket is one merge in the queue.
type Ticket struct {
	Task  string      `json:"task"`
	Base  string      `json:"base"`
	Place int         `json:"place"` // among the tickets for its base, from 1
	State train.State `json:"state"`
	Trial bool        `json:"trial"` // a sync --check or a deliver: it wants a gate, and lands nothing
	Alone bool        `json:"alone"` // its gate runs with no other

	BuildsOn  string   `json:"buildsOn"`     // the task ahead whose candidate it builds on, or its base
	OnTask    *string  `json:"buildsOnTask"` // the same, but null for the base
	Onto      *string  `json:"onto"`
	Candidate *string  `json:"candidate"`
	Covers    []string `json:"covers"` // the tasks ahead that its gate also vouches for

	JoinedAt time.Time `json:"joinedAt"`
	Since    time.Time `json:"since"` // when it entered its state
	WaitedMs int64     `json:"waitedMs"`
}

// Queue lists the merges that are waiting, gating or landing, front first.
func (r *Repo) Queue(context.Context) ([]Ticket, error) {
	queue := r.peekQueue()
	queue.Tickets = slices.DeleteFunc(queue.Tickets, func(t train.Ticket) bool {
		health, _ := r.board().Health(t)
		return health == train.Dead || t.State == train.Landed
	})
	tickets, places := []Ticket{}, map[string]int{}
	for _, t := range queue.Tickets {
		places[t.Base]++
		ticket := Ticket{
			Task: t.Task, Base: t.Base, Place: places[t.Base], State: t.State, Trial: t.Trial, Alone: t.Alone,
			BuildsOn: t.Base, Onto: orNull(t.Onto), Candidate: orNull(t.Candidate), Covers: []string{},
			JoinedAt: t.JoinedAt, Since: t.Since, WaitedMs: time.Since(t.JoinedAt).Milliseconds(),
		}
		if ahead := queue.Ahead(t.ID); len(ahead) > 0 && t.State != train.Aside && !t.Detour && !t.Alone {
			ticket.BuildsOn = ahead[len(ahead)-1].Task
			ticket.OnTask = &ticket.BuildsOn
		}
		for _, id := range t.Covers {
			if covered := queue.Ticket(id); covered != nil {
				ticket.Covers = append(ticket.Covers, covered.Task)
			}
		}
		tickets = append(tickets, ticket)
	}
	return tickets, nil
}

package arbor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"git-arbor/pkg/internal/train"
)

// A waiter is woken when it has something to do. It also looks for itself, for
// what rings no bell: a death, or a commit on the base. Near the front that
// matters sooner.
const (
	frontTick = 100 * time.Millisecond
	backTick  = time.Second
)

// idle waits until the ticket's gate ends or the queue has something for it.
func (l *landing) idle(ctx context.Context) (news, error) {
	var gateEnded <-chan struct{}
	if l.running != nil {
		gateEnded = l.running.ended
	}
	l.verified = false
	for {
		place := slices.IndexFunc(l.queue.Tickets, func(t train.Ticket) bool { return t.ID == l.ticket.ID })
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err := l.overdue(); err != nil {
			return nil, err
		}
		if said := l.describeWait(); l.running == nil && said != l.lastSaid {
			step(ctx, "%s", said)
			l.lastSaid = said
		}
		select {
		case <-gateEnded:
			return l.gateEnded(ctx)
		case <-l.bell.Rung:
			return nil, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(min(frontTick*time.Duration(place+2), backTick)):
		}
		if l.queue = l.peekQueue(); l.wantsALook(ctx) {
			return nil, nil
		}
	}
}

// wantsALook reports whether the queue, as last seen, needs this ticket to consult it.
func (l *landing) wantsALook(ctx context.Context) bool {
	tickets := l.queue.Tickets
	place := slices.IndexFunc(tickets, func(t train.Ticket) bool { return t.ID == l.ticket.ID })
	if place < 0 || l.queue.StepOf(l.ticket.ID).Do != train.Wait {
		return true
	}
	// Each watches the one in front, and the first watches all.
	if place == 0 {
		l.patrol(ctx, tickets)
	} else if health, _ := l.board().Health(tickets[place-1]); health != train.Alive {
		l.patrol(ctx, tickets)
	}
	if len(l.gone) > 0 {
		return true
	} else if l.ticket.Trial || len(l.queue.Ahead(l.ticket.ID)) > 0 {
		return false
	}
	tip, err := l.tipOf(ctx, l.ticket.Base)
	return err != nil || tip != l.queue.Tips[l.ticket.Base]
}

// patrol finds the tickets whose processes are dead, and passes over those that have stopped.
func (l *landing) patrol(ctx context.Context, tickets []train.Ticket) {
	for _, t := range tickets {
		health, holder := l.board().Health(t)
		since, wasSilent := l.silent[t.ID]
		switch {
		case t.ID == l.ticket.ID || health == train.Alive:
			delete(l.silent, t.ID)
		case health == train.Dead:
			l.gone = append(l.gone, t.ID)
		case !wasSilent:
			l.silent[t.ID] = time.Now()
		case time.Since(since) > l.store.Grace() && l.store.Revoke(ctx, t.Lock, holder) == nil:
			warn(ctx, "passed over %s: its process, %d on %s, has been stopped for %s",
				t.Task, holder.PID, holder.Hostname, time.Since(holder.HeartbeatAt).Round(time.Second))
			l.gone = append(l.gone, t.ID)
		}
	}
}

// overdue ends a wait behind others. The ticket's own gate, at the front, is not a wait.
func (l *landing) overdue() error {
	if l.deadline.IsZero() || time.Now().Before(l.deadline) || l.running != nil && len(l.queue.Ahead(l.ticket.ID)) == 0 {
		return nil
	}
	return Refuse(Timeout, "gave up waiting in the queue: %s", l.describeWait()).Say("No attempt was spent.").
		With("status", Working).Next("git arbor queue", l.again)
}

// describeWait says where the ticket is and whom it waits for.
func (l *landing) describeWait() string {
	mine := l.queue.Ticket(l.ticket.ID)
	if ahead := l.queue.Ahead(mine.ID); len(ahead) > 0 {
		text := fmt.Sprintf("place %d in the queue for %s, waiting for %s (%s)", len(ahead)+1, mine.Base, ahead[0].Task, ahead[0].State)
		switch mine.State {
		case train.Passed:
			return "ready to land; " + text
		case train.Failed:
			return "the gate failed on top of unlanded work; " + text
		case train.Aside:
			return "stepped aside; " + text
		default:
			return text
		}
	}
	for _, t := range l.queue.Tickets {
		switch {
		case t.Branch == mine.Base && !mine.Trial:
			return fmt.Sprintf("waiting for %s, the task it is stacked on, to land or leave the queue", t.Task)
		case slices.Contains(t.Covers, mine.ID):
			return fmt.Sprintf("first in the queue for %s, in one gate with %s (%s)", mine.Base, t.Task, t.State)
		}
	}
	if i := slices.IndexFunc(l.queue.Tickets, func(t train.Ticket) bool { return t.State == train.Gating }); i >= 0 {
		return fmt.Sprintf("first in the queue for %s, waiting for the gate of %s to end", mine.Base, l.queue.Tickets[i].Task)
	}
	return "first in the queue for " + mine.Base
}

// describeOnto names what a candidate is built on.
func (l *landing) describeOnto(next train.Step) string {
	if ahead := l.queue.Ahead(l.ticket.ID); len(ahead) > 0 && !next.Real {
		return l.task.Base + " + " + ahead[len(ahead)-1].Task
	}
	return l.task.Base
}

package arbor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/train"
)

// seat is a landing's place in the queue.
type seat struct {
	ticket  train.Ticket
	queue   train.Queue // as last seen
	bell    *store.Bell
	running *gateRun
	failure *hookFailure // of the last gate
	under   []string     // the tasks whose unlanded work that gate ran on

	gone     []string             // tickets to take out at the next look
	silent   map[string]time.Time // since when each has looked stopped
	lastSaid string
}

// news is what a ticket has to tell the queue.
type news func(*train.Queue)

func (r *Repo) board() train.Board { return train.Board{Store: r.store} }

func (r *Repo) peekQueue() train.Queue { return r.board().Peek() }

func (l *landing) newTicket(ctx context.Context) train.Ticket {
	ticket := train.Ticket{
		ID: rand.Text()[:10], Task: l.task.Task, Lock: leaseName(l.task.Task), Token: heldLease(ctx, l.task.Task).Token,
		Base: l.task.Base, Branch: l.task.Branch, Gate: l.gate.fingerprint(), State: train.Waiting, JoinedAt: now(),
		Jobs: l.config.GateJobs, Batch: l.config.GateBatch, MaxMoves: maxOutsideMoves,
	}
	if l.isRemote(l.task.Base) {
		ticket.MaxMoves = maxLostRaces
	} else if l.strict {
		ticket.Alone, ticket.MaxMoves = true, 1
	}
	return ticket
}

// ride joins the queue and does what the scheduler says, until the ticket has
// landed, or passed its trial, or must leave.
func (l *landing) ride(ctx context.Context, ticket train.Ticket) error {
	if err := l.join(ctx, ticket); err != nil {
		return err
	}
	var told news
	for {
		next, err := l.consult(ctx, told)
		if err == nil && next.Do == train.Done {
			return nil
		} else if err == nil {
			told, err = l.take(ctx, next)
		}
		if err != nil {
			if l.stopGate(); l.landedAnyway(ctx) {
				return nil
			}
			return err
		}
	}
}

// take takes one step.
func (l *landing) take(ctx context.Context, next train.Step) (news, error) {
	id := l.ticket.ID
	switch next.Do {
	case train.Build:
		return l.build(ctx, next)
	case train.RunGate:
		if err := l.verify(ctx); err != nil {
			return nil, err
		}
		l.startGate(ctx, next)
		return l.idle(ctx)
	case train.StopGate:
		l.stopGate()
		step(ctx, "stopped the gate: what %s was built on has changed", l.task.Task)
		return func(q *train.Queue) { q.Stopped(id) }, nil
	case train.StepAside:
		warn(ctx, "the gate failed while other gates ran, so it will run once more, alone")
		return nil, nil
	case train.Confirm:
		// What would stop its own landing must not be left for the lander to be blamed for.
		return func(q *train.Queue) { q.Confirmed(id) }, cmp.Or(l.verify(ctx), l.stillUnblocked(ctx), l.checkDestination(ctx))
	case train.Land:
		return l.advance(ctx, next.From)
	case train.Blame:
		if err := l.verify(ctx); err != nil {
			return nil, err
		}
		return nil, fault{l.gateFailed()}
	case train.Stranded:
		return nil, errBaseChanged
	case train.GiveUp:
		return nil, l.keepsMoving()
	default:
		return l.idle(ctx)
	}
}

// join takes a ticket. From then on nothing lands on the task's own branch.
func (l *landing) join(ctx context.Context, ticket train.Ticket) error {
	l.seat = seat{ticket: ticket, bell: l.store.HangBell(ticket.ID), silent: map[string]time.Time{}}
	queue := l.peekQueue()
	l.patrol(ctx, queue.Tickets)
	var err error
	l.queue, err = l.board().Update(ctx, ticket.ID, func(q *train.Queue) error {
		q.Join(ticket)
		return l.refresh(ctx, q)
	})
	if err != nil || ticket.Branch == "" {
		return err
	}
	if l.queue.Landing(ticket.Branch) { // a child is landing on it at this moment
		for queue := l.queue; queue.Landing(ticket.Branch) && err == nil; queue = l.peekQueue() {
			l.patrol(ctx, queue.Tickets)
			l.queue, err = l.board().Update(ctx, ticket.ID, func(q *train.Queue) error { return l.refresh(ctx, q) })
			time.Sleep(5 * time.Millisecond)
		}
	}
	if tip, tipErr := l.git.Tip(ctx, ticket.Branch); tipErr == nil && tip != l.at && !ticket.Trial && !l.strict {
		return errBaseChanged
	}
	return err
}

// consult tells the queue any news, and gets and begins the next step.
func (l *landing) consult(ctx context.Context, told news) (next train.Step, err error) {
	id := l.ticket.ID
	// News of a landing must get through, whatever happened to ctx in the meantime.
	l.queue, err = l.board().Update(context.WithoutCancel(ctx), id, func(q *train.Queue) error {
		if q.Ticket(id) == nil || leaseIntact(ctx, l.task.Task) != nil {
			return l.leaseLost(l.task.Task)
		}
		if told != nil {
			told(q)
		}
		if err := l.refresh(context.WithoutCancel(ctx), q); err != nil {
			return err
		}
		if next = q.StepOf(id); next.Do != train.Done && ctx.Err() != nil {
			next = train.Step{Do: train.Wait}
		}
		q.Begin(id, next)
		return nil
	})
	return next, err
}

// refresh takes dead tickets out, and looks at where the base really is.
func (l *landing) refresh(ctx context.Context, q *train.Queue) error {
	observe := func(base string) error {
		tip, err := l.tipOf(ctx, base)
		if err == nil {
			q.Observe(base, tip)
		}
		return err
	}
	for _, id := range l.gone {
		t := q.Ticket(id)
		if t == nil {
			continue
		}
		if health, _ := l.board().Health(*t); health != train.Dead {
			continue
		}
		if t.State == train.Landing { // see whether it got there
			if err := observe(t.Base); err != nil {
				return err
			}
		}
		q.Leave(id)
		l.store.DropBell(id)
	}
	if l.gone = nil; l.ticket.Trial || q.Landing(l.ticket.Base) {
		return nil
	}
	return observe(l.ticket.Base)
}

// landedAnyway checks, for a ticket that has to stop, whether its work is on
// the base all the same: another's move may be taking it along at this moment.
func (l *landing) landedAnyway(ctx context.Context) bool {
	ctx = context.WithoutCancel(ctx)
	mine := l.queue.Ticket(l.ticket.ID)
	if mine == nil || !mine.Confirmed && mine.State != train.Landing || leaseIntact(ctx, l.task.Task) != nil {
		return false
	}
	errBusy := errors.New("the base is being moved")
	for mine.State != train.Landing {
		_, err := l.board().Update(ctx, mine.ID, func(q *train.Queue) error {
			if err := l.refresh(ctx, q); err != nil {
				return err
			}
			t := q.Ticket(mine.ID)
			if t != nil && t.State != train.Landed && q.Landing(t.Base) {
				return errBusy
			} else if t != nil && t.State != train.Landed {
				q.Leave(mine.ID)
			}
			return nil
		})
		if !errors.Is(err, errBusy) {
			break
		}
		time.Sleep(10 * time.Millisecond)
		l.patrol(ctx, l.peekQueue().Tickets)
	}
	landed, _ := l.hasLanded(ctx, l.task.record)
	return landed
}

// leave gives the ticket up. If that cannot be written, the others find it dead.
func (l *landing) leave(ctx context.Context) {
	if l.bell == nil {
		return
	}
	l.stopGate()
	_, _ = l.board().Update(ctx, l.ticket.ID, func(q *train.Queue) error {
		if t := q.Ticket(l.ticket.ID); t != nil && t.State == train.Landing {
			if tip, err := l.tipOf(ctx, t.Base); err == nil {
				q.Observe(t.Base, tip)
			}
		}
		q.Leave(l.ticket.ID)
		return nil
	})
	l.bell.Close()
	l.bell = nil
}

package train

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"git-arbor/pkg/internal/store"
)

// File is the queue's name in the store.
const File = "queue.json"

// Board is the stored queue, which every merge in a repository shares.
type Board struct{ Store *store.Store }

// Peek reads the queue without a lock. Tickets do not outlive their processes,
// so what a power cut left unreadable was an empty queue.
func (b Board) Peek() Queue {
	q, _ := b.read()
	return q
}

func (b Board) read() (q Queue, raw []byte) {
	raw, _ = os.ReadFile(b.Store.Path(File))
	if json.Unmarshal(raw, &q) != nil {
		return Queue{}, nil
	}
	return q, raw
}

// Update changes the queue under its lock, then wakes the tickets, other than
// self, that now have something to do.
func (b Board) Update(ctx context.Context, self string, change func(*Queue) error) (Queue, error) {
	lock, err := b.Store.Lock(ctx, "queue")
	if err != nil {
		return Queue{}, err
	}
	defer lock.Release()
	q, before := b.read()
	was := make(map[string]State, len(q.Tickets))
	for _, t := range q.Tickets {
		was[t.ID] = t.State
	}
	if err := change(&q); err != nil {
		return q, err
	}
	for i := range q.Tickets {
		if t := &q.Tickets[i]; t.State != was[t.ID] {
			t.Since = time.Now().UTC().Truncate(time.Millisecond)
		}
	}
	after, err := json.Marshal(q)
	if err != nil || bytes.Equal(before, after) {
		return q, err
	}
	if err := b.write(after, lock); err != nil {
		return q, err
	}
	lock.Release()
	for i, step := range Decide(&q) {
		if id := q.Tickets[i].ID; step.Do != Wait && id != self {
			b.Store.Ring(id)
		}
	}
	return q, nil
}

// write does not sync: the queue need not survive a power cut, and every merge waits for this.
func (b Board) write(data []byte, lock *store.Lock) error {
	next := b.Store.Path(File + "." + lock.Token)
	err := os.WriteFile(next, data, 0o666)
	if err = errors.Join(err, lock.Check()); err == nil {
		err = atomic.ReplaceFile(next, b.Store.Path(File))
	}
	if err != nil {
		_ = os.Remove(next)
	}
	return err
}

// Health is whether a ticket's process is still at work.
type Health int

// A process that has stopped looks the same as one on a machine that just woke.
const (
	Alive Health = iota
	Dead
	Silent
)

// Health looks at the lock that a ticket lives by.
func (b Board) Health(t Ticket) (Health, store.Holder) {
	switch holder := b.Store.Probe(t.Lock); {
	case holder.Alive && holder.Token == t.Token && holder.Stale:
		return Silent, holder
	case holder.Alive && holder.Token == t.Token:
		return Alive, holder
	case t.State == Landing && b.Store.Writing(t.Lock, holder):
		return Alive, holder // it died, but its move of the base goes on
	default:
		return Dead, holder
	}
}

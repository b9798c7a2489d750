package arbor

import (
	"context"
	"errors"
	"io/fs"
	"time"
)

// WaitRequest asks to wait until a task stops moving.
type WaitRequest struct {
	Task    string
	Timeout time.Duration
}

// Outcome is how a task came to rest.
type Outcome string

// The outcomes besides the statuses in which a task stays until a person comes.
const (
	Landed    Outcome = "landed"
	Discarded Outcome = "discarded"
	Cut       Outcome = "interrupted" // its merge died, and nothing moves until it is run again
	Closed    Outcome = "closed"      // its pull request was closed unmerged
	Rescued   Outcome = "rescued"     // not a removal: files saved from a task that lives on
)

// Waited is where a task stopped.
type Waited struct {
	Task       string    `json:"task"`
	Status     Status    `json:"status"`
	Outcome    Outcome   `json:"outcome"` // landed, discarded, interrupted, closed, or else the status
	Base       string    `json:"base"`
	Commit     *string   `json:"commit"` // what landed
	Escalation *string   `json:"escalation"`
	Kept       *string   `json:"kept"` // why the task lives on, though its pull request is merged
	DoneTodos  []TodoRef `json:"doneTodos,omitempty"`
}

// Wait blocks while a task is working or merging, or its pull request is open.
// It takes the lease only to finish a task whose pull request is merged.
func (r *Repo) Wait(ctx context.Context, req WaitRequest) (Waited, error) {
	if err := checkName(req.Task); err != nil {
		return Waited{}, err
	} else if req.Timeout < 0 {
		return Waited{}, Refuse(Usage, "the timeout cannot be negative")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changed, expired := r.store.Watch(ctx, ".", tasksDir), time.After(req.Timeout)
	var id string
	forge := deliveryWatch{deadline: time.Now().Add(req.Timeout)}
	for last := Status(""); ; {
		waited, err := r.whereStopped(ctx, req.Task, &id)
		var askAgain <-chan time.Time
		if err == nil && waited.Outcome == Outcome(Delivered) && len(r.config.DeliveryState) > 0 {
			waited, err = r.followDelivery(ctx, waited, &forge)
			askAgain = time.After(time.Until(forge.next))
		}
		if err != nil || waited.Outcome != "" {
			return waited, err
		}
		if waited.Status != last {
			step(ctx, "waiting for %s, which is %s", req.Task, waited.Status)
		}
		last = waited.Status
		select {
		case <-changed:
		case <-askAgain:
		case <-ctx.Done():
			return waited, context.Cause(ctx)
		case <-expired:
			return waited, Refuse(Timeout, "%s is still %s after %v", req.Task, waited.Status, req.Timeout).
				Say("Wait again, work alongside it, or ask a person.").
				For(req.Task).With("status", waited.Status).Next("git arbor show "+req.Task, "git arbor wait "+req.Task)
		}
	}
}

// deliveryWatch spaces out the questions to a forge, which limits how many it takes.
type deliveryWatch struct {
	deadline, next time.Time
	pause          time.Duration
}

// hookGrace is how long past the timeout the deliveryState hook may take to answer.
const hookGrace = 10 * time.Second

// followDelivery is whereStopped for a task whose pull request can be asked about.
func (r *Repo) followDelivery(ctx context.Context, waited Waited, watch *deliveryWatch) (Waited, error) {
	if waited.Outcome = ""; time.Now().Before(watch.next) {
		return waited, nil
	}
	limited, cancel := context.WithDeadline(ctx, watch.deadline.Add(hookGrace))
	defer cancel()
	fate, err := r.CheckDelivery(limited, waited.Task)
	first := watch.pause == 0
	watch.pause = min(max(2*watch.pause, time.Second), 30*time.Second)
	watch.next = time.Now().Add(watch.pause)
	switch {
	case refusedAs(err, HookFailed) && !first: // it has worked, so the network may be down for a moment
		warn(ctx, "%s", firstLine(err.Error()))
	case refusedAs(err, LeaseHeld), refusedAs(err, NotFound), errors.Is(err, errNotDelivered): // another command is finishing it
	case err != nil && limited.Err() == nil:
		return waited, err
	case err == nil && fate.State == DeliveryClosed:
		waited.Outcome = Closed
	case err == nil && fate.State == DeliveryMerged:
		waited.Outcome, waited.Status, waited.Commit, waited.Kept, waited.DoneTodos = Landed, Removed, &fate.Commit, fate.Kept, fate.DoneTodos
		if fate.Kept != nil {
			waited.Status = Working
		}
	}
	return waited, nil
}

// whereStopped has no outcome for a task that is moving. id pins the task that
// was first seen, so that a new one with its name is not mistaken for it.
func (r *Repo) whereStopped(ctx context.Context, name string, id *string) (Waited, error) {
	rec, err := r.readRecord(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && *id != "" && rec.ID != *id {
		stone := r.lastRemoval(name)
		if stone == nil && *id == "" {
			return Waited{}, r.noSuchTask(name)
		}
		return removalWaited(name, stone), nil
	} else if err != nil {
		return Waited{Task: name, Status: Unknown, Outcome: Outcome(Unknown)}, nil //nolint:nilerr // that is where it stopped
	}
	*id = rec.ID
	task := r.observe(rec, r.peekQueue())
	if fresh, err := r.reread(rec); err != nil || !fresh.UpdatedAt.Equal(rec.UpdatedAt) {
		return r.whereStopped(ctx, name, id) // it changed under the look
	}
	waited := Waited{Task: name, Status: task.Status, Base: rec.Base, Escalation: task.Escalation}
	switch {
	case task.Interrupted:
		waited.Outcome = Cut
	case task.Status != Working && task.Status != Merging:
		waited.Outcome = Outcome(task.Status)
		return waited, nil
	case task.Lease == LeaseIsHeld:
		return waited, nil
	}
	// Its merge may have landed it, and then died or failed to remove it.
	if landed, err := r.hasLanded(ctx, rec); landed || err != nil {
		if tip, _ := r.git.Tip(ctx, rec.Branch); task.Interrupted || tip == rec.Flight.Candidate {
			waited.Outcome, waited.Commit = Landed, &rec.Flight.Candidate
		}
		return waited, err
	}
	return waited, nil
}

func removalWaited(name string, stone *tombstone) Waited {
	waited := Waited{Task: name, Status: Removed, Outcome: Outcome(Removed)}
	if stone != nil && stone.Outcome != "" {
		waited.Outcome, waited.Base = stone.Outcome, stone.Record.Base
		if stone.Outcome == Landed {
			waited.Commit, waited.DoneTodos = new(stone.landedAs()), stone.Todos
		}
	}
	return waited
}

package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/thread"
)

// How often to look again at what tells nobody when it changes.
const (
	leaseInterval    = 2 * time.Second
	deliveryInterval = time.Minute
)

// job takes one thread as far as it will go, a step at a time. Every step can
// be repeated, and ends with a message that says it was done.
type job struct {
	runner  *runner
	name    string
	driving *store.Lock

	repo  *arbor.Repo // opened afresh, so that a mended arbor.toml counts
	crew  arbor.Crew
	state thread.State
	at    place

	result    string // how the task ended, if it did
	rest      rest
	abandoned int   // a todo that no task could be made for
	fatal     error // stops the runner
}

// stopping marks an error as the runner's, not the task's.
type stopping struct{ error }

func (j *job) run(ctx context.Context) {
	ctx = arbor.WithProgress(ctx, func(p arbor.Progress) {
		if p.Warning {
			j.warn("%s", p.Text)
		} else {
			j.runner.report(Event{Task: j.name, Detail: p.Text})
		}
	})
	err := j.reopen(ctx)
	if j.name != thread.Product {
		defer j.driving.Discard()
		if err == nil {
			err = j.drive(ctx)
		}
	} else if err == nil {
		err = j.answerPerson(ctx)
	}
	if stop, ok := errors.AsType[stopping](err); ok {
		err = stop.error
	}
	switch {
	case err == nil || ctx.Err() != nil:
	case refused(err, arbor.LeaseHeld), refused(err, arbor.LeaseLost):
		j.rest = rest{j.state.Next, time.Now().Add(leaseInterval)}
	default:
		j.fatal = err
	}
}

func (j *job) reopen(ctx context.Context) error {
	repo, err := arbor.Open(ctx, j.runner.dir)
	if err != nil {
		return stopping{err}
	}
	j.repo = repo
	return nil
}

// drive holds the task's lease for as long as there is something to do.
func (j *job) drive(ctx context.Context) error {
	if _, err := j.replay(); err != nil {
		return err
	}
	ctx, release, err := j.repo.Hold(ctx, j.name)
	if err != nil {
		return err
	}
	defer release()
	if err := j.failCutRuns(ctx, j.name); err != nil {
		return err
	}
	for ctx.Err() == nil {
		messages, err := j.replay()
		if err != nil || j.state.Waiting() && (j.state.Next != thread.AwaitDelivery || j.rest.holds(j.state)) {
			return err
		}
		if j.state.Next == thread.StepClose {
			return j.close(ctx)
		}
		if err := j.step(ctx, messages); err != nil {
			if err := j.stumble(ctx, err); err != nil {
				return err
			}
		}
	}
	return context.Cause(ctx)
}

func (j *job) replay() (messages []thread.Message, err error) {
	if j.crew, err = j.repo.Crew(); err != nil {
		return nil, err
	}
	messages, err = j.runner.threads.Read(j.name)
	j.state = thread.Replay(messages, j.crew.Rules())
	return messages, err
}

func (j *job) step(ctx context.Context, messages []thread.Message) error {
	if finish := j.repo.Fate(j.name, j.state); finish != nil {
		return j.post(ctx, *finish)
	}
	switch j.state.Next {
	case thread.StepCreate:
		return j.create(ctx)
	case thread.StepEscalate:
		return j.post(ctx, j.state.Escalation)
	case thread.StepPark:
		return j.park(ctx)
	case thread.StepResume:
		_, err := j.repo.Wake(ctx, j.name, j.crew.Rules(), j.runner.began)
		return err
	case thread.AwaitDelivery:
		return j.checkDelivery(ctx)
	}
	if j.at == (place{}) {
		return j.takeUp(ctx)
	}
	switch j.state.Next {
	case thread.StepWork:
		return j.work(ctx, messages)
	case thread.StepDecide:
		return j.decide(ctx, messages)
	case thread.StepRequest:
		return j.post(ctx, j.state.Request)
	case thread.StepConsult:
		return j.relay(ctx)
	case thread.StepSplit:
		return j.split(ctx)
	case thread.StepMerge:
		return j.merge(ctx)
	case thread.StepDeliver:
		return j.deliver(ctx)
	case thread.StepDone:
		return j.done(ctx)
	}
	return stopping{fmt.Errorf("the thread of %s asks for the unknown step %q", j.name, j.state.Next)}
}

// stumble parks the task for a step's error, unless that is not the task's own.
func (j *job) stumble(ctx context.Context, err error) error {
	_, stops := errors.AsType[stopping](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case stops, refused(err, arbor.LeaseLost), j.state.Next == thread.StepPark, j.state.Next == thread.StepResume:
		return err
	case j.repo.Fate(j.name, j.state) != nil:
		return nil
	}
	refusal := arbor.AsRefusal(err)
	j.strike("the step "+string(j.state.Next), string(refusal.Reason), refusal.Message)
	return j.post(ctx, escalation(string(refusal.Reason), refusal.Error()))
}

func escalation(reason, text string) thread.Message {
	return thread.Message{Kind: thread.Escalation, From: thread.FromRunner, Reason: reason, Text: text}
}

// strike lets the job park its task first, and stops the runner afterwards.
func (j *job) strike(what, fault, explanation string) {
	if err := j.runner.strikes.add(what, fault, j.name, explanation); err != nil {
		j.fatal = err
	}
}

// failCutRuns marks the runs that a dead runner left open. Their agents died with it.
func (j *job) failCutRuns(ctx context.Context, name string) error {
	messages, err := j.runner.threads.Read(name)
	if err != nil {
		return err
	}
	for _, run := range thread.OpenRuns(messages) {
		_ = os.RemoveAll(socketDir(run.Run))
		if _, err := j.postTo(ctx, name, runEnded(run, interrupted, "The runner died before this run ended.")); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) post(ctx context.Context, messages ...thread.Message) error {
	_, err := j.postTo(ctx, j.name, messages...)
	return err
}

// postTo records what has happened, even after an interrupt, and returns the
// last message as it was stored.
func (j *job) postTo(ctx context.Context, name string, messages ...thread.Message) (thread.Message, error) {
	for i := range messages {
		messages[i].Text = thread.Clip(messages[i].Text, thread.MaxText)
	}
	all, err := j.runner.threads.Update(context.WithoutCancel(ctx), name, func([]thread.Message) ([]thread.Message, error) {
		if j.driving != nil { // a runner that was stopped and passed over writes nothing
			return messages, j.driving.Check()
		}
		return messages, nil
	})
	if errors.Is(err, store.ErrLost) {
		return thread.Message{}, err
	} else if err != nil {
		return thread.Message{}, stopping{err}
	}
	for _, m := range all[len(all)-len(messages):] {
		j.runner.report(Event{Task: name, Message: &m})
	}
	return all[len(all)-1], nil
}

func (j *job) doing(step string) { j.runner.report(Event{Task: j.name, Step: step}) }

func (j *job) warn(format string, args ...any) {
	j.runner.report(Event{Task: j.name, Warning: fmt.Sprintf(format, args...)})
}

func refused(err error, reason arbor.Reason) bool {
	return err != nil && arbor.AsRefusal(err).Reason == reason
}

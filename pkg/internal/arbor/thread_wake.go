package arbor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/thread"
)

// Wake brings a waiting thread up to date with what people have done through
// other verbs, takes its task out of the inbox if that reopens it, and gives
// its state. A task parked by a fault that stopped a runner reopens for any
// runner started since.
func (r *Repo) Wake(ctx context.Context, task string, rules thread.Rules, started time.Time) (state thread.State, err error) {
	next := func(messages []thread.Message) *thread.Message {
		if state = thread.Replay(messages, rules); state.Next == thread.StepResume {
			return &thread.Message{Kind: thread.Resumed, From: thread.FromRunner}
		} else if !state.Waiting() {
			return nil
		} else if finish := r.Fate(task, state); finish != nil || state.Next != thread.AwaitPerson {
			return finish
		}
		return r.personsResponse(ctx, task, state, started)
	}
	// Looked for first without the lock, since nearly always there is nothing.
	messages, err := r.ThreadFiles().Read(task)
	for err == nil && next(messages) != nil {
		messages, err = r.ThreadFiles().Update(ctx, task, func(messages []thread.Message) ([]thread.Message, error) {
			news := next(messages)
			if news == nil {
				return nil, nil
			} else if news.Kind == thread.Resumed {
				return []thread.Message{*news}, r.unpark(ctx, task, state)
			}
			return []thread.Message{*news}, nil
		})
	}
	return state, err
}

// personsResponse finds an answer, an approval or a retry for a parked task.
// A task that a person has claimed is theirs until they reply.
func (r *Repo) personsResponse(ctx context.Context, task string, state thread.State, started time.Time) *thread.Message {
	why := state.Escalation
	if why.Result == thread.ResultStopped && why.At.Before(started) {
		return &thread.Message{Kind: thread.Retry, From: thread.FromRunner}
	}
	said, err := r.Responses(ctx, task)
	switch {
	case err != nil:
		return nil
	case len(said.Answers) > 0 && said.Unanswered == 0:
		answers := make([]string, len(said.Answers))
		for i, question := range said.Answers {
			if answers[i] = question.Answer; question.Number != state.Question {
				answers[i] = strings.TrimSpace(fmt.Sprintf("%s → %s\n%s", question.Text, question.Answer, question.Body))
			}
		}
		return &thread.Message{Kind: thread.Reply, From: thread.FromPerson, Text: thread.Clip(strings.Join(answers, "\n\n"), thread.MaxText)}
	case said.Approved && (why.Reason == thread.ReasonReview || why.Reason == string(Blocked)):
		return &thread.Message{Kind: thread.Approval, From: thread.FromPerson}
	case said.Released || said.Approved && state.Question != 0 || r.retriedSince(why.At, task):
		return &thread.Message{Kind: thread.Retry, From: thread.FromPerson}
	}
	return nil
}

func (r *Repo) retriedSince(since time.Time, task string) bool {
	rec, err := r.readRecord(task)
	return err == nil && rec.Status != Escalated && rec.UpdatedAt.After(since) && r.DidSince(since, "retry", task)
}

// DidSince reports whether the log shows that an action has succeeded for a task since then.
func (r *Repo) DidSince(since time.Time, action, task string) bool {
	return r.loggedSince(since, task, func(entry LogEntry) bool { return entry.Action == action && entry.Reason == nil })
}

func (r *Repo) loggedSince(since time.Time, task string, match func(LogEntry) bool) bool {
	entries, _ := store.ReadLog[LogEntry](r.store)
	return slices.ContainsFunc(entries, func(entry LogEntry) bool {
		return entry.Task != nil && *entry.Task == task && entry.At.After(since) && match(entry)
	})
}

// unpark checks off the runner's own question and those whose answers are now
// in the thread. An agent's unanswered question stays open, and blocks as ever.
func (r *Repo) unpark(ctx context.Context, task string, state thread.State) error {
	rec, err := r.readRecord(task)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if exists(planPath(rec)) {
		_, err = r.editPlan(ctx, rec, func(source []byte) (_ []byte, err error) {
			for _, question := range plan.Parse(source).Open() {
				if err == nil && (question.Number == state.Question || question.Answer != "" && strings.Contains(state.Reply, question.Answer)) {
					source, err = plan.Check(source, question.Number)
				}
			}
			return source, err
		})
	}
	if err != nil {
		warn(ctx, "could not check off the question in the plan of %s: %v", task, err)
	}
	return r.amend(ctx, rec, func(rec *record) {
		if rec.Status == Escalated {
			rec.Status, rec.MergeAttempts = Working, 0
		}
	})
}

// Fate gives the message that ends a thread whose task is gone, or nil while it lives.
func (r *Repo) Fate(task string, state thread.State) *thread.Message {
	rec, err := r.readRecord(task)
	if state.TaskID == "" || err == nil && rec.ID == state.TaskID || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	finish := &thread.Message{Kind: thread.Finished, From: thread.FromRunner, Result: thread.ResultRemoved}
	if state.Next == thread.StepDone {
		finish.Result = thread.ResultDone
	}
	switch stone := r.lastRemoval(task); {
	case stone == nil || stone.Record.ID != state.TaskID: // dropped since, or the name is another's
		if r.loggedSince(state.Card.At, task, func(entry LogEntry) bool { return entry.Landed }) {
			finish.Result = thread.ResultMerged
		}
	case stone.Outcome == Landed:
		finish.Result, finish.Text = thread.ResultMerged, fmt.Sprintf("Landed on %s as %s.", stone.Record.Base, git.Short(stone.landedAs()))
	case stone.Unlanded+len(stone.saved().Files) > 0:
		finish.Text = fmt.Sprintf("Discarded %s and %s. To bring them back: git arbor restore %s",
			Count(stone.Unlanded, "unlanded commit"), Count(len(stone.saved().Files), "uncommitted file"), task)
	}
	return finish
}

package runner

import (
	"context"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/thread"
)

// create makes the task that the thread was opened for, or finds that an
// earlier runner got that far.
func (j *job) create(ctx context.Context) error {
	j.doing("adding")
	card := j.state.Card
	err := j.add(ctx, card)
	var after []thread.Message
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case refused(err, arbor.HookFailed):
		j.strike("postCheckout", string(arbor.HookFailed), err.Error())
		after = append(after, escalation(string(arbor.HookFailed), err.Error()))
	case refused(err, arbor.Exists), refused(err, arbor.NotFound), err != nil && card.Task != "":
		j.abandoned = card.Todo
		return j.post(ctx, thread.Message{Kind: thread.Finished, From: thread.FromRunner, Result: thread.ResultRemoved,
			Text: "The task could not be made: " + arbor.AsRefusal(err).Message})
	case err != nil:
		return stopping{err}
	default:
		j.runner.strikes.clear("postCheckout")
	}
	id, _ := j.repo.ThreadTask(j.name, card)
	return j.post(ctx, append([]thread.Message{{Kind: thread.Created, From: thread.FromRunner, TaskID: id}}, after...)...)
}

func (j *job) add(ctx context.Context, card thread.Message) error {
	if _, exists := j.repo.ThreadTask(j.name, card); exists {
		_, err := j.repo.Claim(ctx, j.name) // finishes an add that was cut short
		return err
	}
	request := arbor.AddRequest{Task: j.name, Todos: []int{card.Todo}}
	if card.Task != "" {
		parent, err := j.repo.Show(ctx, card.Task)
		if err != nil {
			return err
		}
		request = arbor.AddRequest{Task: j.name, Base: parent.Branch}
	}
	added, err := j.repo.Add(ctx, request)
	if err == nil {
		j.at = place{task: j.name, worktree: added.Worktree, branch: added.Branch, base: added.Base}
	}
	return err
}

// takeUp readies a task that this job did not make. Claiming it recovers a
// merge that was cut short, but must not undo a person's own escalation.
func (j *job) takeUp(ctx context.Context) error {
	shown, err := j.repo.Show(ctx, j.name)
	if err != nil {
		return err
	}
	// A landing recovers by itself, and knows how far the last one got.
	if landing := j.state.Next == thread.StepMerge || j.state.Next == thread.StepDeliver; !landing || shown.Status == arbor.Unknown {
		if shown.Escalation != nil {
			return j.post(ctx, escalation(string(arbor.Blocked), *shown.Escalation))
		}
		claimed, err := j.repo.Claim(ctx, j.name)
		if err != nil {
			return err
		}
		shown.Task = claimed.Task
	}
	j.at = place{task: j.name, worktree: *shown.Worktree, branch: shown.Branch, base: shown.Base}
	return nil
}

// split opens a thread for each subtask. Any runner then makes their tasks.
func (j *job) split(ctx context.Context) error {
	decision, card := j.state.Ending, j.state.Card
	for _, child := range decision.Subtasks {
		opened := thread.Message{
			Kind: thread.Opened, From: thread.FromOrchestrator, Task: j.name, Ref: decision.Seq,
			Subject: child.Subject, Text: child.Detail, Stage: child.Stage, Lane: card.Lane, Depth: card.Depth + 1,
		}
		briefing := thread.Message{Kind: thread.Briefing, From: thread.FromOrchestrator,
			Text: thread.Clip(strings.TrimSpace(decision.Text+"\n\nThe whole task is: "+card.Subject+"\n\n"+card.Text), thread.MaxText)}
		if _, err := j.runner.threads.AppendOnce(ctx, child.Task, opened, briefing); err != nil {
			return err
		}
	}
	return j.post(ctx, thread.Message{Kind: thread.Split, From: thread.FromRunner})
}

// park puts the escalation in the inbox, as a question that can be answered.
func (j *job) park(ctx context.Context) error {
	question, err := j.enterInbox(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		j.warn("parked, but only its thread says why: %v", err)
	}
	return j.post(ctx, thread.Message{Kind: thread.Parked, From: thread.FromRunner, Question: question})
}

func (j *job) enterInbox(ctx context.Context) (question int, err error) {
	why := j.state.Escalation
	if why.Reason == thread.ReasonReview {
		return 0, nil // the refused landing has put it there
	}
	shown, err := j.repo.Show(ctx, j.name)
	if err != nil {
		return 0, err
	}
	subject, body := asQuestion(why.Text)
	open := slices.DeleteFunc(shown.Questions, func(q plan.Question) bool { return q.Checked })
	switch last := len(open) - 1; {
	case last >= 0 && sameWords(open[last].Text, subject): // an earlier runner died just after asking
		question = open[last].Number
	case last >= 0 && why.Reason == string(arbor.Blocked): // the agent's own questions are the matter
	default:
		if question, err = j.repo.Ask(ctx, j.name, subject, body); refused(err, arbor.Orphaned) {
			return 0, j.repo.EscalateOrphan(ctx, j.name, why.Text)
		} else if err != nil {
			j.warn("its plan could not take the question: %v", err)
		}
	}
	if shown.Escalation == nil {
		_, err = j.repo.Escalate(ctx, arbor.EscalateRequest{Task: j.name, Reason: why.Text})
	}
	return question, err
}

// asQuestion makes a line for the plan out of any text, with the rest under it.
func asQuestion(text string) (subject, body string) {
	const longest = 200
	text = strings.TrimSpace(text)
	subject, body, _ = strings.Cut(text, "\n")
	if len(subject) > longest {
		subject, body = thread.Clip(subject, longest), text
	}
	return subject, thread.Clip(body, 20*longest)
}

// sameWords compares past the escaping that a plan gives to markdown.
func sameWords(written, subject string) bool {
	asked, number := plan.AddQuestion(nil, subject, "")
	return slices.ContainsFunc(plan.Parse(asked).Questions, func(q plan.Question) bool { return q.Number == number && q.Text == written })
}

// close tells whoever waits for the task how it ended, and files its thread away.
func (j *job) close(ctx context.Context) error {
	finish, card := j.state.Finish, j.state.Card
	outcome := thread.Message{Kind: thread.Outcome, From: thread.FromRunner, Task: j.name, Ref: finish.Seq, Result: finish.Result, Text: finish.Text}
	if summary := j.state.Ending.Text; summary != "" && finish.Result != thread.ResultRemoved {
		outcome.Text = thread.Clip(summary+"\n"+finish.Text, thread.MaxText)
	}
	if card.Task != "" || j.crew.Product != nil {
		listener := card.Task // the product thread, for a task with no parent
		_, err := j.runner.threads.Update(ctx, listener, func(messages []thread.Message) ([]thread.Message, error) {
			if _, told := thread.Find(messages, outcome.Kind, outcome.Task, outcome.Ref); told || len(messages) == 0 && card.Task != "" {
				return nil, nil
			}
			return []thread.Message{outcome}, nil
		})
		if err != nil {
			j.warn("its outcome could not be passed on: %v", err)
			if ctx.Err() != nil {
				return err
			}
		}
	}
	j.result = finish.Result
	return j.runner.threads.Close(ctx, j.name)
}

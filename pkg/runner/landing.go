package runner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

func (j *job) merge(ctx context.Context) error {
	j.doing("merging")
	if err := j.reopen(ctx); err != nil { // the gate is the one that is set now
		return err
	}
	merged, err := j.repo.Merge(ctx, arbor.MergeRequest{Task: j.name})
	finish := j.repo.Fate(j.name, j.state)
	if finish == nil && merged.Kept != nil {
		return j.post(ctx, escalation("kept", "The task has landed, but could not be removed: "+*merged.Kept))
	} else if finish == nil {
		return j.heldBack(ctx, err)
	}
	if merged.Removed && merged.Commit == merged.From {
		finish.Text = fmt.Sprintf("Nothing landed: it had no commits that %s lacks.", merged.Base)
	}
	if saved := len(merged.Saved.Files); saved > 0 {
		finish.Text += fmt.Sprintf("\n%s appeared during the gate, and did not land: git arbor restore %s", arbor.Count(saved, "file"), j.name)
	}
	if err != nil && !refused(err, arbor.NotFound) { // postMerge, which rolls nothing back
		j.warn("%v", err)
		finish.Text += "\n" + err.Error()
	}
	j.runner.strikes.clear(landingFault)
	return j.post(ctx, *finish)
}

const landingFault = "landing"

// heldBack sends a refused landing back to an agent while the budget lasts,
// and otherwise to a person.
func (j *job) heldBack(ctx context.Context, err error) error {
	if ctx.Err() != nil || refused(err, arbor.LeaseLost) {
		return err
	}
	refusal := arbor.AsRefusal(err)
	reason := string(refusal.Reason)
	switch refusal.Reason {
	case arbor.Conflict, arbor.TestsFailed, arbor.Dirty:
	case arbor.Blocked:
		if refusal.Fields["needs"] == "approval" {
			return j.post(ctx, escalation(thread.ReasonReview, "The task is finished and waits for your review.\n"+j.state.Ending.Text))
		}
		return j.post(ctx, escalation(reason, refusal.Message))
	default:
		j.strike(landingFault, reason, refusal.Message)
		return j.post(ctx, escalation(reason, refusal.Message))
	}

	setback := thread.Message{Kind: thread.Setback, From: thread.FromRunner, Reason: reason, Text: refusal.Message}
	shown, err := j.repo.Show(ctx, j.name)
	if err != nil {
		return err
	}
	// Uncommitted work and an unfinished rebase spend no attempt, so setbacks are counted too.
	if shown.AttemptsLeft > 0 && j.state.Setbacks < j.repo.Config().MergeRetryCount {
		return j.post(ctx, setback)
	}
	if refusal.Reason == arbor.TestsFailed {
		j.strike(landingFault, reason, refusal.Message)
	}
	cause, _, _ := strings.Cut(refusal.Message, "\n")
	return j.post(ctx, setback, escalation(string(arbor.BudgetExhausted), "The task has used its merge attempts. What should its agent try?\n"+cause))
}

func (j *job) deliver(ctx context.Context) error {
	j.doing("delivering")
	if err := j.reopen(ctx); err != nil {
		return err
	}
	var delivered arbor.Delivery
	if !j.repo.DidSince(j.state.Ending.At, "deliver", j.name) { // the hook must not open a second pull request
		var err error
		if delivered, err = j.repo.Deliver(ctx, arbor.DeliverRequest{Task: j.name}); err != nil {
			return j.heldBack(ctx, err)
		}
	}
	j.runner.strikes.clear(landingFault)
	j.rest = rest{}
	return j.post(ctx, thread.Message{Kind: thread.Delivery, From: thread.FromRunner, Result: thread.ResultOpen, Text: delivered.Output})
}

// checkDelivery asks for the pull request's state. Only a change is news.
func (j *job) checkDelivery(ctx context.Context) error {
	j.doing("checking the pull request")
	j.rest = rest{thread.AwaitDelivery, time.Now().Add(deliveryInterval)}
	if err := j.reopen(ctx); err != nil {
		return err
	}
	fate, err := j.repo.CheckDelivery(ctx, j.name)
	switch {
	case refused(err, arbor.HookFailed): // the forge may be back in a minute
		j.warn("%v", err)
		return nil
	case err != nil:
		return err
	case fate.State == arbor.DeliveryClosed:
		return j.post(ctx, thread.Message{Kind: thread.Delivery, From: thread.FromRunner, Result: thread.ResultClosed})
	case fate.Kept != nil:
		return j.post(ctx, escalation("kept", "The pull request is merged, but the task could not be removed: "+*fate.Kept))
	}
	if finish := j.repo.Fate(j.name, j.state); finish != nil {
		return j.post(ctx, *finish)
	}
	return nil
}

// done finishes a task that has nothing to land. Its todos go first: were the
// task to go first, they would be open again for a runner to take.
func (j *job) done(ctx context.Context) error {
	j.doing("finishing")
	unlanded, err := j.unlanded(ctx)
	if err != nil {
		return err
	} else if unlanded != "" && !j.state.Ending.Discard {
		return j.post(ctx, thread.Message{Kind: thread.Setback, From: thread.FromRunner, Reason: "unlanded", Text: wouldDiscard(unlanded)})
	}
	todos, err := j.repo.TodoList(ctx, arbor.TodoListRequest{})
	if err != nil {
		return err
	}
	for _, todo := range todos {
		if todo.Task != nil && *todo.Task == j.name {
			if _, err := j.repo.TodoRemove(ctx, todo.ID); err != nil {
				return err
			}
		}
	}
	if unlanded != "" {
		j.warn("done, discarding %s; git arbor restore %s brings that back", unlanded, j.name)
	}
	_, err = j.repo.Remove(ctx, arbor.RemoveRequest{Task: j.name})
	if finish := j.repo.Fate(j.name, j.state); finish != nil {
		return j.post(ctx, *finish)
	}
	return err
}

func wouldDiscard(unlanded string) string {
	return fmt.Sprintf("done would discard %s. Land the work, or decide done with discard set to true.", unlanded)
}

// unlanded describes the work that only this task holds, or is "".
func (j *job) unlanded(ctx context.Context) (string, error) {
	claimed, err := j.repo.Claim(ctx, j.name)
	var parts []string
	if claimed.Ahead != nil && *claimed.Ahead > 0 {
		parts = append(parts, arbor.Count(*claimed.Ahead, "unlanded commit"))
	}
	if len(claimed.Uncommitted) > 0 {
		parts = append(parts, arbor.Count(len(claimed.Uncommitted), "uncommitted file"))
	}
	return strings.Join(parts, " and "), err
}

package arbor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/review"
)

// AnswerRequest answers a question under "## Blocked".
type AnswerRequest struct {
	Task     string
	Question int
	Text     string
	// Choices are picked by key, and Text is then a remark to go with them.
	Choices []string
	// Subject, if set, is the question as it was read: a reworded one is refused.
	Subject string
}

// Answered is a question with its answer written in.
type Answered struct {
	Task     string        `json:"task"`
	Question plan.Question `json:"question"`
	// Unanswered counts the questions that still wait for a person.
	Unanswered int `json:"unanswered"`
}

// Answer writes an answer on its question's line, and leaves the box for the agent.
func (r *Repo) Answer(ctx context.Context, req AnswerRequest) (Answered, error) {
	var answered Answered
	if err := checkRemark("an answer", strings.Join(req.Choices, ",")+req.Text); err != nil {
		return answered, err
	}
	err := r.reviewing(ctx, "answer", req.Task, func(rec *record, entry *LogEntry) error {
		if _, err := r.worktree(rec); err != nil {
			return err
		}
		edited, err := r.editPlan(ctx, rec, func(source []byte) (edited []byte, err error) {
			if edited, err = writeAnswer(source, req); err == nil {
				answered.Question = openQuestion(edited, req.Question)
			} else if errors.Is(err, plan.ErrNoQuestion) {
				err = noSuchQuestion(rec, plan.Parse(source), req.Question)
			}
			return edited, err
		})
		if err != nil {
			return err
		}
		answered.Task, answered.Unanswered = rec.Task, len(unanswered(edited))
		entry.Detail = fmt.Sprint("question ", req.Question)
		if r.config.RequireReview && asksForReview(answered.Question) {
			warn(ctx, "an answer is not an approval: git arbor approve %s", rec.Task)
		}
		// This write is also what wakes an agent that waits.
		if err := r.updateReview(ctx, rec, "", func(reviewed *review.Record) error { reviewed.Responded = now(); return nil }); err != nil {
			warn(ctx, "the answer is in the plan, but: %v", err)
		}
		return nil
	})
	return answered, err
}

func writeAnswer(source []byte, req AnswerRequest) ([]byte, error) {
	asked := openQuestion(source, req.Question)
	if req.Subject != "" && asked.Text != "" && asked.Text != req.Subject {
		return nil, Refuse(Blocked, "question %d has changed since you read it, and now asks: %s", req.Question, asked.Text)
	}
	if asked.Text == changesRequested && asked.Answer != "" {
		return nil, Refuse(Usage, "item %d is a request for changes, which an answer would overwrite: %s", req.Question, asked.Answer).
			Next("git arbor request-changes <task> <text>")
	}
	if len(req.Choices) == 0 {
		return plan.Answer(source, req.Question, req.Text)
	}
	picked, err := plan.Answer(source, req.Question, strings.Join(req.Choices, ", "))
	if err != nil {
		return nil, err
	}
	for _, key := range req.Choices {
		if !slices.ContainsFunc(asked.Choices, func(choice plan.Choice) bool { return choice.Key == key }) {
			return nil, Refuse(Usage, "question %d has no choice %q", req.Question, key)
		}
	}
	if strings.TrimSpace(req.Text) == "" {
		return picked, nil
	}
	return plan.Answer(source, req.Question, openQuestion(picked, req.Question).Answer+": "+req.Text)
}

// openQuestion is the zero Question if no open one has the number.
func openQuestion(source []byte, number int) plan.Question {
	for _, question := range plan.Parse(source).Open() {
		if question.Number == number {
			return question
		}
	}
	return plan.Question{}
}

func noSuchQuestion(rec *record, p plan.Plan, number int) *Refusal {
	refusal := Refuse(NotFound, "%s has no question %d under ## Blocked", rec.Task, number)
	var open []string
	for _, question := range p.Open() {
		open = append(open, fmt.Sprintf("%d. %s", question.Number, question.Text))
	}
	if open == nil {
		return refusal.Say("It has no open questions.").Next("git arbor inbox")
	}
	return refusal.Say("Its open questions are:").list(open)
}

// unanswered lists the open questions that wait for a person, not for the agent.
func unanswered(p plan.Plan) []plan.Question {
	return slices.DeleteFunc(p.Open(), func(q plan.Question) bool { return q.Answer != "" })
}

// Ask adds an open question to a task's plan, and returns its number.
func (r *Repo) Ask(ctx context.Context, task, subject, body string) (number int, err error) {
	err = r.reviewing(ctx, "ask", task, func(rec *record, entry *LogEntry) error {
		entry.Detail = firstLine(subject)
		if _, err := r.worktree(rec); err != nil {
			return err
		}
		_, err := r.editPlan(ctx, rec, func(source []byte) (edited []byte, _ error) {
			edited, number = plan.AddQuestion(orTemplate(source, rec), subject, body)
			return edited, nil
		})
		return err
	})
	return number, err
}

// editPlan changes a task's plan, and gives what the change made of it. The lock
// orders git-arbor's own edits; plan.Rewrite looks after the agent's.
func (r *Repo) editPlan(ctx context.Context, rec *record, edit func([]byte) ([]byte, error)) (edited plan.Plan, err error) {
	if _, err := planOrBlocked(rec); err != nil {
		return edited, err
	}
	err = r.locked(ctx, "plan-"+rec.Task, func(context.Context) error {
		return plan.Rewrite(planPath(rec), func(source []byte) ([]byte, error) {
			source, err := edit(source)
			edited = plan.Parse(source)
			return source, err
		})
	})
	return edited, err
}

func orTemplate(source []byte, rec *record) []byte {
	if len(source) == 0 {
		return plan.Template(rec.Task, "")
	}
	return source
}

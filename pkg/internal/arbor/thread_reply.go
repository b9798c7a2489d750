package arbor

import (
	"cmp"
	"context"
	"strings"
	"time"

	"git-arbor/pkg/internal/thread"
)

// Posted is a person's message as it was added to a thread.
type Posted struct {
	Task     *string        `json:"task"` // null for the product thread
	Message  thread.Message `json:"message"`
	Reopened bool           `json:"reopened"` // the task was parked until now
	Landing  bool           `json:"landing"`  // a landing has begun, and may finish before any agent reads this
}

func checkMessage(text string) error {
	if strings.TrimSpace(text) == "" {
		return Refuse(Usage, "the message is empty")
	} else if len(text) > thread.MaxText {
		return Refuse(Usage, "a message is at most %d KB; name a file that holds the rest", thread.MaxText>>10)
	}
	return nil
}

// Reply adds a person's words to a task's thread, and reopens the task if it is parked.
func (r *Repo) Reply(ctx context.Context, task, text string) (Posted, error) {
	posted := Posted{Task: &task}
	if err := cmp.Or(checkName(task), checkMessage(text)); err != nil {
		return posted, err
	}
	err := r.logged(ctx, "reply", task, func(*LogEntry) error {
		crew, err := r.crew()
		if err != nil {
			return err
		}
		messages, err := r.ThreadFiles().Update(ctx, task, func(messages []thread.Message) ([]thread.Message, error) {
			state := thread.Replay(messages, crew.Rules())
			if len(messages) == 0 {
				return nil, noThread(task).Next("git arbor answer " + task + " <n> <text>")
			} else if state.Next == thread.StepClose || r.Fate(task, state) != nil {
				return nil, Refuse(AlreadyRemoved, "%s has finished, so no agent would read a reply", task).Next("git arbor todo add <subject>")
			}
			posted.Reopened = state.Status() == "parked"
			posted.Landing = state.Landing() && r.ThreadFiles().Driven(task)
			return []thread.Message{{Kind: thread.Reply, From: thread.FromPerson, Text: text}}, nil
		})
		if err != nil {
			return err
		}
		posted.Message = messages[len(messages)-1]
		if _, err := r.Wake(ctx, task, crew.Rules(), time.Time{}); err != nil {
			warn(ctx, "the reply is in the thread, but %s is still in the inbox: %v", task, err)
		}
		return nil
	})
	return posted, err
}

// AskProduct adds a person's words to the product thread, for a runner to have answered.
func (r *Repo) AskProduct(ctx context.Context, text string) (posted Posted, err error) {
	if err := checkMessage(text); err != nil {
		return posted, err
	} else if r.config.ProductOrchestrator == nil {
		return posted, Refuse(Usage, "no product orchestrator is configured, so nobody would answer").
			Say("Add one to %s, naming one of your agents:\n", configFile).
			Say("[productOrchestrator]\nagent = \"claude\"\nprompt = \"You oversee the product.\"")
	}
	err = r.logged(ctx, "ask", "", func(*LogEntry) error {
		messages, err := r.ThreadFiles().Append(ctx, thread.Product,
			thread.Message{Kind: thread.Request, From: thread.FromPerson, Action: thread.ActAnswer, Text: text})
		if err == nil {
			posted.Message = messages[len(messages)-1]
		}
		return err
	})
	return posted, err
}

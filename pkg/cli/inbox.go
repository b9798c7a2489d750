package cli

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[inboxCommand](command{name: "inbox", group: groupReview, rank: 0, summary: "List everything that waits for a person"})
	register[answerCommand](command{name: "answer", group: groupReview, rank: 1, summary: "Answer a task's question"})
}

type inboxCommand struct{}

func (*inboxCommand) run(ctx context.Context, in *invocation) error {
	items, err := in.repo.Inbox(ctx)
	if err != nil {
		return err
	}
	return in.print(items, func(out *printer) {
		if len(items) == 0 {
			out.line("nothing waits for you")
		}
		for i, item := range items {
			if i > 0 {
				out.line("")
			}
			out.line("%s  %s  %s", out.bold(item.Task), out.yellow(item.Kind), out.dim(arbor.Age(item.Since)))
			writeInboxItem(out.indented(), item)
		}
	})
}

func writeInboxItem(out *printer, item arbor.InboxItem) {
	switch question := item.Question; item.Kind {
	case arbor.InboxQuestion:
		out.line("%d. %s", question.Number, question.Text)
		out.indented().block(question.Body)
		brackets := "(%s) %s"
		if question.Multiple {
			brackets = "[%s] %s"
		}
		for _, choice := range question.Choices {
			out.indented().line(brackets, choice.Key, choice.Text)
		}
	case arbor.InboxReview:
		out.block(item.Summary)
		out.line("%s", out.cyan("git arbor diff "+item.Task))
	default:
		out.block(item.Summary)
	}
	out.line("%s", out.cyan(item.Command))
}

type answerCommand struct {
	Args struct {
		Task     string `positional-arg-name:"task" required:"yes" description:"The task that asked"`
		Question int    `positional-arg-name:"n" required:"yes" description:"The question's number"`
		Text     string `positional-arg-name:"text" required:"yes" description:"The answer, or the letters of the choices"`
	} `positional-args:"yes"`
}

func (c *answerCommand) run(ctx context.Context, in *invocation) error {
	answered, err := in.repo.Answer(ctx, arbor.AnswerRequest{Task: c.Args.Task, Question: c.Args.Question, Text: c.Args.Text})
	if err != nil {
		return err
	}
	return in.print(answered, func(out *printer) {
		out.line("answered %s", out.bold(answered.Task))
		out.indented().line("%d. %s → %s", answered.Question.Number, answered.Question.Text, answered.Question.Answer)
		if answered.Unanswered > 0 {
			out.indented().line("%s left to answer", arbor.Count(answered.Unanswered, "question"))
		}
	})
}

// waitAnswered is wait --answered.
func waitAnswered(ctx context.Context, in *invocation, req arbor.WaitRequest) error {
	said, err := in.repo.WaitAnswered(ctx, req)
	if err != nil {
		return err
	}
	return in.print(said, func(out *printer) {
		var news []string
		switch {
		case said.ChangesRequested:
			news = append(news, "has a request for changes")
		case len(said.Answers) > 0:
			news = append(news, "has "+arbor.Count(len(said.Answers), "answer"))
		case said.Released && !said.Approved:
			news = append(news, "no longer waits for a person")
		}
		if said.Approved {
			news = append(news, "is approved")
		}
		out.line("%s %s", out.bold(said.Task), strings.Join(news, " and "))
		for _, question := range said.Answers {
			out.indented().line("%d. %s → %s", question.Number, question.Text, question.Answer)
			out.indented().indented().block(question.Body)
		}
		if len(said.Answers) > 0 {
			out.line("Act on each, then check it off in ARBOR.md.")
		}
		if said.Unanswered > 0 {
			out.line("%s still unanswered.", arbor.Count(said.Unanswered, "question"))
		}
		if said.Escalated {
			out.line("It is still escalated. Take it back first: git arbor claim %s", said.Task)
		}
	})
}

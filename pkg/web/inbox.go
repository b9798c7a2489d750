package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

type (
	inboxView struct {
		arbor.InboxItem

		BodyHTML string `json:"bodyHtml"` // of its question
	}
	answer struct {
		Task     string   `json:"task"`
		Question int      `json:"question"`
		Text     string   `json:"text,omitempty"`
		Choices  []string `json:"choices,omitempty"`
		Subject  string   `json:"subject,omitempty"`
	}
)

func init() {
	route("GET /api/inbox", "List everything that waits for a person, oldest first",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) ([]inboxView, error) {
			return listInbox(ctx, repo)
		})
	manageRoute("POST /api/tasks/{task}/answer", "Answer a question. With a subject, one that has been reworded is refused",
		func(ctx context.Context, repo *arbor.Repo, in answer) (arbor.Answered, error) {
			return repo.Answer(ctx, arbor.AnswerRequest(in))
		})
	manageRoute("POST /api/tasks/{task}/retry", "Give an escalated task a fresh merge budget",
		func(ctx context.Context, repo *arbor.Repo, in taskName) (arbor.Task, error) {
			return repo.Retry(ctx, in.Task)
		})

	feed("inbox", arbor.TopicTasks|arbor.TopicPlans|arbor.TopicReviews|arbor.TopicConfig, listInbox)
}

func listInbox(ctx context.Context, repo *arbor.Repo) ([]inboxView, error) {
	items, err := repo.Inbox(ctx)
	views := make([]inboxView, len(items))
	for i, item := range items {
		views[i].InboxItem = item
		if item.Question != nil {
			views[i].BodyHTML = renderPlanMarkdown(item.Task, item.Question.Body)
		}
	}
	return views, err
}

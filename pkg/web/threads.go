package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

type (
	threadView struct {
		arbor.ThreadSummary

		Messages []messageView `json:"messages"`
	}
	messageView struct {
		thread.Message

		Speaker     string `json:"speaker"`
		Headline    string `json:"headline"`
		Bookkeeping bool   `json:"bookkeeping"` // it tells a reader nothing
		TextHTML    string `json:"textHtml"`
	}
	threadReply struct {
		Task string `json:"task"`
		Text string `json:"text"`
	}
	productAsk struct {
		Text string `json:"text"`
	}
	transcriptQuery struct {
		Run    string `json:"run"`
		Offset int64  `json:"offset,omitempty"`
	}
)

func init() {
	route("GET /api/threads", "List the runner's threads",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) ([]arbor.ThreadSummary, error) {
			return repo.Threads(ctx)
		})
	route("GET /api/threads/{task}", "Show a task's thread",
		func(ctx context.Context, repo *arbor.Repo, in taskName) (threadView, error) {
			return viewThread(repo.Thread(ctx, in.Task))
		})
	route("GET /api/product-thread", "Show the product orchestrator's thread",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) (threadView, error) {
			return viewThread(repo.ProductThread(ctx))
		})
	route("GET /api/runs/{run}", "Read a run's transcript, from the start or from an earlier answer's offset",
		func(ctx context.Context, repo *arbor.Repo, in transcriptQuery) (arbor.Transcript, error) {
			return repo.Transcript(ctx, in.Run, in.Offset)
		})

	manageRoute("POST /api/threads/{task}/reply", "Write to a task's thread, and reopen the task if it is parked",
		func(ctx context.Context, repo *arbor.Repo, in threadReply) (arbor.Posted, error) {
			return repo.Reply(ctx, in.Task, in.Text)
		}).creates()
	manageRoute("POST /api/product-thread/ask", "Write to the product orchestrator",
		func(ctx context.Context, repo *arbor.Repo, in productAsk) (arbor.Posted, error) {
			return repo.AskProduct(ctx, in.Text)
		}).creates()

	feed("threads", arbor.TopicThreads|arbor.TopicConfig, func(ctx context.Context, repo *arbor.Repo) ([]arbor.ThreadSummary, error) {
		return repo.Threads(ctx)
	})
}

func viewThread(shown arbor.Thread, err error) (threadView, error) {
	view := threadView{shown.ThreadSummary, make([]messageView, len(shown.Messages))}
	for i, m := range shown.Messages {
		view.Messages[i] = messageView{m, m.Speaker(), m.Headline(), m.Bookkeeping(), renderMarkdown(m.Text)}
	}
	return view, err
}

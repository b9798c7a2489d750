package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/review"
)

type (
	diffQuery struct {
		Task          string `json:"task"`
		SinceApproval bool   `json:"sinceApproval,omitempty"`
	}
	approval struct {
		Task string `json:"task"`
		Head string `json:"head"`
	}
	changesRequest struct {
		Task string `json:"task"`
		Text string `json:"text"`
	}
)

func init() {
	route("GET /api/tasks/{task}/diff", "List the commits and files that a task changes, without their lines",
		func(ctx context.Context, repo *arbor.Repo, in diffQuery) (arbor.Diff, error) {
			return repo.Diff(ctx, arbor.DiffRequest(in))
		})
	route("GET /api/tasks/{task}/diff/file", "Read one changed file's hunks. from and head pin it to a diff that was listed",
		func(ctx context.Context, repo *arbor.Repo, in arbor.FileDiffRequest) (arbor.FileDiff, error) {
			return repo.FileDiff(ctx, in)
		})
	route("GET /api/tasks/{task}/diff/lines", "Read lines of a changed file, by their numbers at the head",
		func(ctx context.Context, repo *arbor.Repo, in arbor.FileLinesRequest) ([]review.Line, error) {
			return repo.FileLines(ctx, in)
		})
	manageRoute("POST /api/tasks/{task}/approve", "Approve a task, if head is still its head", approve)
	manageRoute("POST /api/tasks/{task}/request-changes", "Send a task back to its agent",
		func(ctx context.Context, repo *arbor.Repo, in changesRequest) (arbor.ChangesRequested, error) {
			return repo.RequestChanges(ctx, arbor.ChangesRequest(in))
		})

	feed("reviews", arbor.TopicTasks|arbor.TopicBranches|arbor.TopicReviews,
		func(ctx context.Context, repo *arbor.Repo) ([]arbor.Standing, error) { return repo.Standings(ctx) })
}

// approve always names a commit: a page may have been open for hours.
func approve(ctx context.Context, repo *arbor.Repo, in approval) (arbor.Approved, error) {
	if in.Head == "" {
		return arbor.Approved{}, arbor.Refuse(arbor.Usage, "head must name the commit that was read").For(in.Task).Say("Nothing was approved.")
	}
	return repo.Approve(ctx, arbor.ApproveRequest{Task: in.Task, Head: &in.Head})
}

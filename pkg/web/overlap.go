package web

import (
	"context"
	"time"

	"git-arbor/pkg/internal/arbor"
)

type overlapQuery struct {
	Task string `json:"task,omitempty"`
}

func init() {
	route("GET /api/overlap", "Forecast conflicts, for one task or for all",
		func(ctx context.Context, repo *arbor.Repo, in overlapQuery) ([]arbor.Overlap, error) {
			return repo.Overlap(ctx, in.Task)
		})
	slowFeed("overlap", arbor.TopicTasks|arbor.TopicPlans|arbor.TopicBranches, 10*time.Second,
		func(ctx context.Context, repo *arbor.Repo) ([]arbor.Overlap, error) { return repo.Overlap(ctx, "") })
}

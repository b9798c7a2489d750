package web

import (
	"context"
	"slices"

	"git-arbor/pkg/internal/arbor"
)

type (
	logCount struct {
		Count *int `json:"count,omitempty"`
	}
	outputPath struct {
		Path string `json:"path"`
	}
	repository struct {
		Name          string `json:"name"`
		Trunk         string `json:"trunk"`
		RequireReview bool   `json:"requireReview"`
		GateJobs      int    `json:"gateJobs"`
		GateBatch     int    `json:"gateBatch"`
	}
)

func init() {
	route("GET /api/queue", "List the merges under way, in landing order",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) ([]arbor.Ticket, error) { return repo.Queue(ctx) })
	route("GET /api/log", "List the latest things done, oldest first: 20, unless a count is given",
		func(ctx context.Context, repo *arbor.Repo, in logCount) ([]arbor.LogEntry, error) {
			if in.Count == nil {
				in.Count = new(20)
			}
			return repo.Log(ctx, *in.Count)
		})
	route("GET /api/log/output", "Read the end of the file that a log entry names as its output",
		func(ctx context.Context, repo *arbor.Repo, in outputPath) (arbor.HookOutput, error) {
			return repo.LogOutput(ctx, in.Path)
		})
	route("GET /api/repository", "Name the repository, its trunk and how it lands work",
		func(_ context.Context, repo *arbor.Repo, _ nothing) (repository, error) {
			return describeRepository(repo), nil
		})

	feed("queue", arbor.TopicQueue, func(ctx context.Context, repo *arbor.Repo) ([]arbor.Ticket, error) { return repo.Queue(ctx) })
	feed("log", arbor.TopicLog, recentLog)
	// Opened again, so that a mistake in the configuration is this feed's problem.
	feed("repository", arbor.TopicConfig|arbor.TopicBranches, func(ctx context.Context, repo *arbor.Repo) (repository, error) {
		repo, err := arbor.Open(ctx, repo.MainTree())
		if err != nil {
			return repository{}, err
		}
		return describeRepository(repo), nil
	})
}

// recentLog gives the latest entries, and older landings and failed gates too,
// which an hour of grooming the board would otherwise push out of sight.
func recentLog(ctx context.Context, repo *arbor.Repo) (recent []arbor.LogEntry, err error) {
	const latest, landings = 50, 50
	entries, err := repo.Log(ctx, repo.Config().LogCapacity)
	for _, entry := range slices.Backward(entries) {
		if len(recent) < latest || len(recent) < latest+landings && (entry.Landed || entry.Output != "") {
			recent = append(recent, entry)
		}
	}
	slices.Reverse(recent)
	return recent, err
}

func describeRepository(repo *arbor.Repo) repository {
	config := repo.Config()
	return repository{repo.Name(), repo.Trunk(), config.RequireReview, config.GateJobs, config.GateBatch}
}

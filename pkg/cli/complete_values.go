package cli

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	completers["task"] = func(_ context.Context, in *invocation) ([]entry, error) {
		names, err := in.repo.TaskNames()
		return entriesNamed(names), err
	}
	completers["branch"] = func(ctx context.Context, in *invocation) ([]entry, error) {
		names, err := in.repo.BranchNames(ctx)
		return entriesNamed(names), err
	}
	completers["removed-task"] = func(ctx context.Context, in *invocation) ([]entry, error) {
		remains, err := in.repo.Restorable(ctx)
		return latestRemovals(remains), err
	}
}

func entriesNamed(names []string) []entry {
	entries := make([]entry, len(names))
	for i, name := range names {
		entries[i].name = name
	}
	return entries
}

func latestRemovals(remains []arbor.Remains) (entries []entry) {
	seen := map[string]bool{}
	for i := len(remains) - 1; i >= 0; i-- {
		if r := remains[i]; !seen[r.Task] {
			seen[r.Task] = true
			entries = append(entries, entry{r.Task, string(r.Outcome) + " " + r.Age + " ago"})
		}
	}
	return entries
}

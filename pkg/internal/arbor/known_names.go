package arbor

import (
	"context"
	"maps"
	"slices"
)

// TaskNames lists the live tasks in order, and runs no git process.
func (r *Repo) TaskNames() ([]string, error) {
	records, unreadable, err := r.records()
	names := slices.Collect(maps.Keys(unreadable))
	for _, rec := range records {
		names = append(names, rec.Task)
	}
	slices.Sort(names)
	return names, err
}

// BranchNames lists the local branches in order.
func (r *Repo) BranchNames(ctx context.Context) ([]string, error) {
	branches, err := r.git.Branches(ctx)
	return slices.Sorted(maps.Keys(branches)), err
}

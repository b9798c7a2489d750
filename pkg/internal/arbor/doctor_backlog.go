package arbor

import (
	"context"

	"git-arbor/pkg/internal/shelf"
)

// checkBacklog only reports: a file that cannot be read is never overwritten.
func (r *Repo) checkBacklog(context.Context) (findings []Finding, err error) {
	snapshot, err := r.shelf().Read(shelf.All)
	if err != nil {
		return nil, err
	}
	for _, bad := range snapshot.Problems() {
		findings = append(findings, finding("", "%v", bad).advise("%s", remedyFor(bad)))
	}
	return findings, nil
}

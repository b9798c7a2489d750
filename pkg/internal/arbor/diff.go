package arbor

import (
	"context"
	"slices"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/review"
)

// DiffRequest asks what a task changes.
type DiffRequest struct {
	Task          string // "" is this task
	SinceApproval bool
}

// Diff is the files that a task's commits change.
type Diff struct {
	Task string `json:"task"`
	Base string `json:"base"`
	// From is the commit that the task's own stand on or, since an approval,
	// the tree that the approved work would have there.
	From     string          `json:"from"`
	Head     string          `json:"head"`
	Approved *string         `json:"approved"` // the commit that a diff since approval is measured from
	Commits  []DiffCommit    `json:"commits"`  // all of the task's own, oldest first
	Added    int             `json:"added"`
	Removed  int             `json:"removed"`
	Files    []review.Change `json:"files"`
	// Conflicts are where the approved work clashes with what it stands on now. A
	// binary or a deleted file has no markers, so its resolution may not be in Files.
	Conflicts []string `json:"conflicts,omitempty"`
}

// DiffCommit is one of a task's own commits.
type DiffCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Diff lists what a task's own commits change. It takes no lease.
func (r *Repo) Diff(ctx context.Context, req DiffRequest) (Diff, error) {
	diff, err := r.diffEnds(ctx, req)
	if err != nil {
		return diff, err
	}
	diff.Files, err = r.changesBetween(ctx, git.Span{From: diff.From, To: diff.Head}, true)
	for _, file := range diff.Files {
		diff.Added, diff.Removed = diff.Added+file.Added, diff.Removed+file.Removed
	}
	return diff, err
}

// diffEnds finds the two things to compare.
func (r *Repo) diffEnds(ctx context.Context, req DiffRequest) (Diff, error) {
	name, err := r.taskName(req.Task)
	if err != nil {
		return Diff{}, err
	}
	rec, err := r.task(name)
	if err != nil {
		return Diff{}, err
	}
	own, err := r.workUnderReview(ctx, rec)
	if err != nil {
		return Diff{}, err
	}
	diff := Diff{Task: name, Base: rec.Base, From: own.Fork, Head: own.Head, Commits: []DiffCommit{}}
	for _, commit := range slices.Backward(own.Commits) {
		diff.Commits = append(diff.Commits, DiffCommit{commit.ID, commit.Subject})
	}
	if !req.SinceApproval {
		return diff, nil
	}
	reviewed, err := r.readReview(rec)
	if err != nil {
		return diff, err
	}
	approval := reviewed.Approval
	if approval == nil {
		return diff, Refuse(NotFound, "%s has never been approved, so all of it is new", name).For(name).Next("git arbor diff " + name)
	}
	diff.Approved = &approval.Commit
	diff.From, diff.Conflicts, err = r.git.Transplant(ctx, git.Span{From: approval.Fork, To: approval.Commit}, own.Fork)
	return diff, err
}

// workUnderReview is the task's own commits, up to its reviewedHead.
func (r *Repo) workUnderReview(ctx context.Context, rec *record) (work, error) {
	head, err := r.reviewedHead(ctx, rec)
	if err != nil {
		return work{}, err
	}
	baseTip, err := r.baseTip(ctx, rec.Base)
	if err != nil {
		return work{}, err
	}
	own, err := r.ownWork(ctx, rec, head, baseTip)
	if err == nil && own.Fork == "" {
		err = Refuse(Usage, "%s shares no history with %s, so there is nothing to compare it with", rec.Task, rec.Base).For(rec.Task)
	}
	return own, err
}

func (r *Repo) changesBetween(ctx context.Context, span git.Span, counts bool) ([]review.Change, error) {
	listing, err := r.git.RawDiff(ctx, span, counts)
	if err != nil {
		return nil, err
	}
	return review.ParseChanges(listing)
}

package arbor

import (
	"context"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/review"
)

// ApprovalState says whether an approval still stands.
type ApprovalState string

// The states of an approval.
const (
	ApprovalValid     ApprovalState = "valid"
	ApprovalOutdated  ApprovalState = "outdated"  // the task has changed since
	ApprovalWithdrawn ApprovalState = "withdrawn" // changes were requested since
)

// Approval is a task's latest approval.
type Approval struct {
	Commit string `json:"commit"`
	review.Stamp
	State ApprovalState `json:"state"`
}

func approvalAt(reviewed *review.Record, head string) *Approval {
	latest := reviewed.Approval
	switch {
	case latest == nil:
		return nil
	case latest.Withdrawn != nil:
		return &Approval{latest.Commit, latest.Stamp, ApprovalWithdrawn}
	case latest.Covers(head):
		return &Approval{latest.Commit, latest.Stamp, ApprovalValid}
	}
	return &Approval{latest.Commit, latest.Stamp, ApprovalOutdated}
}

// Standing is where a task's review stands.
type Standing struct {
	Task     string    `json:"task"`
	ID       string    `json:"id"`
	Head     string    `json:"head"`
	Approval *Approval `json:"approval"`
	// NoteEvents counts notes, replies and resolutions, so it changes whenever they do.
	NoteEvents int `json:"noteEvents"`
}

// Standings gives every task's standing, with no git process where refs are plain files.
func (r *Repo) Standings(ctx context.Context) ([]Standing, error) {
	records, _, err := r.records()
	if err != nil {
		return nil, err
	}
	standings := make([]Standing, len(records))
	for i, rec := range records {
		head, err := r.git.Tip(ctx, rec.Branch)
		if err != nil {
			return nil, err
		}
		head = rec.ownTip(head)
		reviewed, _ := r.readReview(rec) // one bad record must not take the listing down
		standings[i] = Standing{rec.Task, rec.ID, head, approvalAt(reviewed, head), reviewed.NoteEvents()}
	}
	return standings, nil
}

// requireApproval refuses, under requireReview, work that is not approved. The
// task then waits in the inbox.
func (l *landing) requireApproval(ctx context.Context) error {
	rec, head := l.task.record, l.work.Head
	if !l.config.RequireReview {
		return nil
	} else if rec.isGuest() {
		return Refuse(Blocked, "requireReview is set, and only a task can be approved").With("needs", "approval").
			Say("Nothing was changed. Put these commits in a task, and merge that.").Next("git arbor add <task>")
	}
	reviewed, err := l.readReview(rec)
	if err != nil || reviewed.Approval.Covers(head) || reviewed.Approval.Covers(l.at) {
		return err
	}
	if err := l.updateReview(ctx, rec, "", func(reviewed *review.Record) error {
		if reviewed.Wanted.IsZero() && !reviewed.Approval.Covers(head) {
			reviewed.Wanted = now()
		}
		return nil
	}); err != nil {
		return err
	}
	refusal := Refuse(Blocked, "%s needs a person's approval of %s, since requireReview is set", rec.Task, git.Short(head))
	if approval := approvalAt(reviewed, head); approval != nil && approval.State == ApprovalWithdrawn {
		refusal = refusal.Say("The approval of %s was withdrawn by a request for changes.", git.Short(approval.Commit))
	} else if approval != nil {
		refusal = refusal.Say("%s was approved, but the task has changed since.", git.Short(approval.Commit))
	}
	return refusal.Say("Nothing landed and no attempt was spent. The task is in the inbox, waiting for a review.").
		With("needs", "approval").With("head", head).Next("git arbor wait " + rec.Task + " --answered")
}

// carryApproval extends an approval over a rebase that git-arbor made with no conflict.
func (r *Repo) carryApproval(ctx context.Context, rec *record, from, to string) error {
	if reviewed, _ := r.readReview(rec); !reviewed.Approval.Covers(from) || reviewed.Approval.Covers(to) {
		return nil
	}
	return r.updateReview(context.WithoutCancel(ctx), rec, "", func(reviewed *review.Record) error {
		reviewed.Carry(from, to)
		return nil
	})
}

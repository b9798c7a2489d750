package arbor

import (
	"context"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/review"
)

// changesRequested is the subject of the plan's item for a request for changes.
// The request is written as its answer: it waits for the agent, not for a person.
const changesRequested = "Changes requested"

// ApproveRequest says yes to a task as it stands.
type ApproveRequest struct {
	Task string
	Head *string // the commit that was read; nil takes whatever the head is
}

// Approved is an approval that was recorded.
type Approved struct {
	Task   string `json:"task"`
	Commit string `json:"commit"`
	review.Stamp
	// Open lists what is still unchecked in the plan, and so still blocks a merge.
	Open []plan.Question `json:"open"`
}

// Approve records who approved the task's head, and settles a pending "Ready to merge?".
func (r *Repo) Approve(ctx context.Context, req ApproveRequest) (Approved, error) {
	var approved Approved
	err := r.reviewing(ctx, "approve", req.Task, func(rec *record, entry *LogEntry) error {
		own, err := r.workUnderReview(ctx, rec)
		if err != nil {
			return err
		}
		if req.Head != nil {
			if err := r.checkHeadRead(ctx, rec, *req.Head, own.Head); err != nil {
				return err
			}
		}
		approved = Approved{Task: rec.Task, Commit: own.Head, Stamp: r.stamp(ctx, "")}
		entry.Commit, entry.Detail = own.Head, "by "+approved.By
		if err := r.updateReview(ctx, rec, own.Head, func(reviewed *review.Record) error {
			reviewed.Approve(own.Head, own.Fork, approved.Stamp)
			return nil
		}); err != nil {
			return err
		}
		edited, err := r.editPlan(ctx, rec, func(source []byte) ([]byte, error) {
			return settleReview(source, "approved at "+git.Short(own.Head))
		})
		if err != nil {
			return AsRefusal(err).Say("The approval of %s is recorded, but the plan is as it was.", git.Short(own.Head))
		}
		approved.Open = edited.Open()
		return nil
	})
	return approved, err
}

// checkHeadRead refuses unless read, which the person typed, names head.
func (r *Repo) checkHeadRead(ctx context.Context, rec *record, read, head string) error {
	if len(read) >= 4 && strings.HasPrefix(head, strings.ToLower(read)) {
		return nil
	}
	switch commit, err := r.git.ExpandCommit(ctx, read); {
	case err != nil || commit != "" && rec.ownTip(commit) == head:
		return err
	case commit == "":
		return Refuse(NotFound, "there is no commit %q: the head of %s is %s", read, rec.Task, git.Short(head)).
			Say("Nothing was approved.").With("head", head)
	default:
		return Refuse(Blocked, "%s has moved on: its head is %s, not %s", rec.Task, git.Short(head), git.Short(commit)).
			Say("Nothing was approved.").With("head", head).
			Next("git arbor diff "+rec.Task, approveCommand(rec.Task, head))
	}
}

func approveCommand(task, head string) string {
	return "git arbor approve " + task + " --head " + git.Short(head)
}

// asksForReview allows for an agent that wrote the question by hand, with emphasis.
func asksForReview(q plan.Question) bool {
	return strings.EqualFold(strings.Trim(q.Text, "*_ "), plan.ReadyToMerge)
}

// settleReview answers and checks off every open "Ready to merge?".
func settleReview(source []byte, verdict string) (settled []byte, err error) {
	for _, question := range slices.DeleteFunc(plan.Parse(source).Open(), func(q plan.Question) bool { return !asksForReview(q) }) {
		if source, err = plan.Answer(source, question.Number, verdict); err != nil {
			return nil, err
		}
		if source, err = plan.Check(source, question.Number); err != nil {
			return nil, err
		}
	}
	return source, nil
}

// ChangesRequest sends a task back to its agent.
type ChangesRequest struct {
	Task string
	Text string
}

// ChangesRequested is a request that now stands in the task's plan.
type ChangesRequested struct {
	Task      string  `json:"task"`
	Question  int     `json:"question"`  // its number under "## Blocked"
	Withdrawn *string `json:"withdrawn"` // the commit whose approval it withdrew
}

// RequestChanges withdraws any approval and puts the text in the plan, where it
// blocks a merge until the agent checks it off.
func (r *Repo) RequestChanges(ctx context.Context, req ChangesRequest) (ChangesRequested, error) {
	var result ChangesRequested
	if err := checkRemark("a request for changes", req.Text); err != nil {
		return result, err
	}
	err := r.reviewing(ctx, "request-changes", req.Task, func(rec *record, entry *LogEntry) error {
		result.Task, entry.Detail = rec.Task, firstLine(req.Text)
		if _, err := r.worktree(rec); err != nil {
			return err
		}
		if landed, err := r.hasLanded(ctx, rec); err != nil {
			return err
		} else if landed && rec.Flight.Candidate != rec.Flight.Onto {
			return Refuse(Blocked, "%s has already landed on %s", rec.Task, rec.Base).
				Say("Nothing was changed. The request needs a task of its own.").Next("git arbor todo add <subject>")
		}
		stamp := r.stamp(ctx, "")
		if err := r.updateReview(ctx, rec, "", func(reviewed *review.Record) error {
			if approval := reviewed.Approval; approval != nil && approval.Withdrawn == nil {
				result.Withdrawn = &approval.Commit
			}
			reviewed.RequestChanges(stamp)
			return nil
		}); err != nil {
			return err
		}
		body := ""
		if strings.Contains(strings.TrimSpace(req.Text), "\n") {
			body = req.Text
		}
		if _, err := r.editPlan(ctx, rec, func(source []byte) ([]byte, error) {
			source, err := settleReview(orTemplate(source, rec), "not yet")
			if err != nil {
				return nil, err
			}
			source, result.Question = plan.AddQuestion(source, changesRequested, body)
			return plan.Answer(source, result.Question, firstLine(req.Text))
		}); err != nil {
			return AsRefusal(err).Say("Any approval is withdrawn, but the request is not in the plan.")
		}
		return nil
	})
	return result, err
}

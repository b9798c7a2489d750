package arbor

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/store"
)

// maxReason bounds an escalation's reason, which every listing reads.
const maxReason = 64 << 10

// EscalateRequest hands a task to a person.
type EscalateRequest struct {
	Task   string // "" is this task
	Reason string
	Review bool // ask for approval to merge, not for answers
}

// Escalation is a task that now waits for a person.
type Escalation struct {
	Task     string `json:"task"`
	Status   Status `json:"status"`
	Reason   string `json:"escalation"`
	Worktree string `json:"worktree"`
	Question *int   `json:"question"` // the number of the question that a review added
}

// Escalate records why a task needs a person. The worktree stays exactly as
// it is, so that they see what the agent saw.
func (r *Repo) Escalate(ctx context.Context, req EscalateRequest) (Escalation, error) {
	var result Escalation
	if strings.TrimSpace(req.Reason) == "" {
		return result, Refuse(Usage, "an escalation needs a reason: say what the person should look at or decide")
	} else if len(req.Reason) > maxReason {
		return result, Refuse(Usage, "a reason is at most 64 KB: put the detail in %s", plan.FileName)
	}
	err := r.drive(ctx, "escalate", req.Task, func(ctx context.Context, task driven) error {
		result = Escalation{Task: task.Task, Status: Escalated, Reason: req.Reason, Worktree: task.Worktree}
		task.entry.Detail = firstLine(req.Reason)
		if req.Review {
			number, err := r.askForReview(ctx, task.record, req.Reason)
			if err != nil {
				return err
			}
			result.Question = &number
		}
		source, _ := readPlan(task.record) // a plan that cannot be read is one more reason to escalate
		return r.amend(ctx, task.record, func(rec *record) {
			rec.Status = Escalated
			rec.Escalations = append(rec.Escalations, escalation{Reason: req.Reason, At: now(), Checked: checkedQuestions(plan.Parse(source))})
		})
	})
	return result, err
}

// EscalateOrphan puts in the inbox a task that Escalate would refuse, since its
// worktree is gone. The runner has nobody else to tell.
func (r *Repo) EscalateOrphan(ctx context.Context, name, reason string) error {
	return r.leased(ctx, name, store.Claim{Action: "escalate"}, func(ctx context.Context, entry *LogEntry) error {
		rec, err := r.task(name)
		if err != nil {
			return err
		}
		entry.Detail = firstLine(reason)
		return r.amend(ctx, rec, func(rec *record) {
			rec.Status, rec.Escalations = Escalated, append(rec.Escalations, escalation{Reason: reason, At: now()})
		})
	})
}

// askForReview adds the last question that stands between a task and its base.
func (r *Repo) askForReview(ctx context.Context, rec *record, reason string) (number int, err error) {
	_, err = r.editPlan(ctx, rec, func(source []byte) (edited []byte, _ error) {
		if open := plan.Parse(source).Open(); len(open) > 0 {
			return nil, blockedBy(rec, open)
		}
		edited, number = plan.AddQuestion(orTemplate(source, rec), plan.ReadyToMerge, reason)
		return edited, nil
	})
	return number, err
}

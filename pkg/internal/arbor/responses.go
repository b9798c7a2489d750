package arbor

import (
	"context"
	"slices"
	"time"

	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/review"
)

// Responses is what a person has said that a task's agent has yet to act on.
type Responses struct {
	Task string `json:"task"`
	// Answers are the answered questions that are not checked off, requests for changes among them.
	Answers          []plan.Question `json:"answers"`
	ChangesRequested bool            `json:"changesRequested"`
	// Approved is true when the head was approved after the task last asked for anything.
	Approved bool `json:"approved"`
	// Released is true when an escalation was dealt with in some other way: by
	// retry or claim, or by checking its questions off.
	Released   bool `json:"released"`
	Unanswered int  `json:"unanswered"` // questions that still wait for a person
	// Escalated is true while the agent has yet to claim the task back.
	Escalated bool `json:"escalated"`
}

// Any reports whether the agent has something to act on.
func (r Responses) Any() bool { return len(r.Answers) > 0 || r.Approved || r.Released }

// Responses is WaitAnswered without the wait.
func (r *Repo) Responses(ctx context.Context, task string) (Responses, error) {
	rec, reviewed, err := r.taskAndReview(task)
	if err != nil {
		return Responses{}, err
	}
	return r.responses(ctx, rec, reviewed, now())
}

// responses counts an approval given before since only if no question is left unanswered.
func (r *Repo) responses(ctx context.Context, rec *record, reviewed *review.Record, since time.Time) (Responses, error) {
	parsed, err := planOrBlocked(rec)
	if err != nil {
		return Responses{}, err
	}
	head, err := r.reviewedHead(ctx, rec)
	if err != nil {
		return Responses{}, err
	}
	waiting := unanswered(parsed)
	said := Responses{Task: rec.Task, Unanswered: len(waiting), Escalated: rec.Status == Escalated}
	said.Answers = slices.DeleteFunc(parsed.Open(), func(q plan.Question) bool { return q.Answer == "" })
	said.ChangesRequested = slices.ContainsFunc(said.Answers, func(q plan.Question) bool { return q.Text == changesRequested })

	asked := rec.lastEscalation()
	// Approve settles the plan after its record, and a merge in between would be refused.
	if approval := reviewed.Approval; approval.Covers(head) && !slices.ContainsFunc(waiting, asksForReview) {
		said.Approved = (asked == nil || !approval.At.Before(asked.At)) && (len(waiting) == 0 || approval.At.After(since))
	}
	said.Released = !said.Approved && len(parsed.Open()) == 0 && asked != nil && checkedSince(asked, parsed) && !r.awaitsApproval(reviewed)
	return said, nil
}

// checkedSince reports whether a question has been checked off since the escalation.
func checkedSince(asked *escalation, p plan.Plan) bool {
	before := setOf(asked.Checked)
	return slices.ContainsFunc(checkedQuestions(p), func(question string) bool { return !before[question] })
}

func (r *Repo) awaitsApproval(reviewed *review.Record) bool {
	return r.config.RequireReview && !reviewed.Wanted.IsZero()
}

// WaitAnswered blocks until a task has an answer, an approval or a request for
// changes. One that came before the wait ends it at once. It takes no lease.
func (r *Repo) WaitAnswered(ctx context.Context, req WaitRequest) (Responses, error) {
	if req.Timeout < 0 {
		return Responses{}, Refuse(Usage, "the timeout cannot be negative")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changed, expired, began := r.store.Watch(ctx, ".", tasksDir, reviewsDir), time.After(req.Timeout), now()
	first, _, err := r.taskAndReview(req.Task)
	if err != nil {
		return Responses{}, err
	}
	for announced := false; ; announced = true {
		rec, err := r.reread(first)
		if err != nil {
			return Responses{}, err
		}
		reviewed, err := r.readReview(rec)
		if err != nil {
			return Responses{}, err
		}
		said, err := r.responses(ctx, rec, reviewed, began)
		said.Released = said.Released || first.Status == Escalated && rec.Status != Escalated
		if err != nil || said.Any() {
			r.forgetSettled(ctx, rec) // the person may have answered in the plan itself
			return said, err
		}
		if !announced {
			r.announce(ctx, rec.Task) // the agent may have asked only in its plan
			if len(r.inboxOf(rec, reviewed)) == 0 {
				warn(ctx, "nothing of %s is in the inbox, so nobody has been asked: git arbor escalate --review <what to look at>", rec.Task)
			}
			step(ctx, "waiting for a person to answer or review %s", rec.Task)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return said, context.Cause(ctx)
		case <-expired:
			return said, Refuse(Timeout, "%s has had no answer or review in %v", rec.Task, req.Timeout).
				For(rec.Task).With("status", rec.Status).Next("git arbor wait " + rec.Task + " --answered")
		}
	}
}

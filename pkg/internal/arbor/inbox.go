package arbor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/review"
)

// InboxKind is what an item of the inbox wants from a person.
type InboxKind string

// The kinds of item.
const (
	InboxEscalation InboxKind = "escalation"
	InboxQuestion   InboxKind = "question"
	InboxReview     InboxKind = "review"
	InboxBudget     InboxKind = "budget"
)

// InboxItem is one thing that waits for a person.
type InboxItem struct {
	Kind     InboxKind      `json:"kind"`
	Task     string         `json:"task"`
	Since    time.Time      `json:"since"`
	Summary  string         `json:"summary"`
	Command  string         `json:"command"`  // deals with it
	Question *plan.Question `json:"question"` // for a question, and for a review that the plan asks for

	key string // the same for as long as the same thing waits
}

// Inbox lists everything that waits for a person, oldest first. It is worked
// out from the tasks and their plans, so nothing in it can go stale.
func (r *Repo) Inbox(context.Context) ([]InboxItem, error) {
	records, _, err := r.records()
	items := []InboxItem{}
	for _, rec := range records {
		reviewed, _ := r.readReview(rec) // one bad record must not take the listing down
		items = append(items, r.inboxOf(rec, reviewed)...)
	}
	slices.SortStableFunc(items, func(a, b InboxItem) int { return a.Since.Compare(b.Since) })
	return items, err
}

// inboxOf lists one task's items, the one that says most first.
func (r *Repo) inboxOf(rec *record, reviewed *review.Record) (items []InboxItem) {
	source, _ := readPlan(rec)
	parsed := plan.Parse(source)
	waiting, asked := unanswered(parsed), rec.lastEscalation()
	reviewAt := slices.IndexFunc(waiting, asksForReview)
	add := func(item InboxItem, key string) {
		item.Task, item.key = rec.Task, string(item.Kind)+" "+key
		if first, known := reviewed.Announced[item.key]; known {
			item.Since = first
		}
		items = append(items, item)
	}

	retry := "git arbor retry " + rec.Task
	spent := fmt.Sprintf("out of merge attempts after %d failed", rec.MergeAttempts)
	switch {
	case r.attemptsLeft(rec) == 0 && asked == nil:
		escalate := "git arbor escalate 'out of attempts' --task " + rec.Task
		add(InboxItem{Kind: InboxBudget, Since: rec.UpdatedAt, Summary: spent, Command: escalate + " && " + retry}, fmt.Sprint(len(rec.Escalations)))
	case r.attemptsLeft(rec) == 0:
		add(InboxItem{Kind: InboxBudget, Since: asked.At, Summary: spent + ": " + asked.Reason, Command: retry}, "escalated "+asked.At.String())
	case asked == nil || reviewAt >= 0 || dealtWith(asked, parsed, reviewed):
	case len(waiting) > 0 && repeats(waiting[len(waiting)-1], asked.Reason): // the question says it all
	case len(waiting) > 0:
		add(InboxItem{Kind: InboxEscalation, Since: asked.At, Summary: asked.Reason, Command: answerCommand(rec, waiting[0])}, asked.At.String())
	default:
		add(InboxItem{Kind: InboxEscalation, Since: asked.At, Summary: asked.Reason, Command: retry}, asked.At.String())
	}

	approve := "git arbor approve " + rec.Task
	if reviewAt < 0 && r.awaitsApproval(reviewed) {
		add(InboxItem{Kind: InboxReview, Since: reviewed.Wanted, Summary: "needs an approval to land on " + rec.Base, Command: approve}, reviewed.Wanted.String())
	}
	for _, question := range waiting {
		item := InboxItem{Kind: InboxQuestion, Since: askedAt(rec), Summary: question.Text, Command: answerCommand(rec, question), Question: &question}
		if asksForReview(question) {
			item.Kind, item.Summary, item.Command = InboxReview, cmp.Or(question.Body, question.Text), approve
		}
		add(item, fmt.Sprint(question.Number, " ", question.Text))
	}
	return items
}

// repeats reports whether a question is a reason put into the plan, as the runner does.
func repeats(question plan.Question, reason string) bool {
	return strings.HasPrefix(strings.TrimSpace(reason), strings.TrimSuffix(question.Text, "…")) &&
		(question.Body != "" || question.Text == strings.TrimSpace(reason))
}

// dealtWith reports whether an escalation now waits for the agent: it has no
// unanswered question, and one has been answered or checked off since.
func dealtWith(asked *escalation, p plan.Plan, reviewed *review.Record) bool {
	answeredSince := len(p.Open()) > 0 && !reviewed.Responded.Before(asked.At)
	return len(unanswered(p)) == 0 && (answeredSince || checkedSince(asked, p))
}

// askedAt is the best that is known of when a task's questions were written.
func askedAt(rec *record) time.Time {
	if asked := rec.lastEscalation(); asked != nil {
		return asked.At
	} else if info, err := os.Stat(planPath(rec)); err == nil {
		return info.ModTime().UTC().Truncate(time.Millisecond)
	}
	return rec.UpdatedAt
}

func answerCommand(rec *record, question plan.Question) string {
	return fmt.Sprintf("git arbor answer %s %d <text>", rec.Task, question.Number)
}

package arbor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/train"
)

// fault is a refusal for something that the task met on its real base. Only
// those spend an attempt.
type fault struct{ *Refusal }

func (f fault) Unwrap() error { return f.Refusal }

// retreat leaves the train, puts the worktree back, and completes the refusal
// with where things stand. Whoever has taken the lease over does that instead.
func (l *landing) retreat(ctx context.Context, cause error) error {
	ctx = context.WithoutCancel(ctx)
	var atFault fault
	blamed := errors.As(cause, &atFault)
	if blamed {
		l.nameLatecomers(ctx, atFault.Refusal)
	}
	l.leave(ctx)
	if leaseIntact(ctx, l.task.Task) != nil {
		return cause
	}
	var err error
	switch {
	case l.unsure:
	case l.strict && l.built.candidate != "":
		err = l.settle(ctx, l.task.record)
	default:
		err = l.recoverFlight(ctx, l.task)
	}
	if err != nil {
		warn(ctx, "could not put %s back (%v); its next merge or sync will", l.task.Task, err)
	}
	if errors.Is(cause, errBaseChanged) {
		return cause
	}
	refusal := AsRefusal(cause)
	if refusal.Reason == TestsFailed || refusal.Reason == Interrupted || refusal.Reason == Timeout {
		refusal.Say("%s is untouched, and %s.", l.task.Base, l.whereabouts(ctx))
	}
	if blamed && !l.task.isGuest() {
		return errors.Join(refusal, l.spendAttempt(ctx, l.task.record, refusal))
	}
	return refusal
}

func (l *landing) whereabouts(ctx context.Context) string {
	head, _ := l.git.Head(ctx, git.Worktree{GitDir: l.task.tree.GitDir})
	name := cmp.Or(l.task.Branch, "HEAD")
	if head == l.work.Head {
		return name + " is back at " + git.Short(head)
	}
	return name + " stays rebased, at " + git.Short(head)
}

func (r *Repo) spendAttempt(ctx context.Context, rec *record, refusal *Refusal) error {
	if err := r.amend(ctx, rec, func(rec *record) { rec.MergeAttempts++ }); err != nil {
		return err
	}
	left := r.attemptsLeft(rec)
	refusal.With("mergeAttempts", rec.MergeAttempts).With("attemptsLeft", left).Say("%s left.", Count(left, "attempt"))
	if left == 0 {
		refusal.Commands = []string{"git arbor escalate <reason> --task " + rec.Task, "git arbor remove " + rec.Task}
	}
	return nil
}

// nameLatecomers says what the base gained since the task started, which is
// where to look when work that passed by itself fails on the base.
func (l *landing) nameLatecomers(ctx context.Context, refusal *Refusal) {
	names := []string{}
	defer func() { refusal.With("landedSince", names) }()
	gained, err := l.git.Walk(ctx, []string{l.onto}, []string{cmp.Or(append(slices.Clip(l.task.Starts), l.work.Fork)...)})
	if err != nil || len(gained) == 0 {
		return
	}
	// A landing shows in the queue, then in a tombstone, then in the log: look in that order.
	landers := map[string]string{}
	for _, t := range l.peekQueue().Tickets {
		if t.State == train.Landed && t.Candidate != t.Onto {
			landers[t.Candidate] = t.Task
		}
	}
	for _, stone := range l.ledger() {
		if stone.Stamp > stampAt(l.task.CreatedAt) && l.engrave(stone) == nil && stone.Outcome == Landed && stone.Record.Flight != nil &&
			stone.Record.Flight.Onto != stone.Tip {
			landers[stone.Tip] = stone.Task
		}
	}
	entries, _ := l.Log(ctx, l.config.LogCapacity)
	for _, entry := range entries {
		if entry.Landed && entry.Task != nil && entry.Commit != entry.From {
			landers[entry.Commit] = *entry.Task
		}
	}
	for _, commit := range slices.Backward(gained) {
		if name, ok := landers[commit.ID]; ok {
			names = append(names, name)
		}
	}
	from := ""
	if len(names) > 0 {
		from = "; landed in that time: " + strings.Join(names, ", ")
	}
	refusal.Say("%s gained %s since %s started%s.", l.task.Base, Count(len(gained), "commit"), l.task.Task, from)
}

package arbor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/review"
)

const (
	// reviewsDir holds a record for each task that has been reviewed, under the
	// task's ID, so that a reused name inherits nothing.
	reviewsDir = "reviews"
	// reviewedRefs keeps the commits that approvals and notes name from being
	// pruned once a rebase has left them behind.
	reviewedRefs = "refs/arbor/reviewed/"
	// maxRemark bounds a note, a reply, an answer and a request for changes.
	maxRemark = 64 << 10
)

func reviewFile(id string) string { return filepath.Join(reviewsDir, filepath.Base(id)+".json") }

// readReview gives an empty record for a task that has none.
func (r *Repo) readReview(rec *record) (*review.Record, error) {
	reviewed := &review.Record{}
	if err := r.store.Read(reviewFile(rec.ID), reviewed); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &review.Record{}, Refuse(Usage, "%v", err).For(rec.Task).
			Say("It holds the approval and notes of %s, and is untouched. Mend it, or move it away to start afresh.", rec.Task)
	}
	return reviewed, nil
}

// updateReview changes a task's review record. pin, unless empty, is a commit that the change refers to.
func (r *Repo) updateReview(ctx context.Context, rec *record, pin string, change func(*review.Record) error) error {
	return r.locked(ctx, reviewsDir, func(ctx context.Context) error {
		if _, err := r.reread(rec); err != nil {
			return err
		}
		reviewed, err := r.readReview(rec)
		if err != nil {
			return err
		}
		if err := change(reviewed); err != nil {
			return err
		}
		if pin != "" {
			if err := r.git.Pin(ctx, reviewedRefs+pin, pin); err != nil {
				return err
			}
		}
		return r.store.Write(reviewFile(rec.ID), reviewed)
	})
}

// reviewing runs and logs a verb that changes a task's review. It takes no
// lease: a person reviews while the agent holds the task.
func (r *Repo) reviewing(ctx context.Context, action, name string, verb func(*record, *LogEntry) error) error {
	name, err := r.taskName(name)
	if err != nil {
		return err
	}
	return r.logged(ctx, action, name, func(entry *LogEntry) error {
		rec, err := r.task(name)
		if err != nil {
			return err
		}
		defer r.forgetSettled(ctx, rec)
		return verb(rec, entry)
	})
}

// taskAndReview reads both records of a task, or of this one if name is "".
func (r *Repo) taskAndReview(name string) (*record, *review.Record, error) {
	name, err := r.taskName(name)
	if err != nil {
		return nil, nil, err
	}
	rec, err := r.task(name)
	if err != nil {
		return nil, nil, err
	}
	reviewed, err := r.readReview(rec)
	return rec, reviewed, err
}

// reviewedHead is the tip of a task's branch or, while a merge has its commits
// on other work, the tip that it would return to.
func (r *Repo) reviewedHead(ctx context.Context, rec *record) (string, error) {
	head, err := r.git.Tip(ctx, rec.Branch)
	if head == "" && err == nil {
		return "", Refuse(Orphaned, "%s has lost its branch, %s", rec.Task, rec.Branch).
			For(rec.Task).With("worktree", rec.Worktree).Next("git arbor doctor")
	}
	return rec.ownTip(head), err
}

// stamp signs something with by, or else with the user's git identity.
func (r *Repo) stamp(ctx context.Context, by string) review.Stamp {
	if by == "" {
		by = cmp.Or(r.git.Author(ctx), os.Getenv("USER"), "unknown")
	}
	return review.Stamp{By: by, At: now()}
}

// checkRemark vets a person's text; what names it, as in "a note".
func checkRemark(what, text string) error {
	if strings.TrimSpace(text) == "" {
		return Refuse(Usage, "%s needs some text", what)
	} else if len(text) > maxRemark {
		return Refuse(Usage, "%s is at most %d KB, and this one is %d KB", what, maxRemark>>10, (len(text)+1023)>>10)
	}
	return nil
}

// inheritReview gives a task that is restored under another name the review it had.
func (r *Repo) inheritReview(ctx context.Context, from, to *record) error {
	if from.ID == to.ID || !exists(r.store.Path(reviewFile(from.ID))) {
		return nil
	}
	return r.locked(ctx, reviewsDir, func(context.Context) error {
		return linkOrCopy(r.store.Path(reviewFile(from.ID)), r.store.Path(reviewFile(to.ID)))
	})
}

// sweepReviews drops the reviews of tasks that cannot come back, then the refs that only they needed.
func (r *Repo) sweepReviews(ctx context.Context) error {
	if ids, err := r.store.Names(reviewsDir, ".json"); len(ids) == 0 {
		return err
	}
	return r.locked(ctx, reviewsDir, func(ctx context.Context) error {
		ids, err := r.store.Names(reviewsDir, ".json")
		owners, certain := r.reviewOwners()
		if err != nil || !certain || !slices.ContainsFunc(ids, func(id string) bool { return !owners[id] }) {
			return err
		}
		unneeded, err := r.git.Refs(ctx, reviewedRefs)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !owners[id] {
				err = errors.Join(err, r.store.Remove(reviewFile(id)))
				continue
			}
			reviewed, readErr := r.readReview(&record{ID: id})
			if readErr != nil {
				clear(unneeded) // it may name any of them
			}
			for _, commit := range reviewed.Commits() {
				delete(unneeded, reviewedRefs+commit)
			}
		}
		return errors.Join(err, r.git.DeleteRefs(ctx, unneeded))
	})
}

// reviewOwners gives the IDs of the tasks that live or can be restored. Records
// are read on both sides of the ledger, since a task may be moving either way.
func (r *Repo) reviewOwners() (owners map[string]bool, certain bool) {
	owners, certain = map[string]bool{}, true
	addLive := func() {
		records, unreadable, err := r.records()
		certain = certain && err == nil && len(unreadable) == 0
		for _, rec := range records {
			owners[rec.ID] = true
		}
	}
	addLive()
	for _, stone := range r.ledger() {
		if r.engrave(stone) != nil {
			certain = false
		} else if stone.Outcome == Discarded {
			owners[stone.Record.ID] = true
		}
	}
	// A worktree whose record is lost gets its ID back when it is claimed.
	for _, worktree := range r.git.Worktrees() {
		if rec := r.copyIn(worktree); rec != nil {
			owners[rec.ID] = true
		}
	}
	addLive()
	return owners, certain
}

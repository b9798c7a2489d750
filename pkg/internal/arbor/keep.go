package arbor

import (
	"cmp"
	"context"
	"fmt"

	"git-arbor/pkg/internal/git"
)

// KeptReason is why a task was not removed unasked.
type KeptReason string

// The reasons, as they appear in JSON.
const (
	KeptLeased      KeptReason = "leased"
	KeptEscalated   KeptReason = "escalated"
	KeptInterrupted KeptReason = "interrupted"
	KeptRunning     KeptReason = "running"
	KeptLocked      KeptReason = "locked"
	KeptCurrent     KeptReason = "current"
	KeptDirty       KeptReason = "dirty"
	KeptUnlanded    KeptReason = "unlanded"
	KeptUnmerged    KeptReason = "unmerged"
	KeptOpen        KeptReason = "open"
	KeptClosed      KeptReason = "closed"
	KeptStacked     KeptReason = "stacked"
	KeptRecent      KeptReason = "recent"
	KeptUnknown     KeptReason = "unknown" // something could not be read or asked
)

// keep stops a removal that nobody asked for by name.
type keep struct {
	reason KeptReason
	detail string
}

func (k *keep) Error() string { return k.detail }

// inUse finds a reason to keep a task that needs no look at its files or commits.
func (r *Repo) inUse(ctx context.Context, rec *record) *keep {
	if lease, holder := r.leaseState(rec); lease == LeaseIsHeld && heldLease(ctx, rec.Task) == nil {
		return &keep{KeptLeased, firstLine(leaseHeld(rec.Task, holder).Message)}
	} else if escalation := rec.lastEscalation(); escalation != nil {
		return &keep{KeptEscalated, "it waits for a person: " + firstLine(escalation.Reason)}
	} else if landed, _ := r.hasLanded(ctx, rec); rec.Adding || rec.Adopting || rec.Flight != nil && !landed {
		return &keep{KeptInterrupted, "its last command was cut short: see git arbor doctor"}
	}
	if worktree, registered := r.git.WorktreeAt(rec.Worktree); registered && worktree.Locked() {
		return &keep{KeptLocked, "its worktree is locked"}
	} else if inner := r.worktreesWithin(rec.Worktree); len(inner) > 0 {
		return &keep{KeptDirty, "the worktree " + inner[0] + " is inside it"}
	}
	return nil
}

// unclean finds what a last look shows that no commit holds.
func unclean(rec *record, tree *git.Tree, status git.Status) *keep {
	switch paths := unsaved(status); {
	case tree == nil && exists(rec.Worktree):
		return &keep{KeptDirty, "git cannot read its worktree"}
	case tree != nil && tree.Operation().Name != "":
		return &keep{KeptDirty, "it is in the middle of a " + tree.Operation().Name}
	case len(paths) == 1:
		return &keep{KeptDirty, paths[0] + " is uncommitted"}
	case len(paths) > 1:
		return &keep{KeptDirty, fmt.Sprintf("%s and %s are uncommitted", paths[0], Count(len(paths)-1, "other file"))}
	}
	return nil
}

// moved is unclean for a worktree that must also be on its branch, at head.
func moved(rec *record, tree *git.Tree, status git.Status, head string) *keep {
	if why := unclean(rec, tree, status); why != nil {
		return why
	} else if tree != nil && status.Branch != rec.Branch {
		return &keep{KeptDirty, "its worktree is on " + cmp.Or(status.Branch, "a detached HEAD")}
	} else if status.Head != "" && status.Head != head {
		return &keep{KeptUnlanded, "its worktree is at " + git.Short(status.Head) + ", which was not accounted for"}
	}
	return nil
}

// retireIdle removes a task that is still clean and at head, or gives a *keep.
// mergedAs is the commit of its base that has its work, or "" to discard.
func (r *Repo) retireIdle(ctx context.Context, rec *record, head, mergedAs string) (retirement, error) {
	leaving, outcome := *rec, Discarded
	if leaving.MergedAs = mergedAs; mergedAs != "" {
		outcome = Landed
	}
	return r.retireIf(ctx, &leaving, outcome, func(tree *git.Tree, status git.Status) error {
		if why := moved(rec, tree, status, head); why != nil {
			return why
		}
		tip, err := r.git.Tip(ctx, rec.Branch) // a task with no worktree can still be landed on
		if err == nil && tip != head {
			return &keep{KeptUnlanded, "its branch has just moved"}
		}
		return err
	})
}

package arbor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// defaultIdleTime is how long a task must have been left alone, when nothing else chooses it.
const defaultIdleTime = 7 * 24 * time.Hour

// CleanupRequest asks to remove the tasks that would lose nothing.
type CleanupRequest struct {
	Tasks         []string       // none is every task
	OlderThan     *time.Duration // nil is a week, but no limit for tasks that are named, merged or closed
	Merged        bool           // only tasks whose work is on their base
	IncludeClosed bool           // also those whose pull request was closed unmerged
	DryRun        bool
}

// CleanedUp is what went and what stayed, or in a dry run what would.
type CleanedUp struct {
	DryRun  bool          `json:"dryRun"`
	Removed []CleanedTask `json:"removed"`
	Kept    []KeptTask    `json:"kept"`
}

// CleanedTask is a task that lost nothing by going.
type CleanedTask struct {
	Task       string      `json:"task"`
	Reason     string      `json:"reason"` // merged, closed, pushed or empty
	Detail     string      `json:"detail"`
	Branch     string      `json:"branch"`
	BranchKept bool        `json:"branchKept"`
	Worktree   string      `json:"worktree"`
	Restacked  []Restacked `json:"restacked"`
	DoneTodos  []TodoRef   `json:"doneTodos"`
	OpenTodos  []TodoRef   `json:"openTodos"`
}

// KeptTask is a task that stays, and why.
type KeptTask struct {
	Task      string     `json:"task"`
	Reason    KeptReason `json:"reason"`
	Detail    string     `json:"detail"`
	DoneTodos []TodoRef  `json:"doneTodos"` // its pull request is merged, though it has newer work
}

// Cleanup removes tasks that hold nothing of their own, and says why each other stays.
func (r *Repo) Cleanup(ctx context.Context, req CleanupRequest) (CleanedUp, error) {
	result := CleanedUp{DryRun: req.DryRun, Removed: []CleanedTask{}, Kept: []KeptTask{}}
	if req.OlderThan != nil && *req.OlderThan < 0 {
		return result, Refuse(Usage, "the age cannot be negative")
	}
	records, unreadable, err := r.records()
	if err != nil {
		return result, err
	}
	for _, name := range req.Tasks {
		if _, err := r.task(name); err != nil && unreadable[name] == nil {
			return result, err
		}
	}
	chosen := func(name string) bool { return len(req.Tasks) == 0 || slices.Contains(req.Tasks, name) }
	for _, name := range slices.Sorted(maps.Keys(unreadable)) {
		if chosen(name) {
			result.Kept = append(result.Kept, KeptTask{name, KeptUnknown, "its record is unreadable: see git arbor doctor", []TodoRef{}})
		}
	}
	// Children first: one that stays may need its parent to.
	slices.SortStableFunc(records, func(a, b *record) int { return b.CreatedAt.Compare(a.CreatedAt) })
	c := &cleaner{Repo: r, req: req, fetched: map[git.RemoteBranch]string{}, unreachable: map[string]error{}, gone: map[string]bool{}}
	for _, rec := range records {
		if !chosen(rec.Task) {
			continue
		}
		cleaned, done, err := c.clean(ctx, rec)
		var why *keep
		switch {
		case err == nil:
			c.gone[rec.ID], result.Removed = true, append(result.Removed, cleaned)
			continue
		case ctx.Err() != nil:
			return result, context.Cause(ctx)
		case refusedAs(err, NotFound): // someone else removed it
			continue
		case errors.As(err, &why):
		case refusedAs(err, LeaseHeld):
			why = &keep{KeptLeased, firstLine(err.Error())}
		default:
			why = &keep{KeptUnknown, firstLine(err.Error())}
		}
		result.Kept = append(result.Kept, KeptTask{rec.Task, why.reason, why.detail, append([]TodoRef{}, done...)})
	}
	slices.SortFunc(result.Removed, func(a, b CleanedTask) int { return cmp.Compare(a.Task, b.Task) })
	slices.SortFunc(result.Kept, func(a, b KeptTask) int { return cmp.Compare(a.Task, b.Task) })
	return result, nil
}

// cleaner is one run of Cleanup. It asks a remote each thing once.
type cleaner struct {
	*Repo

	req         CleanupRequest
	fetched     map[git.RemoteBranch]string
	unreachable map[string]error
	gone        map[string]bool // by task id
}

// clean removes one task. If it stays the error is a *keep, and done is the todos that were finished even so.
func (c *cleaner) clean(ctx context.Context, rec *record) (cleaned CleanedTask, done []TodoRef, err error) {
	step(ctx, "looking at %s", rec.Task)
	var state DeliveryState
	if lease, _ := c.leaseState(rec); rec.Status == Delivered && rec.Delivery != nil && lease != LeaseIsHeld {
		if state, err = c.deliveryState(ctx, rec); err != nil {
			return cleaned, nil, err
		}
	}
	v, err := c.judge(ctx, rec, state)
	if err != nil && state != DeliveryMerged || c.req.DryRun {
		return c.describe(rec, v), nil, err
	}

	// All that was seen without the lease, and may have changed since.
	var kept error
	err = c.leased(ctx, rec.Task, store.Claim{Action: "cleanup"}, func(ctx context.Context, entry *LogEntry) error {
		fresh, err := c.reread(rec)
		if err != nil {
			return err
		} else if state != "" && !sameDelivery(fresh, rec) {
			kept = &keep{KeptOpen, "it has just been delivered again"}
			return nil
		}
		if v, err = c.judge(ctx, fresh, state); err == nil {
			cleaned, err = c.remove(ctx, fresh, v, entry)
		}
		var why *keep
		if !errors.As(err, &why) {
			return err
		}
		kept, entry.Detail = why, "kept: "+why.detail
		if state != DeliveryMerged {
			return nil
		}
		if done = c.heldRefs(fresh.Task); why.reason == KeptRecent { // it stays delivered, for a later cleanup
			c.letGoOfTodos(ctx, fresh.Task, true)
			return nil
		}
		return c.outliveDelivery(ctx, fresh)
	})
	if err == nil && state == DeliveryMerged {
		c.followRemote(ctx, rec.Base)
	}
	return cleaned, done, cmp.Or(err, kept)
}

func (c *cleaner) describe(rec *record, v verdict) CleanedTask {
	cleaned := CleanedTask{
		Task: rec.Task, Reason: v.reason, Detail: v.detail, Branch: rec.Branch, BranchKept: !rec.ownsBranch(), Worktree: rec.Worktree,
		Restacked: []Restacked{}, DoneTodos: []TodoRef{}, OpenTodos: []TodoRef{},
	}
	if v.finishesTodos {
		cleaned.DoneTodos = c.heldRefs(rec.Task)
	} else {
		cleaned.OpenTodos = c.heldRefs(rec.Task)
	}
	return cleaned
}

func (c *cleaner) remove(ctx context.Context, rec *record, v verdict, entry *LogEntry) (CleanedTask, error) {
	cleaned := c.describe(rec, v)
	if gone, err := c.resumeRemoval(ctx, rec); gone != nil || err != nil {
		return cleaned, err
	}
	if v.mergedAs != "" && !v.finishesTodos {
		c.letGoOfTodos(ctx, rec.Task, false)
	}
	done, err := c.retireIdle(ctx, rec, v.head, v.mergedAs)
	if err == nil {
		cleaned.Restacked = done.restacked
		entry.Base, entry.Commit, entry.Landed, entry.Detail = rec.Base, cmp.Or(v.mergedAs, v.head), v.finishesTodos, v.detail
	}
	return cleaned, err
}

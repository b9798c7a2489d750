package arbor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// RestoreRequest asks for a removed task back.
type RestoreRequest struct {
	Task string // a name, for its latest removal, or name@stamp from Restorable
	As   string // another name to bring it back under
}

// Restored is a task that is back.
type Restored struct {
	Added

	Outcome Outcome `json:"outcome"` // how it had been removed
	Saved   Saved   `json:"saved"`
}

// Remains is a removed task that Restore can bring back.
type Remains struct {
	Name    string    `json:"name"` // name@stamp
	Task    string    `json:"task"`
	At      time.Time `json:"at"`
	Age     string    `json:"age"`
	Outcome Outcome   `json:"outcome"`
	Saved   Saved     `json:"saved"`
}

// Restorable lists what Restore can bring back, oldest first.
func (r *Repo) Restorable(context.Context) ([]Remains, error) {
	remains := []Remains{}
	for _, stone := range r.ledger() {
		if r.engrave(stone) == nil && stone.Outcome != "" {
			remains = append(remains, Remains{
				Name: stone.name(), Task: stone.Task, At: stone.At, Age: Age(stone.At), Outcome: stone.Outcome, Saved: stone.saved(),
			})
		}
	}
	return remains, nil
}

// Restore brings a removed task back with its commits, files and plan.
func (r *Repo) Restore(ctx context.Context, req RestoreRequest) (Restored, error) {
	var restored Restored
	was, stamp, _ := strings.Cut(req.Task, "@")
	name := cmp.Or(req.As, was)
	if err := cmp.Or(checkName(was), checkName(name)); err != nil {
		return restored, err
	}
	err := r.leased(ctx, name, store.Claim{Action: "restore"}, func(ctx context.Context, entry *LogEntry) error {
		rec := r.newRecord(name, r.trunk)
		unfinished, err := r.vacate(ctx, rec)
		if err != nil {
			return err
		}
		if unfinished != nil && strings.HasPrefix(unfinished.Restoring, was+"@") && r.needsNoRemains(unfinished) {
			return cmp.Or(r.setUp(ctx, unfinished), error(taken(unfinished)))
		}
		var stone *tombstone
		// Once the record names the tombstone, trimming leaves that alone.
		if err := r.locked(ctx, removedLock, func(ctx context.Context) error {
			if stone, err = r.remains(was, stamp); err != nil {
				return err
			} else if unfinished == nil {
				return r.revive(ctx, rec, stone)
			} else if rec = unfinished; rec.Restoring != stone.name() {
				return taken(rec)
			}
			return nil
		}); err != nil {
			return err
		}
		entry.Base, entry.Commit = rec.Base, stone.Tip
		restored = Restored{Added: rec.added(stone.Tip), Outcome: stone.Outcome, Saved: stone.saved()}
		err = r.setUp(ctx, rec)
		restored.Todos = r.heldRefs(name)
		return err
	})
	if refusedAs(err, Exists) && r.lastRemoval(was) != nil {
		err = AsRefusal(err).Next("git arbor restore " + req.Task + " --as <new-name>")
	}
	return restored, err
}

// remains finds the tombstone to restore from.
func (r *Repo) remains(task, stamp string) (*tombstone, error) {
	for _, stone := range slices.Backward(r.ledger()) {
		if stone.Task != task || stamp != "" && stone.Stamp != stamp {
			continue
		}
		if err := r.engrave(stone); err != nil {
			return nil, err
		} else if stone.Outcome == "" {
			return nil, Refuse(NotFound, "%s was removed by arbor, which saved nothing of it", task)
		}
		return stone, nil
	}
	return nil, Refuse(NotFound, "nothing is saved of a task %s: the last %d removals are kept (removedCapacity)", task, r.config.RemovedCapacity).
		Next("git arbor restore")
}

// revive saves the record of a task that is coming back. It is the same task,
// with the same budget, unless it comes back beside itself or after landing.
func (r *Repo) revive(ctx context.Context, rec *record, stone *tombstone) error {
	old := stone.Record
	rec.Restoring, rec.Base, rec.Parent, rec.BaseLost = stone.name(), old.Base, old.Parent, old.BaseLost
	rec.Starts, rec.Conflicted, rec.Brought = old.Starts, old.Conflicted, old.Brought
	if err := r.returnToBranch(ctx, rec, stone); err != nil {
		return err
	}
	if stone.Outcome == Discarded {
		rec.Todos = todoIDs(stone.Todos)
	}
	if stone.Outcome == Landed {
		rec.Starts = []string{stone.Tip}
	} else if rec.Task == old.Task && stone.Outcome == Discarded {
		rec.ID, rec.CreatedAt, rec.Flight = old.ID, old.CreatedAt, old.Flight
		rec.Status, rec.MergeAttempts, rec.Escalations = old.Status, old.MergeAttempts, old.Escalations
	} else {
		rec.builtOn(old.foreign()...)
	}
	if rec.Branch == old.Branch {
		rec.Delivery, rec.Pushed = old.Delivery, old.Pushed
	} else if rec.Status == Delivered {
		rec.Status = Working
	}
	r.followParent(ctx, rec)
	if err := r.withBranch(ctx, rec, func(context.Context) error { return r.save(rec) }); err != nil || stone.Outcome != Discarded {
		return err
	}
	return r.inheritReview(ctx, &old, rec)
}

// followParent moves a returning child as it would have moved had it been there when its parent went.
func (r *Repo) followParent(ctx context.Context, rec *record) {
	stones := r.ledger()
	for range stones {
		if parent := r.owner(rec.Base); rec.Parent == "" || parent != nil && parent.ID == rec.Parent {
			return
		}
		i := slices.IndexFunc(stones, func(s *tombstone) bool { return r.engrave(s) == nil && s.Record.ID == rec.Parent })
		if i < 0 {
			return // merge will ask for its base
		} else if stones[i].leavesWorkOnBranch() {
			rec.Parent = ""
			return
		}
		warn(ctx, "its parent %s %s, so %s now lands on %s", stones[i].Task, stones[i].fate(), rec.Task, stones[i].Record.Base)
		rec.Base, rec.Parent = stones[i].Record.Base, stones[i].Record.Parent
	}
}

// restoringFrom reads the tombstone that a record names.
func (r *Repo) restoringFrom(rec *record) (*tombstone, error) {
	task, stamp, _ := strings.Cut(rec.Restoring, "@")
	return r.remains(task, stamp)
}

// startingPoint is where a new task's branch starts.
func (r *Repo) startingPoint(ctx context.Context, rec *record) (string, error) {
	if rec.Restoring == "" {
		return cmp.Or(rec.Brought, cmp.Or(rec.Starts...)), nil
	}
	stone, err := r.restoringFrom(rec)
	if err != nil {
		return "", err
	} else if r.git.HasCommit(ctx, stone.Tip) {
		return stone.Tip, nil
	}
	return r.baseTip(ctx, rec.Base) // it landed, and the base has since dropped it
}

// needsNoRemains reports whether a record names no tombstone, or one that dropRemains has dropped.
func (r *Repo) needsNoRemains(rec *record) bool {
	if rec.Restoring == "" {
		return true
	}
	_, err := r.restoringFrom(rec)
	return refusedAs(err, NotFound)
}

// refill puts what was saved into a fresh worktree.
func (r *Repo) refill(ctx context.Context, rec *record, tree *git.Tree) error {
	stone, err := r.restoringFrom(rec)
	if err != nil {
		return err
	}
	elsewhere := stone.Head != "" && stone.Head != stone.Tip
	switch {
	case elsewhere && stone.Operation != "":
		// Its commits stay reachable from this worktree's reflog.
		warn(ctx, "%s was removed halfway through a %s, at %s; its branch is back as it was before that, with the edited files on top",
			rec.Task, stone.Operation, git.Short(stone.Head))
		err = cmp.Or(tree.Detach(ctx, stone.Head), tree.Attach(ctx, rec.Branch))
	case elsewhere:
		warn(ctx, "%s was not on its branch, so it is back detached at %s", rec.Task, git.Short(stone.Head))
		err = cmp.Or(tree.Detach(ctx, stone.Head), tree.LoadTree(ctx, cmp.Or(stone.Index, stone.Head)))
	case stone.Index != "":
		err = tree.LoadTree(ctx, stone.Index)
	}
	if err != nil {
		return err
	}
	if err := leaseIntact(ctx, rec.Task); err != nil {
		return err
	}
	for _, path := range stone.Deleted {
		if isPlainlyIn(tree.Path, path) {
			if err := os.RemoveAll(filepath.Join(tree.Path, path)); err != nil {
				return err
			}
		}
	}
	if !exists(r.savedFiles(stone)) {
		return nil
	} else if err := copyTree(r.savedFiles(stone), tree.Path); err != nil {
		return err
	}
	return reviveSubmodules(ctx, stone, tree)
}

// dropRemains makes a refilled worktree the only copy, so nothing after it may abandon that.
func (r *Repo) dropRemains(ctx context.Context, rec *record) {
	if rec.Restoring == "" {
		return
	}
	stone, err := r.restoringFrom(rec)
	if refusedAs(err, NotFound) { // an earlier run dropped it
		return
	} else if err == nil {
		err = r.erase(ctx, stone)
	}
	if err != nil {
		warn(ctx, "could not drop the tombstone of %s: %v", rec.Task, err)
	}
}

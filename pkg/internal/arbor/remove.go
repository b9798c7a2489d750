package arbor

import (
	"context"
	"errors"

	"git-arbor/pkg/internal/store"
)

// RemoveRequest asks to discard a task.
type RemoveRequest struct {
	Task      string // "" is this task
	Force     bool   // even from under a command that holds its lease
	OnlyClean bool   // refuse a worktree with uncommitted or unpushed work, rather than save it

	id string // if set, a later task with the name is not the one meant
}

// Removal is a task that was discarded.
type Removal struct {
	Task       string      `json:"task"`
	Status     Status      `json:"status"`
	Branch     string      `json:"branch"`
	BranchKept bool        `json:"branchKept"` // git-arbor did not name it
	Worktree   string      `json:"worktree"`
	MainTree   string      `json:"mainTree"`
	Saved      Saved       `json:"saved"`
	Restacked  []Restacked `json:"restacked"`
	// OpenTodos are those that it held, which are open again.
	OpenTodos []TodoRef `json:"openTodos"`
}

// Remove discards a task, after saving whatever only it holds for Restore.
func (r *Repo) Remove(ctx context.Context, req RemoveRequest) (Removal, error) {
	var removal Removal
	name, err := r.taskName(req.Task)
	if err != nil {
		return removal, err
	}
	err = r.leased(ctx, name, store.Claim{Action: "remove", Force: req.Force}, func(ctx context.Context, entry *LogEntry) error {
		rec, _, err := r.readOrRebuild(ctx, name)
		if stone := r.lastRemoval(name); refusedAs(err, NotFound) && stone != nil {
			return Refuse(AlreadyRemoved, "%s is already gone: it %s", name, stone.fate()).With("outcome", stone.Outcome)
		} else if err != nil {
			return err
		} else if req.id != "" && req.id != rec.ID {
			return Refuse(NotFound, "%s was removed in the meantime", name)
		}
		if req.OnlyClean {
			if err := r.refuseUnclean(ctx, rec); err != nil {
				return err
			}
		}
		done := retirement{restacked: []Restacked{}}
		if done.stone, err = r.resumeRemoval(ctx, rec); err == nil && done.stone == nil {
			done, err = r.discard(ctx, rec)
		}
		if err != nil {
			return err
		}
		entry.Base, entry.Commit = rec.Base, done.stone.Tip
		removal = Removal{
			Task: name, Status: Removed, Branch: rec.Branch, BranchKept: !rec.ownsBranch(), Worktree: rec.Worktree, MainTree: r.git.Main,
			Saved: done.stone.saved(), Restacked: done.restacked, OpenTodos: []TodoRef{},
		}
		if done.stone.Outcome != Landed {
			removal.OpenTodos = append(removal.OpenTodos, done.stone.Todos...)
		}
		return nil
	})
	return removal, err
}

func (r *Repo) refuseUnclean(ctx context.Context, rec *record) error {
	tree, status, err := r.lastLook(ctx, rec)
	if err != nil {
		return err
	} else if why := unclean(rec, tree, status); why != nil {
		return Refuse(Dirty, "%s is not clean: %s", rec.Task, why.detail).With("paths", append([]string{}, unsaved(status)...)).
			Say("Nothing was removed. Removing it by force first saves that work for git arbor restore.")
	}
	unpushed, err := r.git.Unpushed(ctx, status.Branch)
	if unpushed > 0 {
		return Refuse(Dirty, "%s is not clean: %s is %s ahead of its upstream", rec.Task, status.Branch, Count(unpushed, "commit")).
			With("paths", []string{}).With("unpushed", unpushed).Say("Nothing was removed. Removing it by force loses no commit.")
	}
	return err
}

// discard retires a task, as landed if a merge that died had got that far.
func (r *Repo) discard(ctx context.Context, rec *record) (retirement, error) {
	if landed, err := r.hasLanded(ctx, rec); err != nil {
		return retirement{}, err
	} else if landed {
		if done, err := r.retire(ctx, rec, rec.Flight.Candidate); !errors.Is(err, errNewWork) {
			return done, err
		}
	}
	if tree, err := r.git.Tree(rec.Worktree); err == nil && r.mayHoldOthersWork(ctx, rec) {
		if err := r.recoverFlight(ctx, driven{record: rec, tree: tree}); err != nil {
			warn(ctx, "could not put %s back: %v", rec.Branch, err)
		}
	}
	return r.retire(ctx, rec, "")
}

package arbor

import (
	"context"
	"errors"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// MergeRequest asks to land a task.
type MergeRequest struct {
	Task    string         // "" is this task
	Timeout *time.Duration // for the wait behind others; nil is none
}

// Merged is work that is on its base.
type Merged struct {
	Task      string      `json:"task"`
	Base      string      `json:"base"`
	Commit    string      `json:"commit"`
	From      string      `json:"from"`    // what it was put on
	Commits   int         `json:"commits"` // 0 if there was nothing to land
	Emptied   []string    `json:"emptied"` // subjects of commits whose changes the base already had
	Remote    *string     `json:"remote"`  // where it was pushed
	Worktree  string      `json:"worktree"`
	MainTree  string      `json:"mainTree"`
	Removed   bool        `json:"removed"` // the worktree and the task are gone
	Kept      *string     `json:"kept"`    // why a merge could not remove them
	Saved     Saved       `json:"saved"`   // files that appeared meanwhile, kept for restore
	Restacked []Restacked `json:"restacked"`

	Recommendation
}

// Merge lands a task on its base: rebase, gate, fast-forward. Then it removes
// the task, and runs postMerge.
func (r *Repo) Merge(outer context.Context, req MergeRequest) (Merged, error) {
	var merged Merged
	name, err := r.taskName(req.Task)
	if err != nil {
		return merged, err
	} else if req.Timeout != nil && *req.Timeout < 0 {
		return merged, Refuse(Usage, "the timeout cannot be negative")
	}
	err = r.leased(outer, name, store.Claim{Action: "merge"}, func(ctx context.Context, entry *LogEntry) error {
		rec, err := r.task(name)
		if err != nil {
			return err
		}
		entry.Base = rec.Base
		if merged, err = r.landAndRetire(ctx, rec, entry, req.Timeout); err != nil {
			return err
		}
		releaseLease(outer, ctx, name)
		merged.Recommendation = r.recommend(outer, name, merged.Base, merged.DoneTodos)
		return r.afterLanding(outer, merged, entry)
	})
	return merged, err
}

func (r *Repo) landAndRetire(ctx context.Context, rec *record, entry *LogEntry, timeout *time.Duration) (Merged, error) {
	if gone, err := r.resumeRemoval(ctx, rec); err != nil {
		return Merged{}, err
	} else if gone != nil && gone.Outcome == Landed && rec.Flight != nil {
		commits, _ := r.git.Walk(ctx, []string{gone.Tip}, []string{rec.Flight.Onto})
		merged := r.merged(rec, rec.Flight.Onto, replayed{candidate: gone.Tip, commits: len(commits), emptied: []string{}})
		merged.Removed, merged.Saved, merged.DoneTodos = true, gone.saved(), gone.Todos
		return merged, nil
	} else if gone != nil {
		return Merged{}, r.noSuchTask(rec.Task)
	}
	task, err := r.resume(ctx, rec)
	if err != nil {
		return Merged{}, err
	}
	task.entry = entry
	l := r.newLanding(task, "git arbor merge "+rec.Task, timeout)
	if err := l.land(ctx); err != nil {
		return Merged{}, err
	}

	// It has landed. Nothing from here on may say otherwise.
	ctx = context.WithoutCancel(ctx)
	defer l.leave(ctx)
	merged := r.merged(rec, l.onto, l.built)
	r.followRemote(ctx, rec.Base)
	done, err := r.retire(ctx, rec, merged.Commit)
	if err != nil {
		merged.Kept = new(firstLine(err.Error()))
		if errors.Is(err, errNewWork) {
			_ = r.settle(ctx, rec) // else the next command does
		} else {
			merged.DoneTodos = r.heldRefs(rec.Task)
			r.letGoOfTodos(ctx, rec.Task, true)
		}
		return merged, nil
	}
	merged.Removed, merged.Saved, merged.Restacked = true, done.stone.saved(), done.restacked
	merged.DoneTodos = done.stone.Todos
	return merged, nil
}

func (r *Repo) merged(rec *record, onto string, built replayed) Merged {
	merged := Merged{
		Task: rec.Task, Base: rec.Base, Commit: built.candidate, From: onto, Commits: built.commits, Emptied: built.emptied,
		Worktree: rec.Worktree, MainTree: r.git.Main, Saved: (&tombstone{}).saved(), Restacked: []Restacked{}, Recommendation: noRecommendation(),
	}
	if r.isRemote(rec.Base) {
		merged.Remote = &r.config.Remote
	}
	return merged
}

// afterLanding notes a landing for the log, and runs postMerge, one run at a time.
func (r *Repo) afterLanding(ctx context.Context, merged Merged, entry *LogEntry) error {
	entry.Landed, entry.Base, entry.From, entry.Commit = true, merged.Base, merged.From, merged.Commit
	if len(r.config.PostMerge) == 0 {
		return nil
	}
	err := r.locked(ctx, "postMerge", func(ctx context.Context) error {
		failure, err := r.runHook(ctx, hook{
			name: "postMerge", commands: r.config.PostMerge, dir: r.git.Main, output: r.outputFile(merged.Task, "postMerge"),
			env: []string{"ARBOR_TASK=" + merged.Task, "ARBOR_TRUNK=" + r.trunk},
		})
		if failure != nil {
			return failure.refusal(HookFailed, "postMerge failed")
		}
		return err
	})
	if err == nil {
		return nil
	}
	refusal := AsRefusal(err)
	if refusal.Reason != Interrupted {
		refusal.Reason = HookFailed
	}
	return refusal.With("landed", true).With("commit", merged.Commit).With("base", merged.Base).
		Say("%s has landed on %s (%s), and nothing was rolled back. Run the hook by hand in %s.",
			merged.Task, merged.Base, git.Short(merged.Commit), r.git.Main)
}

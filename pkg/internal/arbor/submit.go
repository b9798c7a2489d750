package arbor

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// A guest is a worktree that is no task's. While it has a submission to
// recover or continue it has a record in guestsDir, under a name that no task can have.
const (
	guestsDir   = "submits"
	guestPrefix = "worktree:"
)

func (rec *record) isGuest() bool { return strings.HasPrefix(rec.Task, guestPrefix) }

func guestName(gitDir string) string { return guestPrefix + filepath.Base(gitDir) }

func guestFile(name string) string { return filepath.Join(guestsDir, name+".json") }

// SubmitRequest asks to land the current worktree.
type SubmitRequest struct {
	Onto    string // "" is trunk, or in a task's worktree its base
	Timeout *time.Duration
}

// Submit lands the current worktree, whoever made it, and leaves it and its branch in place.
func (r *Repo) Submit(ctx context.Context, req SubmitRequest) (Merged, error) {
	again := "git arbor submit"
	if req.Onto != "" {
		again += " --onto " + req.Onto
	}
	if req.Timeout != nil && *req.Timeout < 0 {
		return Merged{}, Refuse(Usage, "the timeout cannot be negative")
	}
	return r.submit(ctx, strings.TrimPrefix(req.Onto, git.BranchRef("")), func(ctx context.Context, task driven) (*landing, error) {
		l := r.newLanding(task, again, req.Timeout)
		return l, l.land(ctx)
	})
}

func (r *Repo) submit(outer context.Context, onto string, land func(context.Context, driven) (*landing, error)) (Merged, error) {
	var merged Merged
	tree, err := r.git.Tree(r.git.Here)
	if err != nil || r.git.Here == "" {
		return merged, Refuse(Usage, "%s is not in a worktree, so there is nothing to submit", r.dir)
	}
	name := r.ThisTask()
	if name == "" || !exists(r.store.Path(recordFile(name))) {
		name = guestName(tree.GitDir)
	}
	err = r.leased(outer, name, store.Claim{Action: "submit"}, func(ctx context.Context, entry *LogEntry) error {
		task, err := r.submitter(ctx, name, tree, onto)
		if err != nil {
			return err
		}
		task.entry, entry.Base = entry, task.Base
		l, err := land(ctx, task)
		ctx = context.WithoutCancel(ctx)
		if err != nil {
			if task.isGuest() && task.Flight == nil && task.Pass == nil && len(task.Starts)+len(task.Conflicted) == 0 {
				_ = r.forget(ctx, task.record) // it holds nothing
			}
			return err
		}
		l.leave(ctx)
		merged = r.merged(task.record, l.onto, l.built)
		r.followRemote(ctx, task.Base)
		if task.isGuest() {
			err = r.forget(ctx, task.record)
		} else {
			worked := merged.Commits+len(merged.Emptied) > 0
			if worked { // else nothing has been done about its todos
				merged.DoneTodos = r.heldRefs(name)
				r.letGoOfTodos(ctx, name, true)
			}
			err = r.amend(ctx, task.record, func(rec *record) {
				rec.Starts, rec.Flight, rec.Pass, rec.Conflicted, rec.MergeAttempts = []string{merged.Commit}, nil, nil, nil, 0
				if worked { // its pull request must not finish the todos that it takes next
					rec.forgetDelivery()
				}
			})
		}
		if err != nil {
			warn(ctx, "could not note the landing: %v", err)
		}
		releaseLease(outer, ctx, name)
		if len(merged.DoneTodos) > 0 {
			merged.Recommendation = r.recommend(outer, name, merged.Base, merged.DoneTodos)
		}
		return r.afterLanding(outer, merged, entry)
	})
	return merged, err
}

// submitter gives the record that a worktree lands under.
func (r *Repo) submitter(ctx context.Context, name string, tree *git.Tree, onto string) (driven, error) {
	if !strings.HasPrefix(name, guestPrefix) {
		rec, err := r.task(name)
		if err != nil {
			return driven{}, err
		} else if onto != "" && onto != rec.Base {
			return driven{}, Refuse(Usage, "this is the task %s, which lands on %s", name, rec.Base).
				Next("git arbor sync " + name + " --base " + onto)
		}
		return r.resume(ctx, rec)
	}

	base := cmp.Or(onto, r.trunk)
	branch, err := r.git.BranchOf(ctx, git.Worktree{Path: tree.Path, GitDir: tree.GitDir})
	if err != nil {
		return driven{}, err
	} else if branch == base || branch == r.trunk {
		return driven{}, mustNotRewrite(branch)
	} else if tree.HeadCommit(ctx) == "" {
		return driven{}, Refuse(Usage, "%s has no commit yet, so there is nothing to submit", branch)
	}
	if !r.isRemote(base) {
		if _, err := r.baseTip(ctx, base); err != nil {
			return driven{}, err
		}
	}
	rec := &record{file: guestFile(name)}
	if r.store.Read(rec.file, rec) != nil || rec.Worktree != tree.Path || rec.Branch != branch {
		rec = &record{Task: name, Branch: branch, Worktree: tree.Path, Status: Working, CreatedAt: now(), ID: rand.Text(), file: rec.file}
	}
	task := driven{record: rec, tree: tree}
	if rec.Base != "" && rec.Base != base {
		if err := r.recoverFlight(ctx, task); err != nil {
			return driven{}, err
		}
	}
	if rec.Base, rec.Parent = base, ""; r.owner(base) != nil {
		rec.Parent = r.owner(base).ID
	}
	return task, r.save(rec)
}

func mustNotRewrite(branch string) *Refusal {
	return Refuse(Usage, "this worktree is on %s, which a submission must not rewrite", branch).
		Say("Nothing was changed. Submit from a branch of its own, or from a detached HEAD.")
}

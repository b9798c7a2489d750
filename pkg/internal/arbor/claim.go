package arbor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// Claimed is what an agent needs to pick a task up.
type Claimed struct {
	Task
	Feedback

	Uncommitted  []string `json:"uncommitted"`
	Conflicts    []string `json:"conflicts"`
	Rebuilt      bool     `json:"rebuilt"`      // its record was missing or unreadable
	WasEscalated *string  `json:"wasEscalated"` // the reason, if claiming ended an escalation
}

// Claim takes a task up, to resume it. Its merge budget stays as it was.
func (r *Repo) Claim(ctx context.Context, name string) (Claimed, error) {
	var claimed Claimed
	name, err := r.taskName(name)
	if err != nil {
		return claimed, err
	}
	var task driven
	err = r.leased(ctx, name, store.Claim{Action: "claim"}, func(ctx context.Context, _ *LogEntry) error {
		rec, rebuilt, err := r.readOrRebuild(ctx, name)
		if err != nil {
			return err
		}
		if task, err = r.resume(ctx, rec); err != nil {
			return err
		}
		if err := r.recoverFlight(ctx, task); err != nil {
			return err
		}
		status, err := task.tree.Status(ctx)
		if err != nil {
			return err
		}
		claimed = Claimed{Uncommitted: status.Uncommitted(), Conflicts: append([]string{}, status.Unmerged...), Rebuilt: rebuilt}
		if escalation := rec.lastEscalation(); escalation != nil {
			claimed.WasEscalated = &escalation.Reason
		}
		return r.amend(ctx, rec, func(rec *record) { rec.Status = Working })
	})
	if err == nil {
		claimed.Task, err = r.describeOne(ctx, task.record)
		claimed.Feedback = r.feedback(ctx, claimed.Task)
	}
	return claimed, err
}

// readOrRebuild reads a task's record, or makes one again for a worktree that
// has none or an unreadable one. The caller holds the lease.
func (r *Repo) readOrRebuild(ctx context.Context, name string) (rec *record, rebuilt bool, err error) {
	rec, unreadable := r.readRecord(name)
	if unreadable == nil {
		return rec, false, nil
	}
	missing := errors.Is(unreadable, fs.ErrNotExist)
	if rec = r.recordFromCopy(name); rec == nil {
		if rec, err = r.recordFromBranch(ctx, name, missing); err != nil {
			return nil, false, err
		}
	}
	if !missing {
		kept := r.store.Path(rec.file + ".unreadable-" + newStamp())
		if err := linkOrCopy(r.store.Path(rec.file), kept); err != nil {
			return nil, false, err
		}
		warn(ctx, "the unreadable record is kept as %s", kept)
	}
	if rec.BaseLost {
		warn(ctx, "rebuilt the record of %s, but not its base: name it with git arbor sync %s --base <branch>", name, name)
	} else {
		warn(ctx, "rebuilt the record of %s, which lands on %s", name, rec.Base)
	}
	return rec, true, r.save(rec)
}

// recordFromCopy finds the spare record that a worktree of ours carries.
func (r *Repo) recordFromCopy(name string) *record {
	for _, worktree := range r.git.Worktrees() {
		if rec := r.copyIn(worktree); rec != nil && rec.Task == name {
			return rec
		}
	}
	return nil
}

// followMove corrects a record after git worktree move or repair, or after a
// repository with relative worktrees was moved.
func (r *Repo) followMove(rec *record) {
	if rec.Adding || rec.isGuest() || exists(rec.Worktree) {
		return
	}
	for _, worktree := range r.git.Worktrees() {
		if spare := r.copyIn(worktree); spare != nil && spare.ID == rec.ID {
			rec.Worktree = worktree.Path
		}
	}
}

func (r *Repo) copyIn(worktree git.Worktree) *record {
	rec := &record{}
	data, _ := os.ReadFile(filepath.Join(worktree.GitDir, recordCopy))
	if json.Unmarshal(data, rec) != nil || r.vet(rec, rec.Task) != nil || checkName(rec.Task) != nil {
		return nil
	}
	rec.file, rec.Worktree = recordFile(rec.Task), worktree.Path
	return rec
}

// recordFromBranch has only git to go by. If another branch shares the task's
// unlanded commits, or other tasks could be its parent, the base is not guessed.
func (r *Repo) recordFromBranch(ctx context.Context, name string, mustHaveTree bool) (*record, error) {
	rec := &record{
		Task: name, Branch: branchPrefix + name, Worktree: filepath.Join(r.root, name), Base: r.trunk,
		Status: Working, CreatedAt: now(), ID: rand.Text(), file: recordFile(name),
	}
	worktree, registered := r.git.WorktreeAt(rec.Worktree)
	if registered {
		if branch, err := r.git.BranchOf(ctx, worktree); err != nil {
			return nil, err
		} else if branch != rec.Branch && mustHaveTree {
			return nil, Refuse(NotFound, "there is no task %s: the worktree at %s is not on %s", name, rec.Worktree, rec.Branch).
				Next("git arbor adopt " + rec.Worktree)
		} else if tip, _ := r.git.Tip(ctx, rec.Branch); tip == "" && branch != "" && branch != r.trunk {
			rec.Branch, rec.KeepBranch = branch, true
		}
	} else if mustHaveTree {
		return nil, r.noSuchTask(name)
	}
	branches, err := r.git.Branches(ctx)
	if err != nil || branches[rec.Branch] == "" {
		return rec, err
	}
	reflog, err := r.git.Reflog(ctx, git.BranchRef(rec.Branch))
	if err != nil {
		return nil, err
	}
	if len(reflog) > 0 { // git notes where a branch was created from
		from, _ := strings.CutPrefix(reflog[len(reflog)-1].Why, "branch: Created from ")
		from = strings.TrimPrefix(from, "refs/heads/")
		rec.BaseLost = from != r.trunk && (branches[from] != "" || strings.HasPrefix(from, branchPrefix))
	}
	unlanded, err := r.git.Walk(ctx, []string{branches[rec.Branch]}, []string{branches[r.trunk]})
	if err != nil || len(unlanded) == 0 {
		return rec, err
	}
	sharers, err := r.git.BranchesContaining(ctx, unlanded[len(unlanded)-1].ID)
	rec.BaseLost = rec.BaseLost || slices.ContainsFunc(sharers, func(branch string) bool { return branch != rec.Branch })
	return rec, err
}

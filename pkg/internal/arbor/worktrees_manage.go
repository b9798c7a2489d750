package arbor

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
)

// CreateWorktreeRequest asks for a task in terms of branches.
type CreateWorktreeRequest struct {
	Branch string `json:"branch,omitempty"` // it must exist, or with a base must not; "" is one of git-arbor's own
	Base   string `json:"base,omitempty"`
	Task   string `json:"task,omitempty"` // "" is a name made from the branch, or else from the base
}

// CreateWorktree is Add for a caller that wants a new worktree: it reuses no task.
func (r *Repo) CreateWorktree(ctx context.Context, req CreateWorktreeRequest) (Worktree, error) {
	add := AddRequest{Task: strings.TrimSpace(req.Task), Base: strings.TrimSpace(req.Base), Branch: strings.TrimSpace(req.Branch), Expect: NewBranch}
	switch {
	case add.Task+add.Base+add.Branch == "":
		return Worktree{}, Refuse(Usage, "name a branch to work on, a base to start a new one from, or a task")
	case add.Base == "":
		add.Expect = ExistingBranch
	case add.Task+add.Branch == "":
		add.Task = withSuffix(nameAfter(strings.TrimPrefix(add.Base, git.BranchRef(""))), strings.ToLower(rand.Text()[:6]))
	}
	added, err := r.Add(ctx, add)
	if err != nil {
		return Worktree{}, err
	}
	rec, err := r.task(added.Task)
	if err != nil {
		return Worktree{}, err
	}
	tasks, err := r.describe(ctx, rec)
	if err != nil {
		return Worktree{}, err
	}
	row := r.managedRow(tasks[0])
	r.lookInto(ctx, &row, false)
	return row, nil
}

// RemoveWorktree is Remove by a row's id, or a task's name. Unless force is set the
// worktree must be clean. It takes nobody's lease. If there is no such worktree, removal is nil.
func (r *Repo) RemoveWorktree(ctx context.Context, id string, force bool) (*Removal, error) {
	if strings.HasPrefix(id, guestPrefix) {
		for _, worktree := range r.git.Worktrees() {
			if guestName(worktree.GitDir) == id {
				return nil, Refuse(Exists, "git-arbor did not make %s, so it does not remove it", worktree.Path).
					With("worktree", worktree.Path).With("managed", false).Next("git worktree remove " + worktree.Path)
			}
		}
	}
	records, unreadable, err := r.records()
	if err != nil {
		return nil, err
	}
	request := RemoveRequest{Task: id, OnlyClean: !force}
	if i := slices.IndexFunc(records, func(rec *record) bool { return rec.ID == id || rec.Task == id }); i >= 0 {
		request.Task, request.id = records[i].Task, records[i].ID
	} else if unreadable[id] == nil {
		return nil, nil
	}
	removal, err := r.Remove(ctx, request)
	if refusedAs(err, NotFound) || refusedAs(err, AlreadyRemoved) {
		return nil, nil
	}
	return &removal, err
}

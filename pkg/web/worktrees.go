package web

import (
	"context"
	"net/http"

	"git-arbor/pkg/internal/arbor"
)

type (
	branchListing struct {
		arbor.BranchListing

		GitRepo bool `json:"git_repo"` // for Mewbo's clients; dev serves nothing else
	}
	worktreeListing struct {
		Size bool `json:"size,omitempty"`
	}
	worktreeDeletion struct {
		ID    string `json:"id"`
		Force bool   `json:"force,omitempty"`
	}
	deletedWorktree struct {
		Status  string         `json:"status"` // deleted or already_absent
		Removal *arbor.Removal `json:"removal,omitempty"`
	}
)

func init() {
	route("GET /api/branches", "List the local branches, and those that cannot back a new worktree",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) (branchListing, error) {
			listing, err := repo.Branches(ctx)
			return branchListing{listing, true}, err
		})
	route("GET /api/worktrees", "List the tasks' worktrees and those made by hand, with their use of the disk if size is set",
		func(ctx context.Context, repo *arbor.Repo, in worktreeListing) ([]arbor.Worktree, error) {
			return repo.Worktrees(ctx, arbor.WorktreesRequest{Size: in.Size})
		})
	manageRoute("POST /api/worktrees", "Add a task on a free branch, or with a base on a new one",
		func(ctx context.Context, repo *arbor.Repo, in arbor.CreateWorktreeRequest) (arbor.Worktree, error) {
			return repo.CreateWorktree(ctx, in)
		}).creates()
	manageRoute("DELETE /api/worktrees/{id}", "Remove a task's worktree, which must be clean unless force is set", deleteWorktree)
}

func deleteWorktree(ctx context.Context, repo *arbor.Repo, in worktreeDeletion) (deletedWorktree, error) {
	removal, err := repo.RemoveWorktree(ctx, in.ID, in.Force)
	switch {
	case err != nil && arbor.AsRefusal(err).Reason == arbor.Usage: // no id is wrong, so it is the worktree's state, such as a lock
		return deletedWorktree{}, withStatus{arbor.AsRefusal(err), http.StatusConflict}
	case removal == nil:
		return deletedWorktree{Status: "already_absent"}, err
	}
	return deletedWorktree{"deleted", removal}, err
}

package mcp

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	offer("adopt", changes, "Make a task of a worktree that was made by hand. Landing the task removes that worktree.", adopt)
	offer("submit", changes, "Land the worktree that the server was started in, whoever made it, and leave it and its branch in place.", submit)
	offer("deliver", changes, "Where trunk takes only pull requests: rebase and gate a task, push its branch, and open one.",
		func(ctx context.Context, repo *arbor.Repo, in taskArgument) (arbor.Delivery, error) {
			return repo.Deliver(ctx, arbor.DeliverRequest{Task: in.Task})
		})
	offer("cleanup", destroys, "Remove the tasks that would lose nothing, and say why each other stays. These may be other agents' tasks.", cleanup)
}

func adopt(ctx context.Context, repo *arbor.Repo, in struct {
	Path  string `json:"path,omitempty" jsonschema:"The worktree; by default the one that the server was started in"`
	As    string `json:"as,omitempty" jsonschema:"The task's name; by default made from the directory's"`
	Base  string `json:"base,omitempty" jsonschema:"The branch to land on; trunk by default"`
	Todos []int  `json:"todo,omitempty" jsonschema:"Todos to take up as its goal"`
},
) (arbor.Added, error) {
	return repo.Adopt(ctx, arbor.AdoptRequest{Path: in.Path, As: in.As, Base: in.Base, Todos: in.Todos})
}

func submit(ctx context.Context, repo *arbor.Repo, in struct {
	queueArgument

	Onto string `json:"onto,omitempty" jsonschema:"Land on this branch instead of trunk"`
},
) (arbor.Merged, error) {
	return repo.Submit(ctx, arbor.SubmitRequest{Onto: in.Onto, Timeout: in.limit()})
}

func cleanup(ctx context.Context, repo *arbor.Repo, in struct {
	Tasks         []string `json:"tasks,omitempty" jsonschema:"Only these, however recent"`
	OlderThan     string   `json:"olderThan,omitempty" jsonschema:"Only tasks unused for this long, such as 12h; 7d unless tasks or merged is given"`
	Merged        bool     `json:"merged,omitempty" jsonschema:"Only tasks whose work is on their base, however recent"`
	IncludeClosed bool     `json:"includeClosed,omitempty" jsonschema:"Also tasks whose pull request was closed unmerged"`
	DryRun        bool     `json:"dryRun,omitempty" jsonschema:"Say what would go, and remove nothing"`
},
) (arbor.CleanedUp, error) {
	request := arbor.CleanupRequest{Tasks: in.Tasks, Merged: in.Merged, IncludeClosed: in.IncludeClosed, DryRun: in.DryRun}
	if in.OlderThan != "" {
		age, err := arbor.ParseAge(in.OlderThan)
		if err != nil {
			return arbor.CleanedUp{}, arbor.Refuse(arbor.Usage, "olderThan: %v", err)
		}
		request.OlderThan = &age
	}
	return repo.Cleanup(ctx, request)
}

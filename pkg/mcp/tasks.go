package mcp

import (
	"context"
	"math"
	"time"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	offer("skill", reads, "Read the guide to git-arbor: the workflow, the plan, questions, and what to do on each refusal.", skill)
	offer("add", changes, "Start a task: a branch in a worktree of its own. Work in the worktree that it returns.", add)
	offer("claim", changes, "Resume a task that exists, and learn what state its worktree is in.",
		func(ctx context.Context, repo *arbor.Repo, in taskArgument) (arbor.Claimed, error) {
			return repo.Claim(ctx, in.Task)
		})
	offer("merge", changes, "Land a task's commits: rebase, gate, fast-forward, and remove its worktree. It may wait for its turn and its gate.", merge)
	offer("sync", changes, "Rebase a task onto the tip of its base, without landing it.", syncTask)
	offer("escalate", changes, "Hand a task to a person, leaving its worktree as it is. Write questions under ## Blocked in ARBOR.md first.", escalate)
	offer("remove", destroys, "Discard a task. What only it holds is saved for restore, and its todos are open again.", remove)
	offer("restore", changes, "Bring a removed task back. With no task, list those that can be.", restore)
	offer("list", reads, "List the tasks.", list)
	offer("show", reads, "Read one task in full, with its plan, without taking it over.",
		func(ctx context.Context, repo *arbor.Repo, in taskArgument) (arbor.Shown, error) {
			return repo.Show(ctx, in.Task)
		})
	offer("path", reads, "Give a task's worktree, or the main tree.", path)
	offer("overlap", reads, "Forecast conflicts between tasks, and with their bases, uncommitted and planned work included.", overlap)
	offer("wait", waits, "Wait until a task lands, is removed or is escalated, or its pull request is merged or closed. A merged one finishes the task.", wait)
	offer("queue", reads, "List the merges that are waiting or gating.",
		func(ctx context.Context, repo *arbor.Repo, _ struct{}) ([]arbor.Ticket, error) {
			return repo.Queue(ctx)
		})
	offer("log", reads, "List what was done lately and how it ended, oldest first.", log)
}

type taskArgument struct {
	Task string `json:"task,omitempty" jsonschema:"The task's name. Needed unless the server was started in that task's worktree"`
}

type timeoutArgument struct {
	TimeoutSecs *float64 `json:"timeoutSecs,omitempty" jsonschema:"Give up after this many seconds; 900 by default"`
}

func (a timeoutArgument) timeout() time.Duration {
	if a.TimeoutSecs == nil {
		return 15 * time.Minute
	}
	return seconds(*a.TimeoutSecs)
}

type queueArgument struct {
	TimeoutSecs *float64 `json:"timeoutSecs,omitempty" jsonschema:"Give up after waiting this long behind other tasks; no limit by default"`
}

func (a queueArgument) limit() *time.Duration {
	if a.TimeoutSecs == nil {
		return nil
	}
	return new(seconds(*a.TimeoutSecs))
}

// seconds stops short of overflowing.
func seconds(n float64) time.Duration {
	return time.Duration(min(n, math.MaxInt32) * float64(time.Second))
}

func skill(context.Context, *arbor.Repo, struct{}) (map[string]string, error) {
	return map[string]string{"text": arbor.Skill()}, nil
}

func add(ctx context.Context, repo *arbor.Repo, in struct {
	Task   string `json:"task,omitempty" jsonschema:"Its name: lowercase letters, digits and dashes. With todo or branch it can be left out"`
	Base   string `json:"base,omitempty" jsonschema:"The branch to start from and land on, such as task/other; trunk by default"`
	Branch string `json:"branch,omitempty" jsonschema:"Work on this branch, new or not, instead of task/<task>. A task that has it already is returned, with reused set"`
	Todos  []int  `json:"todo,omitempty" jsonschema:"Todos to take up as its goal"`
},
) (arbor.Added, error) {
	return repo.Add(ctx, arbor.AddRequest{Task: in.Task, Base: in.Base, Branch: in.Branch, Todos: in.Todos})
}

func merge(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument
	queueArgument
},
) (arbor.Merged, error) {
	return repo.Merge(ctx, arbor.MergeRequest{Task: in.Task, Timeout: in.limit()})
}

func syncTask(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument

	Check bool   `json:"check,omitempty" jsonschema:"Run the whole gate afterwards"`
	Base  string `json:"base,omitempty" jsonschema:"Make this branch its base first"`
},
) (arbor.Synced, error) {
	return repo.Sync(ctx, arbor.SyncRequest{Task: in.Task, Check: in.Check, Base: in.Base})
}

func escalate(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument

	Reason string `json:"reason" jsonschema:"What the person should decide or look at"`
	Review bool   `json:"review,omitempty" jsonschema:"Ask for approval to merge, rather than for answers"`
},
) (arbor.Escalation, error) {
	return repo.Escalate(ctx, arbor.EscalateRequest{Task: in.Task, Reason: in.Reason, Review: in.Review})
}

func remove(ctx context.Context, repo *arbor.Repo, in taskArgument) (arbor.Removal, error) {
	return repo.Remove(ctx, arbor.RemoveRequest{Task: in.Task})
}

func restore(ctx context.Context, repo *arbor.Repo, in struct {
	Task string `json:"task,omitempty" jsonschema:"The removed task's name"`
	As   string `json:"as,omitempty" jsonschema:"Another name to bring it back under"`
},
) (any, error) {
	if in.Task == "" && in.As == "" {
		return repo.Restorable(ctx)
	}
	return repo.Restore(ctx, arbor.RestoreRequest{Task: in.Task, As: in.As})
}

func list(ctx context.Context, repo *arbor.Repo, in struct {
	Files bool `json:"files,omitempty" jsonschema:"Add the files that each has changed or plans to"`
	All   bool `json:"all,omitempty" jsonschema:"Add the worktrees that are no task's, and say of each whether it is managed and clean"`
	Size  bool `json:"size,omitempty" jsonschema:"Add each worktree's use of the disk; implies all"`
},
) (any, error) {
	if in.All || in.Size {
		return repo.Worktrees(ctx, arbor.WorktreesRequest{Files: in.Files, Size: in.Size})
	}
	return repo.List(ctx, arbor.ListRequest{Files: in.Files})
}

func path(ctx context.Context, repo *arbor.Repo, in struct {
	Task string `json:"task,omitempty" jsonschema:"The task's name; leave it out for the main tree"`
},
) (map[string]string, error) {
	dir, err := repo.Path(ctx, in.Task)
	return map[string]string{"path": dir}, err
}

func overlap(ctx context.Context, repo *arbor.Repo, in struct {
	Task string `json:"task,omitempty" jsonschema:"Only what concerns this task"`
},
) ([]arbor.Overlap, error) {
	return repo.Overlap(ctx, in.Task)
}

func wait(ctx context.Context, repo *arbor.Repo, in struct {
	timeoutArgument

	Task     string `json:"task" jsonschema:"The task to wait for"`
	Answered bool   `json:"answered,omitempty" jsonschema:"Wait instead for a person's answer, approval or request for changes"`
},
) (any, error) {
	request := arbor.WaitRequest{Task: in.Task, Timeout: in.timeout()}
	if in.Answered {
		return repo.WaitAnswered(ctx, request)
	}
	return repo.Wait(ctx, request)
}

func log(ctx context.Context, repo *arbor.Repo, in struct {
	Count *int `json:"count,omitempty" jsonschema:"How many entries; 20 by default"`
},
) ([]arbor.LogEntry, error) {
	if in.Count == nil {
		in.Count = new(20)
	}
	return repo.Log(ctx, *in.Count)
}

package arbor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/train"
)

// Task is one row of a listing. The counts are of its own commits.
type Task struct {
	Task     string     `json:"task"`
	Status   Status     `json:"status"`
	Lease    LeaseState `json:"lease"`
	Ahead    *int       `json:"ahead"`
	Added    *int       `json:"added"`
	Removed  *int       `json:"removed"`
	Age      string     `json:"age"`
	Worktree *string    `json:"worktree"`

	ID            string     `json:"id"` // tells this task from others that had its name
	Branch        string     `json:"branch"`
	Base          string     `json:"base"`
	Head          *string    `json:"head"`
	CreatedAt     time.Time  `json:"createdAt,omitzero"`
	Rebasing      bool       `json:"rebasing"`
	Operation     *string    `json:"operation"`   // the git command that the worktree is halfway through
	Interrupted   bool       `json:"interrupted"` // a merge or add died; the next command recovers
	MergeAttempts int        `json:"mergeAttempts"`
	AttemptsLeft  int        `json:"attemptsLeft"`
	Escalation    *string    `json:"escalation"`
	Problem       *string    `json:"problem"` // why the status is unknown
	Files         *TaskFiles `json:"files,omitempty"`

	Progress *PlanProgress `json:"progress,omitempty"`

	rec       *record  // nil when it is unreadable
	fork      string   // what its own commits are built on
	committed []string // the paths that they change
}

// TaskFiles is what a task has touched, committed or not, and what its plan says that it will.
type TaskFiles struct {
	Changed []string `json:"changed"`
	Planned []string `json:"planned"`

	dirty bool // some of Changed is not committed
}

// ListRequest asks for the tasks.
type ListRequest struct {
	Files    bool `json:"files,omitempty"`    // this looks into every worktree
	Progress bool `json:"progress,omitempty"` // this reads every plan
}

// List gives every task, in order of name.
func (r *Repo) List(ctx context.Context, req ListRequest) ([]Task, error) {
	records, unreadable, err := r.records()
	if err != nil {
		return nil, err
	}
	tasks, err := r.describe(ctx, records...)
	if err != nil {
		return nil, err
	}
	if req.Files {
		var group errgroup.Group
		group.SetLimit(8)
		for i := range tasks {
			group.Go(func() error { tasks[i].Files = r.filesOf(ctx, tasks[i]); return ctx.Err() })
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
	if req.Progress {
		for i := range tasks {
			source, _ := readPlan(tasks[i].rec)
			tasks[i].Progress = progressOf(source)
		}
	}
	for name, problem := range unreadable {
		tasks = append(tasks, r.unknownTask(name, problem))
	}
	slices.SortFunc(tasks, func(a, b Task) int { return strings.Compare(a.Task, b.Task) })
	return tasks, nil
}

// describe makes the rows for records, with at most three git processes.
func (r *Repo) describe(ctx context.Context, records ...*record) ([]Task, error) {
	tasks := make([]Task, len(records))
	if len(records) == 0 {
		return tasks, nil
	}
	observed := make(chan struct{})
	go func() {
		defer close(observed)
		queue := r.peekQueue()
		for i, rec := range records {
			tasks[i] = r.observe(rec, queue)
		}
	}()
	measures, err := r.measure(ctx, records)
	<-observed
	for i, m := range measures {
		if task := &tasks[i]; m.head != "" {
			task.Head, task.fork, task.committed = &m.head, m.fork, m.Paths
			task.Ahead, task.Added, task.Removed = &m.ahead, &m.Added, &m.Removed
		}
	}
	return tasks, err
}

// observe is the part of a row that needs no git process.
func (r *Repo) observe(rec *record, queue train.Queue) Task {
	lease, holder := r.leaseState(rec)
	task := Task{
		Task: rec.Task, Status: rec.Status, Lease: lease, Age: Age(rec.CreatedAt), Worktree: &rec.Worktree,
		ID: rec.ID, Branch: rec.Branch, Base: rec.Base, CreatedAt: rec.CreatedAt,
		MergeAttempts: rec.MergeAttempts, AttemptsLeft: r.attemptsLeft(rec), rec: rec,
	}
	if escalation := rec.lastEscalation(); escalation != nil {
		task.Escalation = &escalation.Reason
	}
	merging := holder.Action == "merge" || queue.Merging(holder.Token)
	task.Interrupted = lease != LeaseIsHeld && (merging || rec.Adding || rec.Adopting)
	tree, err := r.git.Tree(rec.Worktree)
	switch {
	case lease == LeaseIsHeld && merging:
		task.Status = Merging
	case err == nil:
		operation := tree.Operation()
		task.Operation, task.Rebasing = orNull(operation.Name), operation.Name == "rebase"
	case lease != LeaseIsHeld: // under a lease, its worktree is being made or removed
		task.Status = Treeless
	}
	return task
}

func (r *Repo) attemptsLeft(rec *record) int {
	return max(0, r.config.MergeRetryCount-rec.MergeAttempts)
}

func (r *Repo) unknownTask(name string, problem error) Task {
	task := Task{Task: name, Status: Unknown, Branch: branchPrefix + name, Age: "?", Problem: orNull(problem.Error())}
	task.Lease, _ = r.leaseState(&record{Task: name})
	if tree, err := r.git.Tree(filepath.Join(r.root, name)); err == nil {
		task.Worktree = &tree.Path
	}
	if spare := r.recordFromCopy(name); spare != nil {
		task.Branch, task.Worktree = spare.Branch, &spare.Worktree
	}
	return task
}

// filesOf leaves out what it cannot read: one broken worktree must not hide the others.
func (r *Repo) filesOf(ctx context.Context, task Task) *TaskFiles {
	files := &TaskFiles{Changed: append([]string{}, task.committed...), Planned: []string{}}
	var status git.Status
	if tree, err := r.git.Tree(task.rec.Worktree); err == nil {
		status, _ = tree.Status(ctx)
	}
	files.Changed = append(files.Changed, status.Uncommitted()...)
	files.dirty = len(files.Changed) > len(task.committed)
	slices.Sort(files.Changed)
	files.Changed = slices.Compact(files.Changed)
	source, _ := readPlan(task.rec)
	for _, path := range plan.Parse(source).Files {
		if _, touched := slices.BinarySearch(files.Changed, path); !touched {
			files.Planned = append(files.Planned, path)
		}
	}
	return files
}

func (r *Repo) describeOne(ctx context.Context, rec *record) (Task, error) {
	tasks, err := r.describe(ctx, rec)
	return tasks[0], err
}

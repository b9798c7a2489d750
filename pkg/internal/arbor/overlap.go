package arbor

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"git-arbor/pkg/internal/git"
)

// Overlap is what a task shares with another, or with what its base has gained.
type Overlap struct {
	Task  string `json:"task"`
	Other string `json:"other"`
	// Base is set when Other is the task's base branch, not a task.
	Base      bool     `json:"base"`
	Files     []string `json:"files"`
	Conflicts []string `json:"conflicts"`
}

// contender is a task as the forecast sees it.
type contender struct {
	Task

	baseTip string
	own     footprint
	gained  func() (footprint, error)

	work    string // a commit of all its work, committed or not
	current string // the same, on the tip of its base
}

// Overlap forecasts conflicts: for one task, or for all if name is "". It takes
// no lease and writes nothing to the repository.
func (r *Repo) Overlap(ctx context.Context, name string) ([]Overlap, error) {
	if name != "" {
		if _, err := r.task(name); err != nil {
			return nil, err
		}
	}
	contenders, err := r.contenders(ctx)
	if err != nil {
		return nil, err
	}
	concerned := slices.DeleteFunc(slices.Clone(contenders), func(c *contender) bool { return name != "" && c.Task.Task != name })
	if err := forEachAtOnce(concerned, func(c *contender) error { _, err := c.gained(); return err }); err != nil {
		return nil, err
	}
	var f forecast
	for _, c := range concerned {
		gained, _ := c.gained()
		f.note(Overlap{Task: c.Task.Task, Other: c.Base, Base: true}, c, nil, gained)
		for _, other := range contenders {
			if other.Task.Task > c.Task.Task || name != "" && other != c {
				f.note(Overlap{Task: c.Task.Task, Other: other.Task.Task}, c, other, other.own)
			}
		}
	}
	return f.run(ctx, r.git)
}

func (r *Repo) contenders(ctx context.Context) (contenders []*contender, err error) {
	tasks, err := r.List(ctx, ListRequest{Files: true})
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	branches, err := r.git.Branches(ctx)
	if err != nil {
		return nil, err
	}
	gains := map[git.Span]func() (footprint, error){}
	for _, task := range tasks {
		if task.Head == nil || task.Files == nil {
			continue // its branch or its record is gone
		} else if task.rec.Adding && task.Lease == LeaseIsHeld {
			continue // half a checkout would look like deleted files
		}
		c := &contender{Task: task, baseTip: branches[task.Base], work: *task.Head, own: taskFootprint(task)}
		// In the train a task stands on others' work, which its base has yet to gain.
		if c.baseTip == "" || task.rec.Flight != nil && task.Status == Merging {
			c.baseTip = task.fork
		}
		span := git.Span{From: task.fork, To: c.baseTip}
		if gains[span] == nil {
			gains[span] = sync.OnceValues(func() (footprint, error) { return r.spanFootprint(ctx, span) })
		}
		c.gained, contenders = gains[span], append(contenders, c)
	}
	return contenders, nil
}

func forEachAtOnce[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}

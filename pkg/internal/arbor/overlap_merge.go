package arbor

import (
	"context"
	"maps"
	"slices"

	"git-arbor/pkg/internal/git"
)

// forecast gathers overlaps, and then merges those in which both sides have
// really changed a path, or one has changed a path where the other left no directory.
type forecast struct {
	overlaps []Overlap
	trials   []trial
}

type trial struct {
	overlap     int
	task, other *contender // other is nil for the base
}

func (f *forecast) note(overlap Overlap, task, other *contender, theirs footprint) {
	overlap.Files, overlap.Conflicts = task.own.claimed.shared(theirs.claimed), []string{}
	if task.own.meets(theirs) {
		f.trials = append(f.trials, trial{len(f.overlaps), task, other})
	} else if len(overlap.Files) == 0 {
		return
	}
	f.overlaps = append(f.overlaps, overlap)
}

func (f *forecast) run(ctx context.Context, repo *git.Repo) ([]Overlap, error) {
	if len(f.trials) == 0 {
		return append([]Overlap{}, f.overlaps...), nil
	}
	scratch, err := repo.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if err := f.prepare(ctx, scratch); err != nil {
		return nil, err
	}
	merges := make([]*git.TrialMerge, len(f.trials))
	for i, t := range f.trials {
		switch {
		case t.other == nil:
			merges[i] = &git.TrialMerge{Ours: t.task.baseTip, Theirs: t.task.work}
		case t.task.fork == t.other.fork:
			merges[i] = &git.TrialMerge{Ours: t.task.work, Theirs: t.other.work}
		default:
			merges[i] = &git.TrialMerge{Ours: t.task.current, Theirs: t.other.current}
		}
	}
	if err := scratch.Try(ctx, merges); err != nil {
		return nil, err
	}
	for i, t := range f.trials {
		overlap := &f.overlaps[t.overlap]
		for _, path := range merges[i].Conflicts {
			// Two bases may be at odds with each other, which is neither task's doing.
			if t.other == nil || t.task.baseTip == t.other.baseTip || len(pathSet{path}.shared(overlap.Files)) > 0 {
				overlap.Conflicts = append(overlap.Conflicts, path)
			}
		}
		if len(overlap.Files) == 0 { // they met only in a directory that one has vacated
			overlap.Files = overlap.Conflicts
		}
	}
	return slices.DeleteFunc(f.overlaps, func(overlap Overlap) bool { return len(overlap.Files) == 0 }), nil
}

// prepare makes the commits that the trials merge. Two tasks that started at
// different times are first brought up to date, or the older one's conflict
// with the base would be laid at the newer one's door.
func (f *forecast) prepare(ctx context.Context, scratch *git.Scratch) error {
	needsUpdate := map[*contender]bool{}
	for _, t := range f.trials {
		apart := t.other != nil && t.task.fork != t.other.fork
		needsUpdate[t.task] = needsUpdate[t.task] || apart
		if t.other != nil {
			needsUpdate[t.other] = needsUpdate[t.other] || apart
		}
	}
	return forEachAtOnce(slices.Collect(maps.Keys(needsUpdate)), func(c *contender) error {
		if err := c.includeUncommitted(ctx, scratch); err != nil {
			warn(ctx, "the forecast leaves out the uncommitted work of %s: %v", c.Task.Task, err)
		}
		if c.current = c.work; !needsUpdate[c] || c.fork == c.baseTip {
			return ctx.Err()
		}
		tree, _, err := scratch.MergeTrees(ctx, c.baseTip, c.work)
		if err == nil {
			c.current, err = scratch.Keepsake(ctx, tree, "up to date", c.baseTip, c.work)
		}
		return err
	})
}

// includeUncommitted passes over a worktree that is halfway through a rebase,
// whose files are neither the task's nor the base's.
func (c *contender) includeUncommitted(ctx context.Context, scratch *git.Scratch) error {
	if !c.Files.dirty || c.Operation != nil {
		return nil
	}
	worktree, err := scratch.Tree(c.rec.Worktree)
	if err != nil {
		return err
	}
	tree, err := scratch.TreeOfFiles(ctx, worktree)
	if err != nil {
		return err
	}
	work, err := scratch.Keepsake(ctx, tree, "uncommitted work", c.work)
	if err == nil {
		c.work = work
	}
	return err
}

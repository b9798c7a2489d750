package arbor

import (
	"context"
	"strings"

	"git-arbor/pkg/internal/git"
)

// restackChildren moves the tasks stacked on a departing parent to its base.
// Only their records change, since agents may be at work in their trees: their
// next sync or merge rebases their own commits, and leaves the parent's behind.
func (r *Repo) restackChildren(ctx context.Context, parent *record, stone *tombstone) ([]Restacked, error) {
	restacked := []Restacked{}
	records, _, err := r.records()
	if err != nil {
		return restacked, err
	}
	for _, child := range records {
		if child.Base != parent.Branch || !isChild(child, parent) {
			continue
		}
		if stone.leavesWorkOnBranch() { // so the child's base is still there
			if err := r.amend(ctx, child, func(child *record) { child.Parent = "" }); err != nil && !refusedAs(err, NotFound) {
				return restacked, err
			}
			continue
		}
		borrowed, err := r.borrowedFrom(ctx, child, parent, stone)
		if err != nil {
			return restacked, err
		}
		err = r.amend(ctx, child, func(child *record) {
			child.builtOn(borrowed...)
			child.Base, child.Parent, child.BaseLost = parent.Base, parent.Parent, parent.BaseLost
		})
		if refusedAs(err, NotFound) {
			continue
		} else if err != nil {
			return restacked, err
		}
		restacked = append(restacked, Restacked{Task: child.Task, Base: parent.Base})
	}
	return restacked, nil
}

// isChild tells a task's real parent from a later task with the parent's name.
func isChild(child, parent *record) bool {
	if child.Parent != "" {
		return child.Parent == parent.ID
	}
	return !parent.CreatedAt.After(child.CreatedAt) // arbor noted no more than that
}

// borrowedFrom finds the parent's commits in a child, while the parent's reflog can still tell.
func (r *Repo) borrowedFrom(ctx context.Context, child, parent *record, stone *tombstone) ([]string, error) {
	tips, err := r.git.Reflog(ctx, git.BranchRef(parent.Branch))
	if err != nil {
		return nil, err
	}
	tips = append(tips, git.ReflogEntry{Commit: stone.Tip})
	branches, err := r.git.Branches(ctx)
	if err != nil || branches[child.Branch] == "" {
		return nil, err
	}
	commits, err := r.git.Walk(ctx, []string{branches[child.Branch]}, append([]string{branches[parent.Base]}, child.foreign()...))
	if err != nil {
		return nil, err
	}
	borrowed, err := r.borrowed(ctx, child, commits, tips)
	if len(child.Starts) == 0 { // arbor did not note where it started
		borrowed = append(borrowed, stone.Tip)
	}
	if tree, noTree := r.git.Tree(child.Worktree); noTree == nil {
		for _, tip := range tips {
			if tip.Commit == tree.Operation().Onto {
				borrowed = append(borrowed, tip.Commit)
			}
		}
	}
	return borrowed, err
}

// landingBase gives the tip of a task's base, unless that base would be a guess.
func (r *Repo) landingBase(ctx context.Context, rec *record) (string, error) {
	tip, err := r.tipOf(ctx, rec.Base)
	if err != nil {
		return "", err
	}
	var doubt string
	switch parent := r.owner(rec.Base); {
	case rec.BaseLost:
		doubt = "its record was rebuilt without a base"
	case tip == "":
		doubt = "its base, " + rec.Base + ", is gone"
	case parent != nil && !isChild(rec, parent) && (rec.Parent != "" || strings.HasPrefix(rec.Base, branchPrefix)):
		doubt = rec.Base + " now belongs to a newer task than the one it was stacked on"
	default:
		return tip, nil
	}
	return "", Refuse(Usage, "it is not clear where %s should land: %s", rec.Task, doubt).With("base", rec.Base).
		Say("Nothing was changed. Name its base, and its own commits move there.").
		Next("git arbor sync " + rec.Task + " --base " + r.trunk)
}

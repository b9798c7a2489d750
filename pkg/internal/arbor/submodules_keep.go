package arbor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-arbor/pkg/internal/git"
)

// moduleStoreDir is a repository that holds every submodule commit that landed
// before it was pushed. A task's own clone of a submodule goes with the task.
const moduleStoreDir = "submodules.git"

func (r *Repo) moduleStore() git.Module { return git.ModuleAt(r.store.Path(moduleStoreDir)) }

// unpublished is a submodule commit that no remote is known to have.
type unpublished struct {
	git.Gitlink

	in git.Module
}

// secureSubmodules sees to it that what the task's commits name in submodules
// outlasts its worktree, or refuses if other machines would not find it.
func (l *landing) secureSubmodules(ctx context.Context) error {
	if !mayHaveSubmodules(l.task.tree) && !slices.ContainsFunc(l.changes, func(c git.Change) bool { return c.Submodule }) {
		return nil
	}
	found, err := l.unpublishedCommits(ctx)
	if err != nil || len(found) == 0 {
		return err
	}
	var paths, lines []string
	for _, commit := range found {
		paths, lines = append(paths, commit.Path), append(lines, commit.Path+" at "+git.Short(commit.Commit))
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if l.isRemote(l.task.Base) || l.delivering {
		return remoteFailed(l.task.Base, l.config.Remote, "%s names submodule commits that are not pushed, which no other clone could check out", l.task.Task).
			list(lines).With("paths", paths).Say("Nothing was changed, and no attempt was spent.").
			Next("git push (or git fetch, if they are pushed) in each of those submodules", l.again)
	}
	if err := l.locked(ctx, moduleStoreDir, func(ctx context.Context) error { return l.keepCommits(ctx, found) }); err != nil {
		return fmt.Errorf("cannot save the submodule commits of %s, so nothing landed: %w", l.task.Task, err)
	}
	warn(ctx, "the submodule %s is on no remote: push it before you push %s. A copy is in %s", lines[0], l.task.Base, l.moduleStore().GitDir)
	return nil
}

// unpublishedCommits looks at each of the task's commits, not only the last, and into submodules of submodules.
func (l *landing) unpublishedCommits(ctx context.Context) (found []unpublished, err error) {
	var commits []string
	for _, commit := range l.work.Commits {
		commits = append(commits, commit.ID)
	}
	links, err := l.task.tree.GitlinksSetBy(ctx, commits)
	if err != nil || len(links) == 0 {
		return nil, err
	}
	var paths []string
	for _, link := range links {
		paths = append(paths, link.Path)
	}
	surveyed, err := survey(ctx, l.task.tree, slices.Compact(slices.Sorted(slices.Values(paths))))
	if err != nil {
		return nil, err
	}
	modules := surveyed.modules(l.task.tree)
	for seen := map[string]bool{}; len(links) > 0; links = links[1:] {
		link := links[0]
		if seen[link.Commit] {
			continue
		}
		seen[link.Commit] = true
		at := slices.IndexFunc(modules, func(module git.Module) bool { return module.Has(ctx, link.Commit) })
		if at < 0 {
			continue // not this worktree's to lose
		}
		commits, err := modules[at].Unpublished(ctx, link.Commit)
		if err != nil {
			return nil, err
		} else if len(commits) == 0 {
			continue
		}
		found = append(found, unpublished{Gitlink: link, in: modules[at]})
		nested, err := modules[at].GitlinksSetBy(ctx, commits)
		if err != nil {
			return nil, err
		}
		for _, inner := range nested {
			links = append(links, git.Gitlink{Path: link.Path + "/" + inner.Path, Commit: inner.Commit})
		}
	}
	return found, nil
}

// keepCommits copies commits to the store, and to the main tree's submodule, where git submodule update will look.
func (l *landing) keepCommits(ctx context.Context, commits []unpublished) error {
	store := l.moduleStore()
	if err := l.git.CreateModule(ctx, store.GitDir); err != nil {
		return err
	}
	for _, commit := range commits {
		homes := []git.Module{store}
		if twin := l.twinInMain(l.task.tree, commit.in); twin.Exists() && twin.GitDir != commit.in.GitDir {
			homes = append(homes, twin)
		}
		for _, home := range homes {
			if err := errors.Join(home.Take(ctx, commit.in, commit.Commit), home.Keep(ctx, commit.Commit)); err != nil {
				return err
			}
		}
		if err := commit.in.Keep(ctx, commit.Commit); err != nil {
			return err
		}
	}
	return nil
}

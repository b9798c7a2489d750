package arbor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"git-arbor/pkg/internal/git"
)

// submoduleJobs is how many submodules of one tree are cloned or moved at once.
const submoduleJobs = 4

func mayHaveSubmodules(tree *git.Tree) bool {
	return exists(filepath.Join(tree.Path, ".gitmodules")) || exists(tree.ModulesDir())
}

// alignment brings the submodules of a worktree to the commits that its index names.
type alignment struct {
	*Repo

	top *git.Tree
	// theirs is a checkout that is not the task's: a submodule that was left empty stays so, and nothing is deleted.
	theirs bool
}

// initSubmodules checks out the submodules of a new worktree, but for those that a restore has put back.
func (r *Repo) initSubmodules(ctx context.Context, tree *git.Tree) error {
	if !r.config.Submodules {
		return nil
	}
	return alignment{Repo: r, top: tree}.align(ctx, tree, nil)
}

// followSubmodules does what git leaves undone when HEAD moves on from some
// commits. A submodule that is not where one of them had it was moved by someone, and stays.
func (r *Repo) followSubmodules(ctx context.Context, task driven, from ...string) error {
	return alignment{Repo: r, top: task.tree, theirs: task.isGuest()}.align(ctx, task.tree, from)
}

// tryToFollow is followSubmodules for a command that has something else to report.
func (r *Repo) tryToFollow(ctx context.Context, task driven, from ...string) {
	if err := r.followSubmodules(ctx, task, from...); err != nil {
		warn(ctx, "%v; run git submodule update --init --recursive in %s", err, task.Worktree)
	}
}

// prepareSubmodules gets the commits that onto names before a rebase. Git needs them to
// merge a submodule that both sides moved, and so does whoever resolves it.
func (r *Repo) prepareSubmodules(ctx context.Context, tree *git.Tree, onto string) {
	if !mayHaveSubmodules(tree) {
		return
	}
	links, _ := tree.GitlinksAt(ctx, onto)
	for _, link := range links {
		if sub := tree.Nested(link.Path); sub != nil {
			_ = r.obtain(ctx, git.ModuleAt(sub.GitDir), link.Path, link.Commit) // followSubmodules reports one that it needs
		}
	}
}

// headIfSubmodules spares a worktree without submodules the process.
func headIfSubmodules(ctx context.Context, tree *git.Tree) string {
	if !mayHaveSubmodules(tree) {
		return ""
	}
	return tree.HeadCommit(ctx)
}

// followOnBase is followSubmodules for the checkout of a base that has moved. The landing stands whatever happens.
func (r *Repo) followOnBase(ctx context.Context, holder *git.Tree, from string) {
	if holder == nil || !r.config.Submodules {
		return
	}
	if err := (alignment{Repo: r, top: holder, theirs: true}).align(ctx, holder, []string{from}); err != nil {
		warn(ctx, "%v; run git submodule update --init --recursive in %s", err, holder.Path)
	}
}

func (a alignment) align(ctx context.Context, tree *git.Tree, from []string) error {
	if !mayHaveSubmodules(tree) {
		return nil
	}
	links, err := tree.Gitlinks(ctx)
	if err != nil {
		return err
	}
	was := map[string][]string{}
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(from))) {
		old, _ := tree.GitlinksAt(ctx, commit) // one that git has pruned says nothing
		for _, link := range old {
			was[link.Path] = append(was[link.Path], link.Commit)
		}
	}
	var group errgroup.Group
	group.SetLimit(submoduleJobs)
	for _, link := range links {
		before := was[link.Path]
		delete(was, link.Path)
		group.Go(func() error { return a.alignOne(ctx, tree, link, before) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return a.clearDropped(ctx, tree, was)
}

func (a alignment) alignOne(ctx context.Context, tree *git.Tree, link git.Gitlink, before []string) error {
	name, _ := filepath.Rel(a.top.Path, filepath.Join(tree.Path, link.Path))
	sub := tree.Nested(link.Path)
	var err error
	switch {
	case sub != nil && sub.IsCheckedOut():
		if head := sub.HeadCommit(ctx); head == link.Commit {
			before = []string{head}
		} else if !slices.Contains(before, head) {
			return nil
		} else {
			step(ctx, "moving the submodule %s to %s", name, git.Short(link.Commit))
			err = a.switchTo(ctx, sub, name, link.Commit)
		}
	case !a.config.Submodules || a.theirs && len(before) > 0:
		return nil
	default:
		sub, err = a.populate(ctx, tree, link, name)
	}
	if err != nil {
		return fmt.Errorf("cannot check out the submodule %s at %s: %w", name, git.Short(link.Commit), err)
	} else if sub == nil {
		return nil
	}
	return a.align(ctx, sub, before)
}

// populate checks out an empty submodule. It gives nil for one that git would pass over.
func (a alignment) populate(ctx context.Context, tree *git.Tree, link git.Gitlink, name string) (*git.Tree, error) {
	names, err := tree.SubmoduleNames(ctx)
	if err != nil || names[link.Path] == "" || !isPlainlyIn(tree.Path, link.Path) { // as outside a sparse checkout
		return nil, err
	}
	step(ctx, "checking out the submodule %s", name)
	if err := a.locked(ctx, configLock, func(ctx context.Context) error { return a.git.RegisterSubmodule(ctx, tree, link.Path) }); err != nil {
		return nil, err
	}
	module := git.ModuleAt(filepath.Join(tree.ModulesDir(), names[link.Path]))
	if twin := a.twinInMain(a.top, module); twin.Exists() && !module.Exists() {
		_ = tree.SeedSubmodule(ctx, names[link.Path], twin) // else it is cloned from its address
	}
	// This fails for a commit that was never pushed, which may yet be on this machine.
	cloneErr := tree.CloneSubmodule(ctx, link.Path)
	sub := tree.Nested(link.Path)
	if sub == nil {
		return nil, cloneErr
	} else if cloneErr != nil || !sub.IsCheckedOut() {
		err = a.switchTo(ctx, sub, name, link.Commit)
	}
	return sub, cmp.Or(err, module.ShareIdentity(ctx, a.top))
}

// twinInMain is where the main tree has, or would have, its repository of a worktree's submodule.
func (r *Repo) twinInMain(top *git.Tree, module git.Module) git.Module {
	place, err := filepath.Rel(top.ModulesDir(), module.GitDir)
	if err != nil || !filepath.IsLocal(place) {
		return module
	}
	return git.ModuleAt(filepath.Join(r.git.CommonDir, "modules", place))
}

func (a alignment) switchTo(ctx context.Context, sub *git.Tree, name, commit string) error {
	if err := a.obtain(ctx, git.ModuleAt(sub.GitDir), name, commit); err != nil {
		return err
	}
	return sub.SwitchTo(ctx, commit)
}

// obtain looks for a commit on this machine before it asks the submodule's remote:
// a parent task, or one ahead in the train, may be the only one to have it.
func (r *Repo) obtain(ctx context.Context, module git.Module, name, commit string) error {
	if module.Has(ctx, commit) {
		return nil
	}
	take := func(from git.Module) bool {
		return from.Exists() && from.Has(ctx, commit) && module.Take(ctx, from, commit) == nil
	}
	if take(r.moduleStore()) {
		return module.Keep(ctx, commit)
	}
	for _, worktree := range r.git.Worktrees() {
		tree, err := r.git.Tree(worktree.Path)
		if err != nil {
			continue
		} else if other := tree.Nested(name); other == nil || !take(git.ModuleAt(other.GitDir)) {
			continue
		} else if tree.Path == r.git.Main {
			return module.Keep(ctx, commit)
		}
		return nil
	}
	ctx, cancel := withRemotePatience(ctx)
	defer cancel()
	return module.Download(ctx, commit)
}

// clearDropped deletes the files of submodules that the worktree no longer has,
// which git leaves behind as untracked. Their repositories stay, and so do any with work in them.
func (a alignment) clearDropped(ctx context.Context, tree *git.Tree, dropped map[string][]string) error {
	if a.theirs || tree.Operation().Name != "" {
		return nil
	}
	for path, before := range dropped {
		sub := tree.Nested(path)
		if sub == nil || !isWithin(a.top.ModulesDir(), sub.GitDir) || !slices.Contains(before, sub.HeadCommit(ctx)) {
			continue
		}
		if found, err := survey(ctx, tree, []string{path}); err != nil || found.loose {
			continue
		}
		if err := a.trash(ctx, sub.Path); err != nil {
			return err
		}
		_ = os.Remove(filepath.Join(sub.GitDir, "index")) // as it was before it was checked out
	}
	return nil
}

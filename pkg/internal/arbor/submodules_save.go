package arbor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
)

// savedModules, among a tombstone's files, is the worktree's git directory for submodules.
const savedModules = ".arbor-modules"

// surveyed is what is at some paths that are, or may be, submodules.
type surveyed struct {
	trees []*git.Tree // the repositories checked out there, at any depth
	loose bool        // there are files that a removal would save, or git is halfway through something
}

func survey(ctx context.Context, tree *git.Tree, paths []string) (found surveyed, err error) {
	for _, path := range paths {
		sub := tree.Nested(path)
		if sub == nil { // git does not look into a submodule that is not checked out
			entries, _ := os.ReadDir(filepath.Join(tree.Path, path))
			found.loose = found.loose || len(entries) > 0
			continue
		}
		status, err := sub.WithHiddenEdits(ctx, sub.FullStatus)
		if err != nil {
			return found, err
		}
		inner, err := survey(ctx, sub, status.Submodules)
		if err != nil {
			return found, err
		}
		found.trees = slices.Concat(found.trees, []*git.Tree{sub}, inner.trees)
		found.loose = found.loose || inner.loose || len(status.Uncommitted())+len(status.Unreadable) > 0 || sub.Operation().Name != "" ||
			slices.ContainsFunc(status.Ignored, func(path string) bool { return smallFileDigest(filepath.Join(sub.Path, path)) != "" })
	}
	return found, nil
}

// modules lists the repositories that would go with a worktree, checked out or not.
func (s surveyed) modules(top *git.Tree) []git.Module {
	modules := git.ModulesIn(top.ModulesDir())
	for _, sub := range s.trees {
		if !isWithin(top.ModulesDir(), sub.GitDir) {
			modules = append(modules, git.ModuleAt(sub.GitDir))
		}
	}
	return modules
}

// submoduleWork reports whether a worktree's submodules hold files or commits that are nowhere else.
// paths are the outermost submodules, with any that a commit dropped and git left behind.
func submoduleWork(ctx context.Context, tree *git.Tree, status git.Status) (paths []string, found surveyed, work bool) {
	paths = slices.Clone(status.Submodules)
	for _, path := range slices.Concat(status.Uncommitted(), status.Ignored) {
		if sub := tree.Nested(path); sub != nil && isWithin(tree.ModulesDir(), sub.GitDir) {
			paths, work = append(paths, filepath.Clean(path)), true
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	found, err := survey(ctx, tree, paths)
	return paths, found, work || found.loose || err != nil || holdOwnCommits(ctx, found.modules(tree))
}

// holdOwnCommits is true too of a repository that git cannot read, which may hold anything.
func holdOwnCommits(ctx context.Context, modules []git.Module) bool {
	return slices.ContainsFunc(modules, func(module git.Module) bool {
		own, err := module.HasOwnCommits(ctx)
		return own || err != nil
	})
}

// modulesDirOf is a task's git.Tree.ModulesDir, which outlasts its worktree's files, or "".
func (r *Repo) modulesDirOf(rec *record) string {
	worktree, registered := r.git.WorktreeAt(rec.Worktree)
	if !registered {
		return ""
	}
	return filepath.Join(worktree.GitDir, "modules")
}

// saveSubmodules keeps a worktree's submodules whole if any holds work: files, index,
// branches and stashes. It gives the status without them, for saveFiles.
func (r *Repo) saveSubmodules(ctx context.Context, stone *tombstone, tree *git.Tree, status git.Status) (git.Status, error) {
	paths, found, work := submoduleWork(ctx, tree, status)
	if !work {
		return status, nil
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isPlainlyIn(tree.Path, path) })
	for _, path := range paths {
		if err := copyTree(filepath.Join(tree.Path, path), filepath.Join(r.savedFiles(stone), path)); err != nil {
			return status, err
		}
		stone.Files = append(stone.Files, path+"/")
	}
	stone.Submodules = map[string]string{}
	for _, sub := range found.trees {
		if place, ok := strings.CutPrefix(sub.GitDir, tree.ModulesDir()+"/"); ok {
			stone.Submodules[strings.TrimPrefix(sub.Path, tree.Path+"/")] = place
		}
	}
	without := func(list []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(path string) bool { return slices.Contains(paths, filepath.Clean(path)) })
	}
	status.Changed, status.Untracked = without(status.Changed), without(status.Untracked)
	return status, r.saveModules(stone, tree.ModulesDir())
}

func (r *Repo) saveModules(stone *tombstone, dir string) error {
	if !exists(dir) {
		return nil
	}
	return copyTree(dir, filepath.Join(r.savedFiles(stone), savedModules))
}

// reviveSubmodules puts the repositories that came back with a task's files where git looks for them.
func reviveSubmodules(ctx context.Context, stone *tombstone, tree *git.Tree) error {
	saved := filepath.Join(tree.Path, savedModules)
	if !exists(saved) {
		return nil
	} else if err := copyTree(saved, tree.ModulesDir()); err != nil {
		return err
	}
	for path, place := range stone.Submodules {
		if err := tree.Connect(ctx, path, filepath.Join(tree.ModulesDir(), place)); err != nil {
			return err
		}
	}
	return os.RemoveAll(saved)
}

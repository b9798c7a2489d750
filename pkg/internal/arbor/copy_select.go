package arbor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
)

// includeFile lists, in the notation of .gitignore, the ignored files that a new worktree needs.
const includeFile = ".worktreeinclude"

// copySource is the checkout that files are copied from, or nil. In a bare repository it is the one on trunk.
func (r *Repo) copySource(ctx context.Context) *git.Tree {
	path := r.git.Main
	if r.git.Bare {
		if holder, _ := r.git.Holder(ctx, r.trunk); holder != nil {
			path = holder.Path
		}
	}
	source, _ := r.git.Tree(path)
	return source
}

// selection joins copyFiles and the includeFile. named are the entries of copyFiles that are not globs.
func (r *Repo) selection(ctx context.Context, source *git.Tree) (selection git.Selection, named []string) {
	if info, err := os.Stat(filepath.Join(source.Path, includeFile)); err == nil && info.Mode().IsRegular() {
		selection.File = includeFile
	}
	everywhere := selection.File != ""
	for _, entry := range r.config.CopyFiles {
		path := filepath.Clean(entry)
		top, _, _ := strings.Cut(path, "/")
		switch {
		case !filepath.IsLocal(path) || strings.HasPrefix(path, "~/"):
			warn(ctx, "copyFiles: %s is not a path inside the repository, so it is not copied", entry)
			continue
		case path == ".":
			selection.Patterns, everywhere = append(selection.Patterns, "/*"), true
		case isGlob(path) && !exists(filepath.Join(source.Path, path)):
			selection.Patterns, everywhere = append(selection.Patterns, "/"+path), everywhere || isGlob(top)
		default:
			selection.Patterns, named = append(selection.Patterns, git.LiteralPattern(path)), append(named, path)
		}
		selection.Within = append(selection.Within, top)
	}
	if everywhere {
		selection.Within = nil
	}
	return selection, named
}

func isGlob(path string) bool { return strings.ContainsAny(path, `*?[\`) }

// copyPicker narrows what a selection matches down to what may be copied.
type copyPicker struct {
	source, target *git.Tree
	isOurs         func(path string) bool
	tracked        []string // in the target, sorted

	picked    []string // files, links and whole directories
	kept      []string // the target has its own
	unignored []string // the target's commit does not ignore them
}

// pick takes what both worktrees ignore and the target lacks. It looks into a
// directory only where it cannot take the whole, a level at a time.
func (p *copyPicker) pick(ctx context.Context, matched []string) (err error) {
	if p.tracked, err = p.target.Tracked(ctx); err != nil {
		return err
	}
	for level := outermost(matched); len(level) > 0; {
		level = slices.DeleteFunc(level, p.isBarred)
		names := make([]string, len(level))
		for i, path := range level {
			names[i] = strings.TrimSuffix(path, "/")
		}
		ignoredThere, err := p.source.Ignores(ctx, names)
		if err != nil {
			return err
		}
		ignoredHere, err := p.target.Ignores(ctx, level)
		if err != nil {
			return err
		}
		var next []string
		for i, path := range level {
			switch name := names[i]; {
			case ignoredThere[name] && ignoredHere[path] && !p.holds(path):
				p.picked = append(p.picked, name)
			case name != path:
				next = append(next, p.children(path)...)
			case ignoredThere[name]:
				p.unignored = append(p.unignored, name)
			}
		}
		level = next
	}
	return nil
}

// outermost drops the paths that are inside another.
func outermost(paths []string) (outer []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if last := len(outer) - 1; last < 0 || !strings.HasSuffix(outer[last], "/") || !strings.HasPrefix(path, outer[last]) {
			outer = append(outer, path)
		}
	}
	return outer
}

// isBarred reports whether a path is never copied, or the target has a file,
// link or submodule there or on the way there.
func (p *copyPicker) isBarred(path string) bool {
	name := strings.TrimSuffix(path, "/")
	if name == plan.FileName || filepath.Base(name) == ".git" || name != path && p.isOurs(filepath.Join(p.source.Path, name)) {
		return true
	}
	for at := name; at != "."; at = filepath.Dir(at) {
		_, tracked := slices.BinarySearch(p.tracked, at)
		if info, err := os.Lstat(filepath.Join(p.target.Path, at)); tracked || err == nil && (!info.IsDir() || at == path) {
			p.kept = append(p.kept, name)
			return true
		}
	}
	return false
}

// holds reports whether the target has a directory already, on disk or in its index.
func (p *copyPicker) holds(path string) bool {
	at, _ := slices.BinarySearch(p.tracked, path)
	return strings.HasSuffix(path, "/") &&
		(exists(filepath.Join(p.target.Path, path)) || at < len(p.tracked) && strings.HasPrefix(p.tracked[at], path))
}

func (p *copyPicker) children(dir string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(p.source.Path, dir))
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, dir+entry.Name()+"/")
		} else {
			paths = append(paths, dir+entry.Name())
		}
	}
	return paths
}

// explain warns of what the user asked for and will not get.
func (p *copyPicker) explain(ctx context.Context, named []string) {
	if len(p.unignored) > 0 {
		warn(ctx, "left out %s that this task's commit does not ignore, such as %s", Count(len(p.unignored), "file"), p.unignored[0])
	}
	found := slices.Concat(p.picked, p.kept, p.unignored)
	for _, name := range named {
		if !slices.ContainsFunc(found, func(path string) bool {
			return strings.HasPrefix(path+"/", name+"/") || strings.HasPrefix(name, path+"/")
		}) {
			warn(ctx, "copyFiles: %s has no ignored file at %s", p.source.Path, name)
		}
	}
}

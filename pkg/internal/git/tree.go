package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-arbor/pkg/internal/proc"
)

// ErrNoTree means that a directory is not, or is no longer, a worktree of the repository.
var ErrNoTree = errors.New("not a worktree of this repository")

// Tree is one worktree.
type Tree struct {
	runner

	Path   string
	GitDir string // its own administrative directory
}

// Tree opens the worktree at path, with no process.
func (r *Repo) Tree(path string) (*Tree, error) {
	tree := &Tree{runner: treeRunner(path), Path: path, GitDir: r.CommonDir}
	if path == r.Main && path != r.CommonDir {
		return tree, nil
	}
	if tree.GitDir = linkedGitDir(path); filepath.Dir(tree.GitDir) == r.registry() {
		if _, err := os.Lstat(filepath.Join(tree.GitDir, "HEAD")); err == nil {
			return tree, nil
		}
	}
	return nil, fmt.Errorf("%s is %w", path, ErrNoTree)
}

// linkedGitDir is where the .git file in a directory points, or "".
func linkedGitDir(path string) string {
	link, _ := os.ReadFile(filepath.Join(path, ".git"))
	if target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: "); ok {
		return RealPath(relativeTo(RealPath(path), target))
	}
	return ""
}

// RealPath resolves the symbolic links in as much of path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Operation is a git command that stopped halfway in a worktree.
type Operation struct {
	Name   string // rebase, am, merge, cherry-pick, revert or bisect; "" for none
	Branch string // the branch that a rebase or bisect will return to
	Onto   string // where a rebase is going
	Origin string // the commit that a rebase will return to
}

// Stillborn reports a rebase that could not write down where it began, as on a
// full disk. It has moved nothing, and git can neither continue nor abort it.
func (o Operation) Stillborn() bool { return o.Name == "rebase" && o.Origin == "" }

// Operation reports what the worktree is in the middle of, with no process.
func (t *Tree) Operation() Operation { return operationIn(t.GitDir) }

func operationIn(gitDir string) Operation {
	entries, _ := os.ReadDir(gitDir)
	has := map[string]bool{}
	for _, entry := range entries {
		has[entry.Name()] = true
	}
	read := func(parts ...string) string {
		text, _ := os.ReadFile(filepath.Join(gitDir, filepath.Join(parts...)))
		return strings.TrimSpace(string(text))
	}
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(gitDir, state, "applying")); has[state] && err == nil {
			return Operation{Name: "am"}
		} else if has[state] {
			return Operation{
				Name: "rebase", Branch: BranchName(read(state, "head-name")), Onto: read(state, "onto"), Origin: read(state, "orig-head"),
			}
		}
	}
	switch {
	case has["MERGE_HEAD"]:
		return Operation{Name: "merge"}
	case has["REVERT_HEAD"]:
		return Operation{Name: "revert"}
	case has["CHERRY_PICK_HEAD"], has["sequencer"]:
		return Operation{Name: "cherry-pick"}
	case has["BISECT_LOG"]:
		return Operation{Name: "bisect", Branch: read("BISECT_START")}
	}
	return Operation{}
}

// Status is where a worktree stands. A directory's path ends in a slash: among
// Untracked that is a repository of its own.
type Status struct {
	Head       string
	Branch     string   // "" when detached
	Changed    []string // tracked paths that differ from Head, staged or not
	Unmerged   []string
	Unstaged   []string // those of Changed that differ from the index too
	Hidden     []string // those of Changed that only WithHiddenEdits finds
	Submodules []string // every one in the index; only from WithHiddenEdits
	Staged     bool
	Untracked  []string
	Ignored    []string // only from FullStatus
	Unreadable []string // directories that git could not look into
}

// Uncommitted lists the changed and the untracked paths.
func (s Status) Uncommitted() []string {
	return append(append([]string{}, s.Changed...), s.Untracked...)
}

// Status compares the worktree with its HEAD.
func (t *Tree) Status(ctx context.Context) (Status, error) {
	return t.status(ctx, "--untracked-files=all")
}

// FullStatus is Status with the ignored paths too.
func (t *Tree) FullStatus(ctx context.Context) (Status, error) {
	return t.status(ctx, "--untracked-files=all", "--ignored=matching")
}

// TrackedStatus is Status without the search for untracked files.
func (t *Tree) TrackedStatus(ctx context.Context) (Status, error) {
	return t.status(ctx, "--untracked-files=no")
}

// StatusOf is FullStatus for some paths only.
func (t *Tree) StatusOf(ctx context.Context, paths []string) (Status, error) {
	args := []string{"--untracked-files=all", "--ignored=matching", "--"}
	if len(paths) <= 200 { // past that, looking at everything is quicker than matching
		for _, path := range paths {
			args = append(args, ":(literal)"+path)
		}
	}
	return t.status(ctx, args...)
}

func (t *Tree) status(ctx context.Context, options ...string) (Status, error) {
	args := append([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=none",
	}, options...)
	result, err := proc.Output(ctx, t.readCommand(args))
	status := parseStatus(result.Stdout)
	for line := range strings.Lines(string(result.Stderr)) {
		if rest, ok := strings.CutPrefix(line, "warning: could not open directory '"); ok {
			status.Unreadable = append(status.Unreadable, rest[:max(0, strings.LastIndex(rest, "'"))])
		}
	}
	return status, failure(args, result, err)
}

func parseStatus(out []byte) (s Status) {
	for _, entry := range fields(out, "\x00") {
		kind, rest, _ := strings.Cut(entry, " ")
		switch kind {
		case "#":
			if head, ok := strings.CutPrefix(rest, "branch.oid "); ok && head != "(initial)" {
				s.Head = head
			} else if branch, ok := strings.CutPrefix(rest, "branch.head "); ok && branch != "(detached)" {
				s.Branch = branch
			}
		case "1":
			if columns := strings.SplitN(rest, " ", 8); len(columns) == 8 {
				s.Changed = append(s.Changed, columns[7])
				s.Staged = s.Staged || !strings.HasPrefix(columns[0], ".")
				if !strings.HasSuffix(columns[0], ".") {
					s.Unstaged = append(s.Unstaged, columns[7])
				}
			}
		case "u":
			if columns := strings.SplitN(rest, " ", 10); len(columns) == 10 {
				s.Changed, s.Unmerged = append(s.Changed, columns[9]), append(s.Unmerged, columns[9])
			}
		case "?":
			s.Untracked = append(s.Untracked, rest)
		case "!":
			s.Ignored = append(s.Ignored, rest)
		}
	}
	return s
}

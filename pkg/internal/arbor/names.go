package arbor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
)

// maxName keeps a task's name usable in every file and ref name made from it.
const maxName = 100

func checkName(name string) error {
	allowed := func(c rune) bool { return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '-' }
	switch {
	case len(name) > maxName:
		return Refuse(Usage, "a task's name is at most %d characters, and this one has %d", maxName, len(name))
	case name == "" || name[0] == '-' || strings.TrimFunc(name, allowed) != "":
		return Refuse(Usage, "%q cannot name a task: use lowercase letters, digits and dashes, and do not start with a dash", name)
	}
	return nil
}

// taskName is name if one was given, else the task whose worktree we are in.
func (r *Repo) taskName(name string) (string, error) {
	if name != "" {
		return name, checkName(name)
	}
	if name = r.ThisTask(); name == "" {
		return "", Refuse(NotFound, "%s is not in a task's worktree", r.dir).
			Say("Name the task, or run this from its worktree.").Next("git arbor list")
	}
	return name, nil
}

// ThisTask names the task whose worktree the repository was opened from, or is "".
func (r *Repo) ThisTask() string {
	here := r.dir
	// Stop at the root's children too: one that lost its .git file is still a task's.
	for !exists(filepath.Join(here, ".git")) && filepath.Dir(here) != r.root {
		if here == filepath.Dir(here) {
			here = r.git.Here
			break
		}
		here = filepath.Dir(here)
	}
	if here == "" || here == r.git.Main {
		return ""
	}
	usual := filepath.Base(here)
	if rec, err := r.readRecord(usual); err == nil && git.RealPath(rec.Worktree) == here {
		return usual
	}
	records, _, _ := r.records()
	for _, rec := range records {
		if git.RealPath(rec.Worktree) == here {
			return rec.Task
		}
	}
	// A task whose record is lost or unreadable; not a stranger to one that lives elsewhere.
	if filepath.Dir(here) == r.root && checkName(usual) == nil && !slices.ContainsFunc(records, func(rec *record) bool { return rec.Task == usual }) {
		return usual
	}
	return ""
}

// owner finds the task that a branch belongs to, or nil.
func (r *Repo) owner(branch string) *record {
	if branch == r.trunk {
		return nil
	}
	if rec, err := r.readRecord(strings.TrimPrefix(branch, branchPrefix)); err == nil && rec.Branch == branch {
		return rec
	}
	records, _, _ := r.records()
	for _, rec := range records {
		if rec.Branch == branch {
			return rec
		}
	}
	return nil
}

// worktree opens a task's worktree, or refuses the task as orphaned.
func (r *Repo) worktree(rec *record) (*git.Tree, error) {
	tree, err := r.git.Tree(rec.Worktree)
	if err == nil {
		return tree, nil
	}
	refusal := Refuse(Orphaned, "%s has no worktree at %s", rec.Task, rec.Worktree).For(rec.Task).With("worktree", rec.Worktree)
	if exists(rec.Worktree) {
		return nil, refusal.Say("The directory is there, but git no longer knows it as one. Nothing was touched.").
			Next("git arbor doctor --fix", "git arbor remove "+rec.Task)
	}
	return nil, refusal.Say("Its commits are still on %s. Removing the task saves them, and restoring it gives them a new worktree.", rec.Branch).
		Next("git arbor remove "+rec.Task, "git arbor restore "+rec.Task)
}

// baseTip gives the tip of a branch that work is to start from or land on.
func (r *Repo) baseTip(ctx context.Context, base string) (string, error) {
	tip, err := r.tipOf(ctx, base)
	if tip != "" || err != nil {
		return tip, err
	}
	refusal := Refuse(Usage, "there is no branch %q", base).With("base", base)
	if branches, err := r.git.Branches(ctx); err == nil && len(branches) == 0 {
		return "", Refuse(Usage, "this repository has no commits yet, so there is nothing to start from").
			Next("git commit --allow-empty -m 'Start'")
	} else if base == r.trunk {
		refusal.Say("That is the trunk. Create it, or set trunk in %s.", configFile)
	} else if r.owner(branchPrefix+base) != nil {
		refusal.Say("The task %s is on %s.", base, branchPrefix+base)
	}
	return "", refusal
}

// tipOf gives the tip of a base as last seen, or "" if there is no such base.
func (r *Repo) tipOf(ctx context.Context, base string) (string, error) {
	return r.git.Resolve(ctx, r.baseRef(base))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package arbor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/store"
)

// AddRequest asks for a new task.
type AddRequest struct {
	Task   string // "" is a name made from the first todo, or else from Branch
	Base   string // "" is trunk
	Branch string // "" is one of git-arbor's own, which goes when the task does
	Expect BranchExpectation
	Todos  []int
}

// BranchExpectation is what a request requires of the branch that it names.
type BranchExpectation int

// Only AnyBranch reuses a task that has the branch.
const (
	AnyBranch BranchExpectation = iota
	ExistingBranch
	NewBranch
)

// Added is a task that is ready to work in.
type Added struct {
	Task     string    `json:"task"`
	ID       string    `json:"id"`
	Branch   string    `json:"branch"`
	Base     string    `json:"base"`
	Worktree string    `json:"worktree"`
	Head     string    `json:"head"`
	Plan     string    `json:"planFile"`
	Todos    []TodoRef `json:"todos"`
	Reused   bool      `json:"reused"` // it had the branch already, and may have another name than was asked for
}

// Add creates a task: its record first, as the intent, then its branch and worktree.
func (r *Repo) Add(ctx context.Context, req AddRequest) (added Added, err error) {
	req.Base, req.Branch = strings.TrimPrefix(req.Base, git.BranchRef("")), strings.TrimPrefix(req.Branch, git.BranchRef(""))
	if req.Task == "" && len(req.Todos) == 0 && req.Branch != "" {
		req.Task = r.nameForBranch(req.Branch)
	}
	if req.Task, err = r.nameForTodos(req.Task, req.Todos); err != nil {
		return Added{}, err
	} else if err := checkName(req.Task); err != nil {
		return Added{}, err
	}
	base := cmp.Or(req.Base, r.trunk)
	rec := r.newRecord(req.Task, base)
	rec.Todos = req.Todos
	if req.Branch != "" {
		if err := r.checkBranch(ctx, req.Branch, base); err != nil {
			return Added{}, err
		} else if added, found, err := r.reuse(ctx, req); found {
			return added, err
		}
		rec.Branch, rec.KeepBranch = req.Branch, true
	}
	if err := r.fetchBase(ctx, base); err != nil {
		return Added{}, err
	} else if r, err = r.withRemoteSettings(ctx, base); err != nil {
		return Added{}, err
	}
	tip, err := r.baseTip(ctx, base)
	if err != nil {
		return Added{}, err
	}
	if rec.KeepBranch {
		if rec.Brought, err = r.findBranch(ctx, rec.Branch, req.Expect); err != nil {
			return Added{}, err
		}
	}
	if err := r.refuseSubmodules(ctx, cmp.Or(rec.Brought, tip)); err != nil {
		return Added{}, err
	}
	err = r.leased(ctx, req.Task, store.Claim{Action: "add"}, func(ctx context.Context, entry *LogEntry) error {
		unfinished, err := r.vacate(ctx, rec)
		if err != nil {
			return err
		}
		if unfinished != nil && (unfinished.Base != base || unfinished.Branch != rec.Branch || !slices.Equal(unfinished.Todos, req.Todos)) {
			return taken(unfinished)
		} else if unfinished != nil {
			rec = unfinished
		} else if err := r.withBranch(ctx, rec, func(ctx context.Context) error { return r.startFromBase(ctx, rec) }); err != nil {
			return err
		}
		if err := r.takeUp(ctx, rec, unfinished == nil); err != nil {
			return err
		}
		entry.Base, entry.Commit = base, cmp.Or(rec.Brought, rec.Starts[0])
		return r.setUp(ctx, rec)
	})
	if refusedAs(err, LeaseHeld) {
		return Added{}, taken(rec)
	} else if err != nil {
		return Added{}, err
	}
	return r.ready(ctx, rec)
}

// ready describes a task to whoever is about to work in it.
func (r *Repo) ready(ctx context.Context, rec *record) (Added, error) {
	head, err := r.git.Tip(ctx, rec.Branch)
	added := rec.added(head)
	added.Todos = r.heldRefs(rec.Task)
	return added, err
}

func (r *Repo) newRecord(name, base string) *record {
	return &record{
		Task: name, Branch: branchPrefix + name, Worktree: filepath.Join(r.root, name), Base: base,
		Status: Working, CreatedAt: now(), ID: rand.Text(), Adding: true, file: recordFile(name),
	}
}

func (rec *record) added(head string) Added {
	return Added{Task: rec.Task, ID: rec.ID, Branch: rec.Branch, Base: rec.Base, Worktree: rec.Worktree, Head: head, Plan: planPath(rec)}
}

func taken(rec *record) *Refusal {
	return Refuse(Exists, "the task %s already exists, at %s", rec.Task, rec.Worktree).Say("Nothing was changed.").
		For(rec.Task).With("worktree", rec.Worktree).Next("git arbor claim "+rec.Task, "git arbor remove "+rec.Task)
}

// vacate checks that nothing has a new task's name or directory. If an
// earlier try to create it was cut short, it gives that one's record.
func (r *Repo) vacate(ctx context.Context, rec *record) (unfinished *record, err error) {
	old, err := r.readRecord(rec.Task)
	if err == nil {
		gone, err := r.resumeRemoval(ctx, old)
		switch {
		case err != nil:
			return nil, err
		case gone == nil && old.Adding:
			return old, nil
		case gone == nil:
			return nil, taken(old)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, taken(rec)
	}
	if tree, err := r.git.Tree(rec.Worktree); err == nil {
		worktree := git.Worktree{Path: tree.Path, GitDir: tree.GitDir}
		if branch, _ := r.git.BranchOf(ctx, worktree); branch != branchPrefix+rec.Task && r.copyIn(worktree) == nil {
			return nil, Refuse(Exists, "%s is a worktree that is no task's, on %s", tree.Path, cmp.Or(branch, "a detached HEAD")).
				With("worktree", tree.Path).Say("Nothing was changed. Choose another name, or make it a task.").Next("git arbor adopt " + tree.Path)
		}
		return nil, taken(rec)
	}
	if entries, err := os.ReadDir(rec.Worktree); len(entries) > 0 || err != nil && exists(rec.Worktree) {
		return nil, Refuse(Exists, "%s already exists", rec.Worktree).With("worktree", rec.Worktree).
			Say("It is not a task's, so it is untouched. Choose another name, or move it out of the way.")
	}
	return nil, nil
}

// startFromBase saves a new task's record, starting at the tip of its base.
func (r *Repo) startFromBase(ctx context.Context, rec *record) error {
	start := func(ctx context.Context) error {
		tip, err := r.baseTip(ctx, rec.Base)
		if err != nil {
			return err
		}
		if parent := r.owner(rec.Base); parent != nil {
			rec.Parent, tip = parent.ID, parent.ownTip(tip)
		}
		rec.builtOn(tip)
		return r.save(rec)
	}
	if rec.Base == r.trunk {
		return start(ctx)
	}
	// A parent that is being removed must find this child, or be gone already.
	return r.locked(ctx, branchLock(rec.Base), start)
}

func (r *Repo) refuseSubmodules(ctx context.Context, tip string) error {
	modules, _, err := r.git.FileAt(ctx, tip, ".gitmodules")
	if err != nil || r.config.Submodules || !strings.Contains(string(modules), "[submodule") {
		return err
	}
	return Refuse(Usage, "this repository has submodules, which a new worktree leaves empty").
		Say("Nothing was changed. Set submodules = true in %s to have them checked out for each task.", configFile)
}

// setUp takes a task whose record says Adding from wherever it got to, to
// ready. Each step can be repeated. If there can be no worktree, there is no task.
func (r *Repo) setUp(ctx context.Context, rec *record) error {
	mayHoldWork := exists(planPath(rec)) && r.needsNoRemains(rec) // an earlier run furnished it
	tree, err := r.checkOut(ctx, rec)
	if err == nil {
		err = r.furnish(ctx, rec, tree)
	}
	if err != nil && mayHoldWork {
		return err
	} else if err != nil {
		return errors.Join(err, r.abandon(context.WithoutCancel(ctx), rec))
	}
	r.dropRemains(ctx, rec)
	r.replenishSpares(ctx)
	if err := r.provision(ctx, rec, tree); err != nil {
		return err
	}
	failure, err := r.runHook(ctx, hook{
		name: "postCheckout", commands: r.config.PostCheckout,
		dir: rec.Worktree, env: r.hookEnv(rec), output: r.outputFile(rec.Task, "postCheckout"),
	})
	if err != nil {
		return AsRefusal(err).Say("%s is checked out, but postCheckout did not finish.", rec.Task).Next("git arbor claim " + rec.Task)
	}
	if err := r.amend(ctx, rec, func(rec *record) { rec.Adding, rec.Restoring = false, "" }); err != nil {
		return err
	}
	if failure != nil {
		return failure.refusal(HookFailed, "postCheckout failed").With("worktree", rec.Worktree).
			Say("The task and its worktree stay. Mend the cause, then run the hook by hand in %s.", rec.Worktree)
	}
	return nil
}

// furnish gives a fresh worktree what git does not: its plan, or what was saved of it.
func (r *Repo) furnish(ctx context.Context, rec *record, tree *git.Tree) error {
	r.takeBack(ctx, rec)
	if !r.needsNoRemains(rec) {
		if err := r.refill(ctx, rec, tree); err != nil {
			return err
		}
	}
	if exists(planPath(rec)) {
		return nil
	}
	return os.WriteFile(planPath(rec), plan.Template(rec.Task, r.goalOf(rec)), 0o666)
}

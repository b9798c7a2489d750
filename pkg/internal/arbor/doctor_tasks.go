package arbor

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// mending runs a repair under the task's lease, on its record as it is by then.
func (r *Repo) mending(name string, repair func(context.Context, *record) error) func(context.Context) error {
	return func(ctx context.Context) error {
		return r.leased(ctx, name, store.Claim{Action: "doctor"}, func(ctx context.Context, _ *LogEntry) error {
			rec, _, err := r.readOrRebuild(ctx, name)
			if err != nil || repair == nil {
				return err
			}
			return repair(ctx, rec)
		})
	}
}

// checkRecords finds records that are unreadable, and worktrees of ours that have none.
func (r *Repo) checkRecords(ctx context.Context) (findings []Finding, err error) {
	_, unreadable, err := r.records()
	for _, name := range slices.Sorted(maps.Keys(unreadable)) {
		f := finding(name, "%v", unreadable[name]).advise("no task can have that name: move the file away")
		if checkName(name) == nil {
			f = f.mend("rebuild the record, and keep the old one beside it", r.mending(name, nil))
		}
		findings = append(findings, f)
	}
	for _, worktree := range r.git.Worktrees() {
		name := filepath.Base(worktree.Path)
		if rec := r.copyIn(worktree); rec != nil {
			name = rec.Task
		} else if branch, _ := r.git.BranchOf(ctx, worktree); filepath.Dir(worktree.Path) != r.root || branch != branchPrefix+name {
			continue
		}
		if checkName(name) == nil && !exists(r.store.Path(recordFile(name))) && !r.store.Probe(leaseName(name)).Running() {
			findings = append(findings, finding(name, "the worktree %s has no record", worktree.Path).mend("rebuild the record", r.mending(name, nil)))
		}
	}
	return findings, err
}

func (r *Repo) checkTasks(ctx context.Context) (findings []Finding, err error) {
	records, _, err := r.records()
	for _, rec := range records {
		if lease, holder := r.leaseState(rec); lease != LeaseIsHeld {
			findings = append(findings, r.checkTask(ctx, rec, holder)...)
		}
	}
	return findings, err
}

func (r *Repo) checkTask(ctx context.Context, rec *record, holder store.Holder) (findings []Finding) {
	name := rec.Task
	_, noTree := r.git.Tree(rec.Worktree)
	worktree, registered := r.git.WorktreeAt(rec.Worktree)
	stone := r.lastRemoval(name)
	add := func(problem, repair string, fix func(context.Context, *record) error) {
		findings = append(findings, finding(name, "%s", problem).mend(repair, r.mending(name, fix)))
	}
	switch {
	case rec.Adding || rec.Adopting && noTree == nil:
		add("adding it was cut short", "finish setting it up", r.recoverTask)
	case noTree != nil && stone != nil && stone.Record.ID == rec.ID:
		add("removing it was cut short", "finish removing it", r.recoverTask)
		return findings
	case noTree != nil && registered && exists(rec.Worktree) && !exists(filepath.Join(rec.Worktree, ".git")):
		add("its worktree has lost its .git file", "write that file again", func(context.Context, *record) error { return r.git.Relink(worktree) })
	case noTree != nil && !exists(rec.Worktree) && exists(filepath.Join(r.root, name, ".git")):
		moved := filepath.Join(r.root, name)
		findings = append(findings, finding(name, "its worktree seems to have been moved to %s", moved).advise("git worktree repair %s", moved))
	case noTree != nil && !exists(rec.Worktree):
		add("its worktree is gone", "remove the task, saving its commits for git arbor restore", func(ctx context.Context, rec *record) error {
			if exists(rec.Worktree) {
				return nil
			}
			_, err := r.discard(ctx, rec)
			return err
		})
		return findings
	case noTree != nil:
		findings = append(findings, finding(name, "git does not know %s as a worktree", rec.Worktree).
			advise("if the repository was moved, run git worktree repair; else git arbor remove %s leaves the files in place", name))
	case rec.Flight != nil || holder.Token != "":
		add("a command died or stopped while it had the task", "put the task back as it was, or finish its landing", r.recoverTask)
	}
	if _, doubt := r.landingBase(ctx, rec); doubt != nil && !r.isRemote(rec.Base) {
		findings = append(findings, finding(name, "%s", strings.SplitN(doubt.Error(), "\n", 2)[0]).advise("git arbor sync %s --base <branch>", name))
	}
	return findings
}

// recoverTask does what the task's next command would have begun with.
func (r *Repo) recoverTask(ctx context.Context, rec *record) error {
	if gone, err := r.resumeRemoval(ctx, rec); gone != nil || err != nil {
		return err
	}
	task, err := r.resume(ctx, rec)
	if err != nil {
		return err
	} else if err := r.recoverFlight(ctx, task); err != nil {
		return err
	}
	landed, err := r.hasLanded(ctx, rec)
	if landed {
		_, err = r.retire(ctx, rec, rec.Flight.Candidate)
	} else if err == nil && rec.Flight != nil {
		return Refuse(Dirty, "it has uncommitted changes on top of a rebase: commit them, then run git arbor sync %s", rec.Task)
	}
	return err
}

// checkStrays finds task branches with no task. They may be a person's, so they stay.
func (r *Repo) checkStrays(ctx context.Context) (findings []Finding, err error) {
	branches, err := r.git.Branches(ctx)
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		name, ours := strings.CutPrefix(branch, branchPrefix)
		if !ours || exists(r.store.Path(recordFile(name))) || r.owner(branch) != nil {
			continue
		}
		holder, _ := r.git.Holder(ctx, branch)
		if tip, _ := r.git.Tip(ctx, branch); holder == nil && tip != "" {
			findings = append(findings, finding("", "the branch %s (%s) belongs to no task", branch, git.Short(tip)).
				advise("work on it with git arbor add <task> --branch %s, or delete it", branch))
		}
	}
	return findings, err
}

package arbor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"git-arbor/pkg/internal/git"
)

// verdict is why a task can go.
type verdict struct {
	reason, detail string
	head           string // what was judged
	mergedAs       string // the commit of its base that has its work, if one does
	finishesTodos  bool
}

// judge says why a task can go, or gives a *keep. state is its pull request's.
func (c *cleaner) judge(ctx context.Context, rec *record, state DeliveryState) (v verdict, err error) {
	if why := c.inUse(ctx, rec); why != nil {
		return v, why
	} else if len(c.req.Tasks) == 0 && isWithin(git.RealPath(rec.Worktree), c.dir) {
		return v, &keep{KeptCurrent, "you are in its worktree"}
	}
	// The runner's agents hold no lease while they think and edit.
	if live, _ := c.ThreadFiles().Live(); slices.Contains(live, rec.Task) && state != DeliveryMerged {
		return v, &keep{KeptRunning, "git arbor run has not finished with it"}
	}
	if v.head, err = c.git.Tip(ctx, rec.Branch); err != nil {
		return v, err
	}
	tree, status, err := c.lastLook(ctx, rec)
	if err != nil {
		return v, err
	} else if why := moved(rec, tree, status, v.head); why != nil {
		return v, why
	} else if holdOwnCommits(ctx, git.ModulesIn(c.modulesDirOf(rec))) {
		return v, &keep{KeptUnlanded, "its submodules hold commits that are on no remote"}
	}
	switch {
	case state == DeliveryOpen:
		return v, &keep{KeptOpen, "its pull request is open"}
	case state == DeliveryClosed && !c.req.IncludeClosed:
		return v, &keep{KeptClosed, "its pull request was closed unmerged: see --include-closed"}
	}
	if err := c.locate(ctx, rec, state, &v); err != nil {
		return v, err
	}
	limit := defaultIdleTime
	if c.req.OlderThan != nil {
		limit = *c.req.OlderThan
	} else if len(c.req.Tasks) > 0 || c.req.Merged || state != "" {
		limit = 0
	}
	if used := c.lastUsed(ctx, rec); limit > 0 && time.Since(used) < limit {
		return v, &keep{KeptRecent, fmt.Sprintf("%s, but it was in use %s", v.detail, ago(used))}
	}
	if v.reason != "merged" && v.reason != "empty" && rec.ownsBranch() {
		records, _, err := c.records()
		if i := slices.IndexFunc(records, func(child *record) bool { return child.Base == rec.Branch && !c.gone[child.ID] }); i >= 0 {
			return v, &keep{KeptStacked, records[i].Task + " is stacked on its unmerged work"}
		}
		return v, err
	}
	return v, nil
}

// locate finds where else a task's commits are.
func (c *cleaner) locate(ctx context.Context, rec *record, state DeliveryState, v *verdict) error {
	// If the remote cannot be asked, what was last seen of the base will do: work does not leave it.
	if rec.Delivery != nil {
		_, _ = c.remoteTip(ctx, git.RemoteBranch{Remote: rec.Delivery.Remote, Branch: rec.Base})
	} else if c.isRemote(rec.Base) {
		_, _ = c.remoteTip(ctx, git.RemoteBranch{Remote: c.config.Remote, Branch: rec.Base})
	}
	holder, err := c.mergedAs(ctx, rec, v.head)
	if err != nil {
		return err
	} else if state == DeliveryMerged && (holder != "" || v.head == rec.Delivery.Commit) {
		v.reason, v.detail, v.mergedAs, v.finishesTodos = "merged", "its pull request is merged", cmp.Or(holder, v.head), true
		return nil
	}
	tips, err := c.baseTips(ctx, rec)
	if err != nil {
		return err
	}
	var own []git.Commit
	if v.head != "" {
		if own, err = c.git.Walk(ctx, []string{v.head}, append(tips, rec.foreign()...)); err != nil {
			return err
		}
	}
	worked, fresh := true, true
	if len(own) == 0 {
		worked, fresh = c.progress(ctx, rec, v.head)
	}
	if len(own) == 0 && worked && holder == "" { // its base took its commits, and has dropped them since
		if own, err = c.git.Walk(ctx, []string{v.head}, tips); err != nil {
			return err
		}
	}
	switch {
	case holder != "" && worked:
		v.reason, v.detail, v.mergedAs = "merged", fmt.Sprintf("its work is on %s, as %s", rec.Base, git.Short(holder)), holder
		v.finishesTodos = fresh // else the todos that it holds are newer than its work
		return nil
	case c.req.Merged && state != DeliveryClosed && len(own) == 0:
		return &keep{KeptUnmerged, "it has no commits of its own"}
	case len(own) == 0:
		v.reason, v.detail = "empty", "it has no commits of its own"
		return nil
	case state == DeliveryMerged:
		return &keep{KeptUnlanded, "its pull request is merged, but it has newer commits"}
	case c.req.Merged && state != DeliveryClosed:
		return &keep{KeptUnmerged, fmt.Sprintf("it has %s that %s lacks", Count(len(own), "commit"), rec.Base)}
	}
	where, err := c.pushedTo(ctx, v.head)
	if err != nil {
		return err
	} else if where == "" {
		return &keep{KeptUnlanded, fmt.Sprintf("it has %s that %s lacks, and its head is on no remote", Count(len(own), "commit"), rec.Base)}
	}
	if v.reason, v.detail = "pushed", "its commits are on "+where; state == DeliveryClosed {
		v.reason, v.detail = "closed", "its pull request was closed, and "+v.detail
	}
	return nil
}

// lastMade is the newest commit that was made on a task's branch, or "" if none was.
func (r *Repo) lastMade(ctx context.Context, rec *record) string {
	reflog, _ := r.git.Reflog(ctx, git.BranchRef(rec.Branch))
	if i := slices.IndexFunc(reflog, madeHere); i >= 0 {
		return reflog[i].Commit
	}
	return ""
}

// progress tells a task whose commits its base has taken from one that has yet to make
// any. They are fresh unless the task has been built on them since, as after a submit.
func (r *Repo) progress(ctx context.Context, rec *record, head string) (worked, fresh bool) {
	made := cmp.Or(r.lastMade(ctx, rec), rec.Brought)
	if held, _ := r.git.IsAncestor(ctx, made, head); !held {
		return false, false
	}
	newer, _ := r.git.Walk(ctx, []string{made}, rec.foreign())
	return made != rec.Brought || len(newer) > 0, len(newer) > 0
}

// pushedTo names a remote's branch that holds head now, whatever it held when last fetched.
func (c *cleaner) pushedTo(ctx context.Context, head string) (string, error) {
	branches, err := c.git.RemoteBranchesContaining(ctx, head)
	for _, branch := range branches {
		tip, fetchErr := c.remoteTip(ctx, branch)
		if held, _ := c.git.IsAncestor(ctx, head, tip); held {
			return branch.Remote + "/" + branch.Branch, nil
		}
		err = cmp.Or(err, fetchErr)
	}
	return "", err
}

func (c *cleaner) remoteTip(ctx context.Context, branch git.RemoteBranch) (string, error) {
	tip, asked := c.fetched[branch]
	if asked || c.unreachable[branch.Remote] != nil {
		return tip, c.unreachable[branch.Remote]
	}
	tip, err := c.fetchBranch(ctx, branch.Remote, branch.Branch)
	c.fetched[branch], c.unreachable[branch.Remote] = tip, err
	return tip, err
}

// lastUsed is the latest of a command on the task, a commit in it, and an edit to its plan.
func (r *Repo) lastUsed(ctx context.Context, rec *record) time.Time {
	times := []time.Time{rec.UpdatedAt}
	if info, err := os.Stat(planPath(rec)); err == nil {
		times = append(times, info.ModTime())
	}
	if moved, err := r.git.LastMoved(ctx, rec.Branch); err == nil {
		times = append(times, moved)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

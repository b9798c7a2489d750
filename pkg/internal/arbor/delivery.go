package arbor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// DeliveryState is what became of a pull request. It is "" if there is no hook to ask.
type DeliveryState string

// What the deliveryState hook can print.
const (
	DeliveryOpen   DeliveryState = "open"
	DeliveryMerged DeliveryState = "merged"
	DeliveryClosed DeliveryState = "closed"
)

// DeliveryFate is where a delivery stands, and what a merged one did to its task.
type DeliveryFate struct {
	State     DeliveryState
	Commit    string  // on the base, if git shows which one holds the work; else the one delivered
	Kept      *string // why the task lives on, though its pull request is merged
	DoneTodos []TodoRef
}

var errNotDelivered = errors.New("has no pull request to ask about")

// CheckDelivery asks what became of a task's pull request, and finishes the task if it is merged.
func (r *Repo) CheckDelivery(ctx context.Context, name string) (DeliveryFate, error) {
	asked, err := r.task(name)
	if err != nil {
		return DeliveryFate{}, err
	} else if asked.Delivery == nil {
		return DeliveryFate{}, fmt.Errorf("%s %w", name, errNotDelivered)
	}
	var fate DeliveryFate
	if fate.State, err = r.deliveryState(ctx, asked); fate.State != DeliveryMerged {
		return fate, err
	}
	r.fetchDelivered(ctx, asked)
	err = r.leased(ctx, name, store.Claim{Action: "finish"}, func(ctx context.Context, entry *LogEntry) error {
		rec, err := r.reread(asked)
		if err != nil {
			return err
		} else if !sameDelivery(rec, asked) { // the answer was about another commit
			fate.State = DeliveryOpen
			return nil
		}
		fate, err = r.finishDelivery(ctx, rec, entry)
		return err
	})
	return fate, err
}

func sameDelivery(a, b *record) bool {
	return a.Delivery != nil && b.Delivery != nil && a.Delivery.At.Equal(b.Delivery.At)
}

// deliveryState runs the hook. Its answer is the last line that is one, whatever else it prints.
func (r *Repo) deliveryState(ctx context.Context, rec *record) (DeliveryState, error) {
	if len(r.config.DeliveryState) == 0 {
		return "", nil
	}
	h := hook{name: "deliveryState", commands: r.config.DeliveryState, dir: rec.Worktree, env: r.deliveryEnv(rec), output: r.outputFile(rec.Task, "deliveryState")}
	if !exists(h.dir) {
		h.dir = r.git.Main
	}
	failure, err := r.runHook(WithProgress(ctx, func(Progress) {}), h) // it is asked over and over
	if failure != nil {
		return "", failure.refusal(HookFailed, "the deliveryState hook failed").For(rec.Task).Say("Nothing was changed.")
	} else if err != nil {
		return "", err
	}
	printed, err := os.ReadFile(h.output)
	if err != nil {
		return "", err
	}
	lines := lastLines(printed)
	for _, line := range slices.Backward(lines) {
		switch state := DeliveryState(strings.ToLower(strings.Trim(line, " \t\r\"\uFEFF"))); state {
		case DeliveryOpen, DeliveryMerged, DeliveryClosed:
			return state, os.Remove(h.output) // or polling would push out the gates' output
		}
	}
	return "", Refuse(HookFailed, "the deliveryState hook printed no line that is open, merged or closed").list(lines).
		For(rec.Task).With("exitCode", 0).With("output", h.output).Say("Nothing was changed.")
}

// fetchDelivered brings in the base that a pull request was merged into. The hook's word stands even if it cannot.
func (r *Repo) fetchDelivered(ctx context.Context, rec *record) {
	if _, err := r.fetchBranch(ctx, rec.Delivery.Remote, rec.Base); err != nil {
		warn(ctx, "%s", firstLine(err.Error()))
	} else {
		r.followRemote(ctx, rec.Base)
	}
}

// finishDelivery ends a task whose pull request is merged. If it has been
// worked in since, it goes on with only the new work. The caller holds the lease.
func (r *Repo) finishDelivery(ctx context.Context, rec *record, entry *LogEntry) (DeliveryFate, error) {
	fate := DeliveryFate{State: DeliveryMerged, Commit: rec.Delivery.Commit, DoneTodos: r.heldRefs(rec.Task)}
	if gone, err := r.resumeRemoval(ctx, rec); gone != nil || err != nil {
		return fate, err
	}
	if holder, _ := r.mergedAs(ctx, rec, fate.Commit); holder != "" {
		fate.Commit = holder
	}
	entry.Landed, entry.Base, entry.Commit = true, rec.Base, fate.Commit
	head, err := r.git.Tip(ctx, rec.Branch)
	if err != nil {
		return fate, err
	}
	why := r.inUse(ctx, rec)
	if why == nil && head != rec.Delivery.Commit {
		if holder, _ := r.mergedAs(ctx, rec, head); holder == "" {
			why = &keep{KeptUnlanded, "it has commits that are newer than what was delivered"}
		}
	}
	if why == nil {
		_, err = r.retireIdle(ctx, rec, head, fate.Commit)
		if !errors.As(err, &why) {
			return fate, err
		}
	}
	fate.Kept = &why.detail
	return fate, r.outliveDelivery(ctx, rec)
}

// outliveDelivery finishes what a merged pull request did of a task that stays.
func (r *Repo) outliveDelivery(ctx context.Context, rec *record) error {
	r.letGoOfTodos(ctx, rec.Task, true)
	return r.amend(ctx, rec, func(rec *record) {
		rec.builtOn(rec.Delivery.Commit)
		rec.forgetDelivery()
	})
}

func (rec *record) forgetDelivery() {
	if rec.Delivery = nil; rec.Status == Delivered {
		rec.Status = Working
	}
}

// baseTips lists where a task's base is, here and on the remote as last seen.
func (r *Repo) baseTips(ctx context.Context, rec *record) ([]string, error) {
	remote := cmp.Or(r.config.Remote, defaultRemote)
	if rec.Delivery != nil {
		remote = rec.Delivery.Remote
	}
	here, hereErr := r.tipOf(ctx, rec.Base)
	there, thereErr := r.git.Resolve(ctx, git.TrackingRef(remote, rec.Base))
	tips := slices.Compact([]string{here, there})
	return slices.DeleteFunc(tips, func(tip string) bool { return tip == "" }), cmp.Or(hereErr, thereErr)
}

// mergedAs finds the commit of a task's base that has all the changes of head, or gives "".
func (r *Repo) mergedAs(ctx context.Context, rec *record, head string) (string, error) {
	tips, err := r.baseTips(ctx, rec)
	for _, tip := range tips {
		if holder, err := r.git.MergedAs(ctx, head, tip); holder != "" || err != nil {
			return holder, err
		}
	}
	return "", err
}

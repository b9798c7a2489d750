package arbor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

// Status is where a task stands.
type Status string

// The statuses. A record holds Working, Escalated or Delivered; the others are observed.
const (
	Working   Status = "working"
	Merging   Status = "merging"
	Delivered Status = "delivered" // pushed for a pull request
	Escalated Status = "escalated"
	Treeless  Status = "orphaned" // its worktree is gone or broken
	Unknown   Status = "unknown"  // its record is unreadable
	Removed   Status = "removed"
)

const (
	tasksDir     = "tasks"
	branchPrefix = "task/"
	// recordCopy, in a worktree's git directory, is what a lost record is rebuilt from.
	recordCopy = "arbor-task.json"
)

// record is what is stored of a task. The first group of fields is arbor's.
type record struct {
	Task          string        `json:"task"`
	Branch        string        `json:"branch"`
	Worktree      string        `json:"worktree"`
	Base          string        `json:"base,omitempty"`
	Status        Status        `json:"status"`
	Lease         *store.Holder `json:"lease,omitempty"` // only arbor writes one
	MergeAttempts int           `json:"mergeAttempts"`
	CreatedAt     time.Time     `json:"createdAt"`
	UpdatedAt     time.Time     `json:"updatedAt"`
	Escalations   []escalation  `json:"escalations,omitempty"`

	ID         string    `json:"id"`                   // never reused, unlike the name
	Parent     string    `json:"parent,omitempty"`     // the ID of the task that Base belongs to
	BaseLost   bool      `json:"baseLost,omitempty"`   // the record was rebuilt, and Base is a guess
	Starts     []string  `json:"starts,omitempty"`     // commits it was built on: none of theirs are its own
	KeepBranch bool      `json:"keepBranch,omitempty"` // someone else named its branch, so it is never deleted
	Brought    string    `json:"brought,omitempty"`    // the tip of the branch or worktree that it took over
	Adding     bool      `json:"adding,omitempty"`     // its worktree is not ready yet
	Adopting   bool      `json:"adopting,omitempty"`   // its worktree has yet to get its branch and plan
	Restoring  string    `json:"restoring,omitempty"`  // the tombstone that the worktree is being filled from
	Todos      []int     `json:"todos,omitempty"`      // to take up while Adding; the backlog says what it holds now
	Flight     *flight   `json:"flight,omitempty"`     // a rebase of ours that is not settled
	Pass       *pass     `json:"pass,omitempty"`       // the last gate that it passed
	Conflicted []string  `json:"conflicted,omitempty"` // files to check for leftover markers
	Pushed     []string  `json:"pushed,omitempty"`     // what its last push may have left on the remote's branch
	Delivery   *delivery `json:"delivery,omitempty"`
	MergedAs   string    `json:"mergedAs,omitempty"` // only in a tombstone: the commit that someone else merged it as

	file string // its name in the store
}

type escalation struct {
	Reason  string    `json:"reason"`
	At      time.Time `json:"at"`
	Checked []string  `json:"checked,omitempty"` // the questions that were already checked off
}

func recordFile(task string) string { return filepath.Join(tasksDir, task+".json") }

// now is the time as it is stored and shown.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// lastEscalation is why the task waits for a person, or nil if it does not.
func (rec *record) lastEscalation() *escalation {
	if rec.Status != Escalated {
		return nil
	} else if len(rec.Escalations) == 0 {
		return &escalation{At: rec.UpdatedAt}
	}
	return &rec.Escalations[len(rec.Escalations)-1]
}

// builtOn notes commits that are not the task's own, though its branch may hold them.
func (rec *record) builtOn(commits ...string) {
	for _, commit := range commits {
		if commit != "" && !slices.Contains(rec.Starts, commit) {
			rec.Starts = append(rec.Starts, commit)
		}
	}
}

// foreign lists the commits below the task's own, besides its base's tip.
func (rec *record) foreign() []string {
	if rec.Flight != nil {
		return append(slices.Clip(rec.Starts), rec.Flight.Onto)
	}
	return rec.Starts
}

// readRecord gives fs.ErrNotExist for a task with no record.
func (r *Repo) readRecord(task string) (*record, error) {
	rec := &record{file: recordFile(task)}
	if err := r.store.Read(rec.file, rec); err != nil {
		return nil, err
	}
	if err := r.vet(rec, task); err != nil {
		return rec, err
	}
	r.followMove(rec)
	return rec, nil
}

// vet refuses a record that makes no sense, and fills in what arbor left out.
func (r *Repo) vet(rec *record, task string) error {
	if rec.Task != task || !git.ValidBranch(rec.Branch) && !rec.isGuest() || !filepath.IsAbs(rec.Worktree) {
		return fmt.Errorf("%s is unreadable: it does not describe the task %s", r.store.Path(rec.file), task)
	}
	rec.Base = cmp.Or(rec.Base, r.trunk)
	rec.ID = cmp.Or(rec.ID, fmt.Sprintf("%s-%d", task, rec.CreatedAt.UnixMilli()))
	if rec.Status != Escalated && rec.Status != Delivered {
		rec.Status = Working // arbor stores "merging", and leaves it there when killed
	}
	return nil
}

// task reads a task's record, or refuses with what is known of the name.
func (r *Repo) task(name string) (*record, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	rec, err := r.readRecord(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, r.noSuchTask(name)
	case err != nil:
		return nil, Refuse(Usage, "%v", err).For(name).With("status", Unknown).
			Say("The record and the worktree are untouched. Claiming the task rebuilds the record.").Next("git arbor claim " + name)
	}
	return rec, nil
}

func (r *Repo) noSuchTask(name string) *Refusal {
	refusal := Refuse(NotFound, "there is no task %s", name).For(name)
	if _, err := r.git.Tree(filepath.Join(r.root, name)); err == nil {
		return refusal.Say("Its worktree is there, with no record.").Next("git arbor claim " + name)
	}
	if stone := r.lastRemoval(name); stone != nil {
		return refusal.Say("It %s.", stone.fate()).With("outcome", stone.Outcome).Next("git arbor list", "git arbor restore "+name)
	}
	return refusal.Next("git arbor list")
}

// records reads every task's record, in order of name. Unreadable ones come
// back apart, by name, so that they take nothing else down.
func (r *Repo) records() (readable []*record, unreadable map[string]error, err error) {
	names, err := r.store.Names(tasksDir, ".json")
	slices.Sort(names)
	unreadable = map[string]error{}
	for _, name := range names {
		if rec, err := r.readRecord(name); err == nil {
			readable = append(readable, rec)
		} else if !errors.Is(err, fs.ErrNotExist) {
			unreadable[name] = err
		}
	}
	return readable, unreadable, err
}

// save writes a record whole. Use update for one that others can already see.
func (r *Repo) save(rec *record) error {
	rec.UpdatedAt, rec.Lease = now(), nil
	if err := r.store.Write(rec.file, rec); err != nil {
		return err
	}
	if tree, err := r.git.Tree(rec.Worktree); err == nil && !rec.isGuest() {
		if data, err := json.Marshal(rec); err == nil {
			_ = os.WriteFile(filepath.Join(tree.GitDir, recordCopy), data, 0o666) // only a spare
		}
	}
	return nil
}

// update applies change to the stored record, and refreshes rec. It reads
// afresh under a lock, since some changes come from outside the task's lease.
func (r *Repo) update(ctx context.Context, rec *record, change func(*record) error) error {
	lock, err := r.store.Lock(ctx, rec.file)
	if err != nil {
		return err
	}
	defer lock.Discard()
	fresh, err := r.reread(rec)
	if err != nil {
		return err
	}
	if err := errors.Join(change(fresh), lock.Check(), leaseIntact(ctx, rec.Task)); err != nil {
		return err
	}
	if err := r.save(fresh); err != nil {
		return err
	}
	*rec = *fresh
	return nil
}

// amend is update for a change that cannot be refused.
func (r *Repo) amend(ctx context.Context, rec *record, change func(*record)) error {
	return r.update(ctx, rec, func(fresh *record) error { change(fresh); return nil })
}

// reread gives the same task's record as it is now.
func (r *Repo) reread(rec *record) (*record, error) {
	fresh := &record{file: rec.file}
	err := r.store.Read(rec.file, fresh)
	if err == nil {
		err = r.vet(fresh, rec.Task)
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && fresh.ID != rec.ID {
		return nil, Refuse(NotFound, "%s was removed in the meantime", rec.Task).For(rec.Task)
	} else if err == nil {
		r.followMove(fresh)
	}
	return fresh, err
}

// forget deletes a record. The lock keeps an update from writing it back.
func (r *Repo) forget(ctx context.Context, rec *record) error {
	lock, err := r.store.Lock(ctx, rec.file)
	if err != nil {
		return err
	}
	defer lock.Discard()
	if err := leaseIntact(ctx, rec.Task); err != nil {
		return err
	}
	return r.store.Remove(rec.file)
}

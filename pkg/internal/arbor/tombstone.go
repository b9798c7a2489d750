package arbor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/store"
)

const (
	removedDir = "removed"
	savedDir   = "saved"
	savedRefs  = "refs/arbor/saved/"
	// removedLock keeps a tombstone from being dropped while it is restored.
	removedLock = "removed"
)

// tombstone says that a task was removed, and where what only it held is kept:
// commits under a ref, files under savedDir. It is removed/<task>@<stamp>.json,
// so a reused name overwrites nothing. Arbor's is removed/<task>, with only a time.
type tombstone struct {
	Task    string    `json:"task"`
	Stamp   string    `json:"stamp"`
	At      time.Time `json:"at"`
	Outcome Outcome   `json:"outcome"`
	Record  record    `json:"record"`

	Tip       string   `json:"tip"`                 // of its branch
	Head      string   `json:"head,omitempty"`      // of its worktree, if that was elsewhere
	Operation string   `json:"operation,omitempty"` // what git was halfway through
	Index     string   `json:"index,omitempty"`     // the tree that was staged
	Unlanded  int      `json:"unlanded"`
	Files     []string `json:"files,omitempty"`   // uncommitted and untracked
	Ignored   []string `json:"ignored,omitempty"` // small ignored files, the plan among them
	Deleted   []string `json:"deleted,omitempty"` // tracked files that had been deleted
	Left      []string `json:"left,omitempty"`    // could not be saved, so stayed in place
	Dropped   []string `json:"dropped,omitempty"` // ignored, and taken for build output
	HasRef    bool     `json:"hasRef,omitempty"`

	Submodules map[string]string `json:"submodules,omitempty"` // saved ones' paths, to their places in savedModules

	Todos []TodoRef `json:"todos,omitempty"` // that it held

	file string
}

// newStamp is a name that sorts by time and is, in practice, unique.
func newStamp() string { return stampAt(time.Now()) + strconv.FormatInt(int64(os.Getpid()%36), 36) }

func stampAt(t time.Time) string { return fmt.Sprintf("%011s", strconv.FormatInt(t.UnixMicro(), 36)) }

func (t *tombstone) name() string { return t.Task + "@" + t.Stamp }

func (t *tombstone) ref() string { return savedRefs + t.Task + "/" + t.Stamp }

func (r *Repo) savedFiles(t *tombstone) string { return r.store.Path(savedDir, t.name()) }

// leavesWorkOnBranch reports whether the task's branch outlives it with work that did not land.
func (t *tombstone) leavesWorkOnBranch() bool { return t.Outcome != Landed && !t.Record.ownsBranch() }

// landedAs is the commit of its base that has a landed task's work.
func (t *tombstone) landedAs() string { return cmp.Or(t.Record.MergedAs, t.Tip) }

// fate completes "It …".
func (t *tombstone) fate() string {
	switch t.Outcome {
	case Landed:
		return fmt.Sprintf("landed on %s as %s, %s", t.Record.Base, git.Short(t.landedAs()), ago(t.At))
	case Discarded:
		return "was discarded " + ago(t.At)
	}
	return "was removed " + ago(t.At)
}

// ledger lists the tombstones, oldest first. Only their names are read.
func (r *Repo) ledger() (stones []*tombstone) {
	names, _ := r.store.Names(removedDir, "")
	for _, name := range names {
		stone := &tombstone{file: filepath.Join(removedDir, name)}
		if ours, ok := strings.CutSuffix(name, ".json"); ok {
			stone.Task, stone.Stamp, _ = strings.Cut(ours, "@")
		} else if checkName(name) == nil {
			text, _ := os.ReadFile(r.store.Path(stone.file))
			stone.At, _ = time.Parse(time.RFC3339, strings.TrimSpace(string(text)))
			stone.Task, stone.Stamp = name, stampAt(stone.At)
		}
		if stone.Stamp != "" {
			stones = append(stones, stone)
		}
	}
	slices.SortFunc(stones, func(a, b *tombstone) int { return strings.Compare(a.Stamp, b.Stamp) })
	return stones
}

// engrave reads the rest of a tombstone from the ledger. Arbor's has no more.
func (r *Repo) engrave(stone *tombstone) error {
	if !strings.HasSuffix(stone.file, ".json") {
		return nil
	}
	return r.store.Read(stone.file, stone)
}

// lastRemoval gives the newest tombstone of a name, or nil.
func (r *Repo) lastRemoval(task string) *tombstone {
	for _, stone := range slices.Backward(r.ledger()) {
		if stone.Task == task && (r.engrave(stone) != nil || stone.Outcome != Rescued) {
			return stone
		}
	}
	return nil
}

// erase drops a tombstone, then what it referred to.
func (r *Repo) erase(ctx context.Context, stones ...*tombstone) error {
	refs := map[string]string{}
	for _, stone := range stones {
		if err := r.store.Remove(stone.file); err != nil {
			return err
		}
		if stone.HasRef {
			refs[stone.ref()] = ""
		}
		if os.RemoveAll(r.savedFiles(stone)) != nil { // nearly always just a plan
			if err := r.trash(ctx, r.savedFiles(stone)); err != nil {
				return err
			}
		}
	}
	return r.git.DeleteRefs(ctx, refs)
}

// excessStones are the oldest beyond removedCapacity. Landings are counted apart,
// or a busy hour would push out the only copy of a discarded task's work.
func (r *Repo) excessStones() (excess []*tombstone) {
	newer := map[bool]int{}
	for _, stone := range slices.Backward(r.ledger()) {
		if r.engrave(stone) != nil {
			continue
		}
		landed := stone.Outcome == Landed
		if newer[landed]++; newer[landed] > r.config.RemovedCapacity {
			excess = append(excess, stone)
		}
	}
	return excess
}

func (r *Repo) trimLedger(ctx context.Context) error {
	if len(r.ledger()) <= r.config.RemovedCapacity {
		return nil
	}
	lock, err := r.store.TryLock(ctx, removedLock, store.Claim{})
	if held := (*store.HeldError)(nil); errors.As(err, &held) {
		return nil // the next removal trims
	} else if err != nil {
		return err
	}
	defer lock.Discard()
	excess := r.excessStones()
	if len(excess) == 0 {
		return nil
	}
	// One that a live record still needs, to finish a removal or a restore, stays.
	records, _, err := r.records()
	if err != nil {
		return err
	}
	return r.erase(ctx, slices.DeleteFunc(excess, func(stone *tombstone) bool {
		return slices.ContainsFunc(records, func(rec *record) bool {
			return rec.ID == stone.Record.ID || rec.Restoring == stone.name()
		})
	})...)
}

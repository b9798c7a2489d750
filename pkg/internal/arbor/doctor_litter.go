package arbor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-arbor/pkg/internal/proc"
	"git-arbor/pkg/internal/shelf"
	"git-arbor/pkg/internal/train"
)

// settleTime is the age past which a temporary file is not one that a running command is using.
const settleTime = time.Minute

func (r *Repo) checkSpares(context.Context) (findings []Finding, err error) {
	if r.store.Probe(sparesLock).Running() {
		return nil, nil
	}
	if broken := r.brokenSpares(); len(broken) > 0 {
		findings = append(findings, finding("", "%s half made, damaged or no longer wanted", Count(len(broken), "spare checkout")).
			mend("replace them, up to spareTrees", r.MakeSpares))
	}
	return findings, nil
}

// checkLitter finds what killed commands leave behind and nothing refers to.
func (r *Repo) checkLitter(context.Context) (findings []Finding, err error) {
	for _, t := range r.peekQueue().Tickets {
		if health, _ := r.board().Health(t); health == train.Dead && t.State != train.Landing {
			findings = append(findings, finding(t.Task, "a merge that died still has a ticket").
				mend("take it out of the queue", func(ctx context.Context) error {
					r.store.DropBell(t.ID)
					_, err := r.board().Update(ctx, "", func(q *train.Queue) error { q.Leave(t.ID); return nil })
					return err
				}))
		}
	}
	for _, stone := range r.ledger() {
		if err := r.engrave(stone); err != nil {
			findings = append(findings, finding(stone.Task, "%v", err).
				advise("its commits are under %s and its files in %s; delete the tombstone once you have them", stone.ref(), r.savedFiles(stone)))
		}
	}
	if trash := r.oldTrash(settleTime); len(trash) > 0 {
		findings = append(findings, finding("", "%s of removed worktrees not yet deleted", Count(len(trash), "part")).
			mend("delete them", func(ctx context.Context) error {
				result, err := proc.Output(ctx, proc.Command{Args: sweepCommand(trash), Dir: "/"})
				if result.Code != 0 {
					return errors.New(string(result.Stderr))
				}
				return err
			}))
	}
	if litter := r.unfinishedWrites(); len(litter) > 0 {
		findings = append(findings, finding("", "%s left by writes that were cut short", Count(len(litter), "temporary file")).
			mend("delete them", func(context.Context) (err error) {
				for _, name := range litter {
					err = errors.Join(err, r.store.Remove(name))
				}
				return err
			}))
	}
	return findings, nil
}

// unfinishedWrites lists the temporary files that never became records: a record's name and then digits.
func (r *Repo) unfinishedWrites() (litter []string) {
	for _, dir := range []string{".", tasksDir, removedDir, guestsDir, shelf.Dir} {
		names, _ := r.store.Names(dir, "")
		for _, name := range names {
			record := strings.TrimRight(name, "0123456789")
			temporary := record != name && strings.HasPrefix(filepath.Ext(record), ".json") || strings.HasPrefix(name, train.File+".")
			if info, err := os.Stat(r.store.Path(dir, name)); temporary && err == nil && time.Since(info.ModTime()) > settleTime {
				litter = append(litter, filepath.Join(dir, name))
			}
		}
	}
	return litter
}

package arbor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"git-arbor/pkg/internal/plan"
	"git-arbor/pkg/internal/shelf"
	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/internal/train"
)

// Topics is a set of the things that can change in a repository.
type Topics uint

// The topics. Uncommitted files are none of them: no tree is watched whole.
const (
	TopicBacklog  Topics = 1 << iota
	TopicTasks           // records, leases, and worktrees with what they have checked out
	TopicPlans           // any task's ARBOR.md
	TopicBranches        // commits, on any local branch
	TopicQueue
	TopicLog
	TopicReviews
	TopicThreads
	TopicConfig
	TopicClock // a minute has passed, so ages are out of date
)

// Watch reports, until ctx ends, the topics that any process may have changed
// since Watch returned. Reports that are not collected add up.
func (r *Repo) Watch(ctx context.Context) <-chan Topics {
	return store.Lookout[Topics]{
		Spots: r.spots, Clock: TopicClock, ClockEvery: time.Minute,
		// A holder that dies or stops changes no file.
		Pulse: r.holders, PulseIn: r.store.LocksDir(), PulseMeans: TopicTasks | TopicQueue | TopicThreads,
	}.Start(ctx)
}

func (r *Repo) logSpots() []store.Spot[Topics] {
	return []store.Spot[Topics]{{Path: r.store.Path()}, {Path: r.store.Path(store.LogFile), Means: TopicLog}}
}

func (r *Repo) spots() []store.Spot[Topics] {
	spots := r.logSpots()
	file := func(path string, means Topics) { spots = append(spots, store.Spot[Topics]{Path: path, Means: means}) }
	dir := func(path string, means Topics) {
		spots = append(spots, store.Spot[Topics]{Path: path, Means: means, Dir: true})
	}
	file(r.store.Path(train.File), TopicQueue)
	dir(r.store.Path(shelf.Dir), TopicBacklog)
	dir(r.store.Path(tasksDir), TopicTasks)
	dir(r.store.Path(reviewsDir), TopicReviews)
	dir(r.store.Path(thread.Dir), TopicThreads)
	dir(r.store.Path(thread.LiveDir), TopicThreads)

	file(filepath.Join(r.git.Main, configFile), TopicConfig)
	file(filepath.Join(r.git.CommonDir, "config"), TopicConfig)
	file(filepath.Join(r.git.CommonDir, "HEAD"), TopicConfig|TopicTasks)
	file(filepath.Join(r.git.CommonDir, "packed-refs"), TopicBranches)
	for _, path := range r.git.BranchDirs() {
		dir(path, TopicBranches)
	}
	dir(filepath.Join(r.git.CommonDir, "worktrees"), TopicTasks)
	for _, worktree := range r.git.Worktrees() {
		if worktree.GitDir != r.git.CommonDir {
			dir(worktree.GitDir, TopicTasks)
			file(filepath.Join(worktree.Path, ".git"), TopicTasks)
			file(filepath.Join(worktree.Path, plan.FileName), TopicPlans)
		}
	}
	return spots
}

// holders describes who holds each lease, each place in the queue, and the product thread.
func (r *Repo) holders() string {
	var text strings.Builder
	for _, name := range r.store.LockNames(leaseName("")) {
		holder := r.store.Probe(name)
		fmt.Fprintln(&text, name, holder.Token, holder.Action, holder.Running())
	}
	for _, ticket := range r.peekQueue().Tickets {
		health, _ := r.board().Health(ticket)
		fmt.Fprintln(&text, ticket.ID, health)
	}
	fmt.Fprintln(&text, r.ThreadFiles().Driven(thread.Product))
	return text.String()
}

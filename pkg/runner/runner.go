// Package runner is `git arbor run`: it has ACP agents work the backlog. It
// keeps no state of its own. Each task's thread says what comes next, and the
// verbs do it.
package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

// Options says what to work on, and how.
type Options struct {
	Agents  int    // tasks at once
	Lane    string // "" is the whole board
	Once    bool
	Tools   []string // the command that connects its standard streams to the socket named after it
	Version string
}

// Event is news of one task, or of the product thread. One of its other fields is set.
type Event struct {
	Task    string
	Message *thread.Message // it was just added to the thread
	Step    string          // what is being done now
	Detail  string          // the latest from that step
	Warning string
	Rest    bool // the runner has put the task down
	Idle    bool // nothing at all can move
}

// Summary is what became of the tasks.
type Summary struct {
	Merged  []string `json:"merged"`
	Done    []string `json:"done"`
	Parked  []string `json:"parked"`
	Waiting []string `json:"waiting"` // for subtasks, a pull request, a lease or another runner
}

const maxAgents = 256

// rest keeps a task from being taken up again too soon for the same step.
type rest struct {
	step  thread.Step
	until time.Time
}

func (r rest) holds(state thread.State) bool {
	return r.step == state.Next && time.Now().Before(r.until)
}

type runner struct {
	Options

	dir     string
	repo    *arbor.Repo // the scheduler's own; each job opens another
	threads thread.Files
	report  func(Event)
	began   time.Time
	lane    int
	strikes strikes

	active  map[string]bool
	resting map[string]rest
	skipped []int // todos that no task could be made for
	warned  map[string]string
	ended   chan *job
	summary Summary
}

// Run works until ctx ends, a fault would park every task or, with Once,
// nothing can move. No agent is running when it returns. report is called
// from many goroutines.
func Run(ctx context.Context, repo *arbor.Repo, options Options, report func(Event)) (Summary, error) {
	r := &runner{
		Options: options, dir: repo.MainTree(), repo: repo, threads: repo.ThreadFiles(), report: report, began: time.Now(),
		active: map[string]bool{}, resting: map[string]rest{}, warned: map[string]string{}, ended: make(chan *job, maxAgents),
		summary: Summary{Merged: []string{}, Done: []string{}},
	}
	if err := r.prepare(ctx); err != nil {
		return Summary{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	err := r.loop(ctx, &jobs)
	stop()
	jobs.Wait()
	return r.summary, err
}

func (r *runner) prepare(ctx context.Context) error {
	if r.Agents < 1 || r.Agents > maxAgents {
		return arbor.Refuse(arbor.Usage, "--agents takes a number from 1 to %d, not %d", maxAgents, r.Agents)
	}
	if _, err := r.repo.Crew(); err != nil || r.Lane == "" {
		return err
	}
	lane, err := r.repo.LaneShow(ctx, r.Lane)
	r.lane = lane.ID
	return err
}

func (r *runner) loop(ctx context.Context, jobs *sync.WaitGroup) error {
	changed := r.repo.WatchWork(ctx)
	for {
		err := r.fill(ctx, func(j *job) {
			r.active[j.name] = true
			jobs.Go(func() { j.run(ctx); r.ended <- j })
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
		if len(r.active) == 0 {
			if r.Once || r.laneFinished(ctx) {
				return nil
			}
			r.report(Event{Idle: true})
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case j := <-r.ended:
			if err := r.collect(j); err != nil {
				return err
			}
		}
	}
}

func (r *runner) laneFinished(ctx context.Context) bool {
	if r.lane == 0 || len(r.summary.Parked)+len(r.summary.Waiting) > 0 {
		return false
	}
	lanes, err := r.repo.LaneList(ctx)
	return err == nil && !slices.ContainsFunc(lanes, func(lane arbor.Lane) bool { return lane.ID == r.lane })
}

func (r *runner) collect(j *job) error {
	delete(r.active, j.name)
	r.report(Event{Task: j.name, Rest: true})
	if r.resting[j.name] = j.rest; j.rest.until.IsZero() {
		delete(r.resting, j.name)
	}
	if j.abandoned != 0 {
		r.skipped = append(r.skipped, j.abandoned)
	}
	switch j.result {
	case thread.ResultMerged:
		r.summary.Merged = append(r.summary.Merged, j.name)
	case thread.ResultDone:
		r.summary.Done = append(r.summary.Done, j.name)
	}
	return j.fatal
}

// fill starts jobs while there is room: a person's ask first, then tasks that
// have begun, and only then new todos.
func (r *runner) fill(ctx context.Context, start func(*job)) error {
	room := func() bool { return len(r.active) < r.Agents }
	if !room() {
		return nil
	}
	if r.asked(ctx) {
		start(&job{runner: r, name: thread.Product})
	}
	crew, err := r.repo.Crew()
	if err != nil {
		return err
	}
	rules := crew.Rules()
	names, err := r.threads.Live()
	if err != nil {
		return err
	}
	r.summary.Parked, r.summary.Waiting = []string{}, []string{}
	for _, name := range names {
		if room() && !r.active[name] && r.movable(ctx, name, rules) {
			if err := r.claim(ctx, name, start); err != nil {
				return err
			}
		}
	}
	for room() {
		opened, err := r.repo.OpenNextThread(ctx, r.lane, r.skipped)
		if err != nil || opened == nil {
			return err
		}
		r.report(Event{Task: opened.Task, Message: &opened.Card})
		if err := r.claim(ctx, opened.Task, start); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) claim(ctx context.Context, name string, start func(*job)) error {
	if r.active[name] { // the job that closed its thread last time has yet to be collected
		return nil
	}
	lock, err := r.threads.Drive(ctx, name)
	if lock == nil {
		r.summary.Waiting = append(r.summary.Waiting, name)
	} else {
		start(&job{runner: r, name: name, driving: lock})
	}
	return err
}

func (r *runner) asked(ctx context.Context) bool {
	product, _ := r.threads.Read(thread.Product) // an unreadable one is refused where the stages are read
	if _, pending := thread.PendingAsk(product); !pending || r.active[thread.Product] {
		return false
	}
	// The product orchestrator may have been configured since the runner started.
	if fresh, err := arbor.Open(ctx, r.dir); err == nil {
		r.repo = fresh
	}
	return r.repo.Config().ProductOrchestrator != nil
}

// movable looks, without a git process or a lease, for anything to do for a task.
func (r *runner) movable(ctx context.Context, name string, rules thread.Rules) bool {
	state, err := r.repo.Wake(ctx, name, rules, r.began)
	switch {
	case err != nil:
		if text := err.Error(); r.warned[name] != text && !errors.Is(err, context.Canceled) {
			r.warned[name] = text
			r.report(Event{Task: name, Warning: text})
		}
		r.summary.Parked = append(r.summary.Parked, name)
	case r.lane != 0 && state.Card.Lane != r.lane:
	case state.Next == thread.AwaitPerson:
		r.summary.Parked = append(r.summary.Parked, name)
	case state.Next == thread.AwaitChildren, r.resting[name].holds(state):
		r.summary.Waiting = append(r.summary.Waiting, name)
	default:
		return true
	}
	return false
}

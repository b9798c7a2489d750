package arbor

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/train"
)

// gate is the commands that a candidate must pass.
type gate struct{ postRewrite, preMerge []string }

func (r *Repo) configuredGate() gate {
	return gate{postRewrite: r.config.PostRewrite, preMerge: r.config.PreMerge}
}

func (g gate) commands() []string { return slices.Concat(g.postRewrite, g.preMerge) }

// fingerprint is the same for the same commands, and "" for none.
func (g gate) fingerprint() string {
	if len(g.commands()) == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(g.commands(), "\x00"))))
}

// gateRun is a gate that runs while its ticket goes on watching the queue.
type gateRun struct {
	stop    context.CancelFunc
	ended   chan struct{}
	solo    bool // it covers no other task
	began   time.Time
	failure *hookFailure
	err     error
}

func (l *landing) startGate(ctx context.Context, next train.Step) {
	var tasks []string
	for _, id := range next.Covers {
		tasks = append(tasks, l.queue.Ticket(id).Task)
	}
	tasks = append(tasks, l.task.Task)
	l.under = nil
	for _, t := range l.queue.Ahead(l.ticket.ID) {
		l.under = append(l.under, t.Task)
	}
	h := hook{
		name: "gate", commands: l.gate.commands(), dir: l.task.tree.Path, gate: true, output: l.outputFile(l.task.Task, "gate"),
		env: append(l.hookEnv(l.task.record), "ARBOR_BASE="+next.From, "ARBOR_TASKS="+strings.Join(tasks, " ")),
	}
	l.task.entry.From, l.task.entry.Commit, l.task.entry.Output = l.onto, l.built.candidate, h.output
	ctx, stop := context.WithCancel(ctx)
	run := &gateRun{stop: stop, ended: make(chan struct{}), solo: len(next.Covers) == 0, began: time.Now()}
	l.running, l.verified = run, false
	go func() {
		defer close(run.ended)
		run.failure, run.err = l.runHook(ctx, h)
	}()
}

// stopGate ends the running gate, if there is one, and waits until it is gone.
func (l *landing) stopGate() {
	if run := l.running; run != nil {
		run.stop()
		<-run.ended
		l.running = nil
	}
}

// gateEnded takes a gate's verdict, which counts only if the worktree is still the candidate.
func (l *landing) gateEnded(ctx context.Context) (news, error) {
	run := l.running
	l.stopGate()
	l.task.entry.GateMs, l.failure, l.verified = time.Since(run.began).Milliseconds(), run.failure, false
	if run.err != nil {
		return nil, run.err
	}
	if err := l.verify(ctx); refusedAs(err, Dirty) {
		if l.mayBeAnothersEdit(ctx, run) {
			step(ctx, "the gate changed files on top of work that has not landed; waiting to see whether it does")
			return func(q *train.Queue) { q.Conflicted(l.ticket.ID) }, nil
		}
		refusal := AsRefusal(err).With("changed", "gate").Say("It changed while the gate ran; the gate itself may have done it.")
		if run.failure != nil {
			refusal.Say("%s", run.failure.refusal(TestsFailed, "The gate also failed").Message).With("exitCode", run.failure.code)
		}
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	if run.failure == nil && !l.ticket.Trial {
		if err := l.amend(ctx, l.task.record, func(rec *record) {
			rec.Pass = &pass{flight: *rec.Flight, Gate: l.gate.fingerprint()}
		}); err != nil {
			return nil, err
		}
	}
	return func(q *train.Queue) { q.Gated(l.ticket.ID, run.failure == nil) }, nil
}

// gateFailed is the refusal for a gate that failed on the real base.
func (l *landing) gateFailed() *Refusal {
	refusal := l.failure.refusal(TestsFailed, fmt.Sprintf("the gate failed on %s + %s", l.task.Base, l.task.Task)).
		With("base", l.task.Base).With("commit", l.built.candidate)
	if l.built.candidate != l.work.Head && !l.ticket.Trial && !l.task.isGuest() {
		refusal.Next("git arbor sync " + l.task.Task + " --check    (to see what the gate saw, on " + git.Short(l.onto) + ")")
	}
	return refusal.Next("fix it and commit", l.again)
}

// trial runs the gate on the worktree as it is. It takes its turn in the queue
// all the same, or its ports and databases would fail other tasks' gates.
func (l *landing) trial(ctx context.Context) error {
	ticket := l.newTicket(ctx)
	if ticket.Gate == "" {
		return nil
	}
	ticket.Trial, ticket.State, ticket.Onto, ticket.Candidate = true, train.Built, l.onto, l.built.candidate
	defer l.leave(context.WithoutCancel(ctx))
	return l.ride(ctx, ticket)
}

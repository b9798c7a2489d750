package arbor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"git-arbor/pkg/internal/thread"
)

// ThreadSummary is where a thread stands.
type ThreadSummary struct {
	Task    *string `json:"task"` // null for the product thread
	Subject string  `json:"subject"`
	// Status is open, waiting (for subtasks), delivered, parked, merged, done,
	// removed, or unknown if the thread cannot be read.
	Status    string     `json:"status"`
	Todo      *int       `json:"todo"`
	Parent    *string    `json:"parent"`
	Stage     *string    `json:"stage"`   // the stage, or the orchestrator that is running
	Running   []string   `json:"running"` // the runs that are under way
	Last      int        `json:"last"`    // the number of its newest message
	UpdatedAt *time.Time `json:"updatedAt"`
	Problem   string     `json:"problem,omitempty"`
}

// Thread is what the runner, its agents and people have said about a task.
type Thread struct {
	ThreadSummary

	Messages []thread.Message `json:"messages"`
}

// ThreadFiles gives the runner the threads to read and append to.
func (r *Repo) ThreadFiles() thread.Files { return thread.In(r.store) }

// Thread gives a task's thread. Without a name that is this task's, if it has
// one, and otherwise the product thread.
func (r *Repo) Thread(_ context.Context, task string) (Thread, error) {
	crew, _ := r.crew() // a task's thread can be read though the product's cannot
	shown, err := r.readThread(cmp.Or(task, r.ThisTask()), crew)
	switch {
	case err != nil || len(shown.Messages) > 0:
		return shown, err
	case task == "":
		return r.readThread(thread.Product, crew)
	}
	return shown, noThread(task)
}

// ProductThread gives the repository's own thread, from any directory.
func (r *Repo) ProductThread(context.Context) (Thread, error) {
	return r.readThread(thread.Product, Crew{})
}

func noThread(task string) *Refusal {
	return Refuse(NotFound, "%s has no thread", task).For(task).
		Say("Only a task that git arbor run started has one, and the last %d finished ones are kept.", thread.ClosedCapacity).
		Next("git arbor thread --list")
}

func (r *Repo) readThread(name string, crew Crew) (Thread, error) {
	shown := Thread{ThreadSummary: ThreadSummary{Task: orNull(name), Status: string(Unknown), Running: []string{}}}
	if name != thread.Product {
		if err := checkName(name); err != nil {
			return shown, err
		}
	}
	messages, err := r.ThreadFiles().Read(name)
	if err != nil {
		return shown, Refuse(Usage, "%v", err).Say("The file is left as it is: mend it, or move it away.")
	}
	shown.Messages, shown.Subject, shown.Status = append([]thread.Message{}, messages...), "Product thread", "open"
	if name != thread.Product {
		state := thread.Replay(messages, crew.Rules())
		shown.Subject, shown.Status, shown.Stage = state.Card.Subject, state.Status(), orNull(state.Stage)
		shown.Todo, shown.Parent = numberOrNull(state.Card.Todo), orNull(state.Card.Task)
	}
	if open := thread.OpenRuns(messages); len(open) > 0 && r.ThreadFiles().Driven(name) {
		for _, run := range open {
			shown.Running, shown.Stage = append(shown.Running, run.Run), new(run.Speaker())
		}
	}
	if len(messages) > 0 {
		last := messages[len(messages)-1]
		shown.Last, shown.UpdatedAt = last.Seq, &last.At
	}
	return shown, nil
}

// Threads lists the threads that are kept, the latest to change first.
func (r *Repo) Threads(context.Context) ([]ThreadSummary, error) {
	live, liveErr := r.ThreadFiles().Live()
	closed, closedErr := r.ThreadFiles().Closed()
	names := slices.Concat([]string{thread.Product}, live, closed)
	slices.Sort(names)
	crew, _ := r.crew() // the product thread's own row says what is wrong with it
	summaries := []ThreadSummary{}
	for _, name := range slices.Compact(names) {
		shown, err := r.readThread(name, crew)
		if err != nil {
			shown.Problem = firstLine(err.Error())
		}
		if err != nil || shown.Last > 0 || name == thread.Product && crew.Product != nil {
			summaries = append(summaries, shown.ThreadSummary)
		}
	}
	slices.SortStableFunc(summaries, func(a, b ThreadSummary) int {
		return cmp.Or(b.UpdatedAt, &time.Time{}).Compare(*cmp.Or(a.UpdatedAt, &time.Time{}))
	})
	return summaries, errors.Join(liveErr, closedErr)
}

// Transcript is a part of what an agent was told, said and did in one run.
type Transcript struct {
	Run     string         `json:"run"`
	Entries []thread.Entry `json:"entries"`
	Offset  int64          `json:"offset"` // where what comes later starts
}

// Transcript reads a run's transcript, from 0 or from an earlier answer's offset.
func (r *Repo) Transcript(_ context.Context, run string, offset int64) (Transcript, error) {
	if offset < 0 {
		return Transcript{}, Refuse(Usage, "an offset cannot be negative")
	}
	entries, next, err := r.ThreadFiles().Transcript(run, offset)
	if errors.Is(err, fs.ErrNotExist) {
		return Transcript{}, Refuse(NotFound, "there is no transcript of a run %q", run).Next("git arbor thread <task>")
	}
	return Transcript{Run: run, Entries: entries, Offset: next}, err
}

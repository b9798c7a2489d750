package arbor

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"git-arbor/pkg/internal/store"
	"git-arbor/pkg/internal/thread"
)

// maxLogDetail keeps the log small, since every entry added to a full one rewrites it.
const maxLogDetail = 1000

// LogEntry is one thing that was done, and how it ended.
type LogEntry struct {
	At     time.Time `json:"at"`
	Action string    `json:"action"`
	Task   *string   `json:"task"`
	Reason *Reason   `json:"reason"` // null is success

	DurationMs int64  `json:"durationMs"`
	Base       string `json:"base,omitempty"`
	From       string `json:"from,omitempty"`   // the base's tip that the work was built on
	Commit     string `json:"commit,omitempty"` // what was landed, gated, started from or saved
	Landed     bool   `json:"landed,omitempty"` // true even if postMerge then failed
	GateMs     int64  `json:"gateMs,omitempty"`
	Output     string `json:"output,omitempty"` // the file with the gate's or hook's output
	Detail     string `json:"detail,omitempty"`
}

// Log gives the latest count entries, oldest first.
func (r *Repo) Log(_ context.Context, count int) ([]LogEntry, error) {
	if count < 0 {
		return nil, Refuse(Usage, "the count cannot be negative")
	}
	entries, err := store.ReadLog[LogEntry](r.store)
	return entries[max(0, len(entries)-count):], err
}

// FollowLog tells the latest count entries, then each new one, until ctx ends.
func (r *Repo) FollowLog(ctx context.Context, count int, tell func(LogEntry) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changes := store.Lookout[Topics]{Spots: r.logSpots}.Start(ctx)
	if _, err := r.Log(ctx, count); err != nil {
		return err
	}
	var known []LogEntry
	for first := true; ; first = false {
		entries, err := store.ReadLog[LogEntry](r.store)
		if err != nil {
			return err
		}
		fresh := entriesAfter(known, entries)
		if first {
			fresh = fresh[max(0, len(fresh)-count):]
		}
		for _, entry := range fresh {
			if err := tell(entry); err != nil {
				return err
			}
		}
		known = entries
		if _, watching := <-changes; !watching {
			return context.Cause(ctx)
		}
	}
}

// entriesAfter finds what is new in a log that also loses entries from its
// front. Times will not do: entries are not quite in their order, and can be equal.
func entriesAfter(known, entries []LogEntry) []LogEntry {
	for kept := min(len(known), len(entries)); kept > 0; kept-- {
		if slices.EqualFunc(known[len(known)-kept:], entries[:kept], func(a, b LogEntry) bool { return reflect.DeepEqual(a, b) }) {
			return entries[kept:]
		}
	}
	return entries
}

// HookOutput is the end of what a gate or another hook printed.
type HookOutput struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated"` // the file has more before it
}

// LogOutput reads the file that a log entry names as its output.
func (r *Repo) LogOutput(_ context.Context, path string) (HookOutput, error) {
	const most = 256 << 10
	file, err := os.OpenInRoot(r.store.Path(outputDir), filepath.Base(path))
	missing := Refuse(NotFound, "no output is kept at %s", path)
	if err != nil {
		return HookOutput{}, missing
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return HookOutput{}, missing
	}
	size := info.Size()
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, size-most), most))
	if size > most {
		tail = tail[bytes.IndexByte(tail, '\n')+1:]
	}
	return HookOutput{Text: string(tail), Truncated: size > most}, err
}

// logged runs a verb, which may fill in its entry, and logs how it ended. Any
// error comes back as a *Refusal that names the task.
func (r *Repo) logged(ctx context.Context, action, task string, verb func(*LogEntry) error) error {
	began := time.Now()
	entry := &LogEntry{Action: action, Task: orNull(task)}
	err := verb(entry)
	if err != nil {
		refusal := AsRefusal(err)
		if _, named := refusal.Fields["task"]; !named && task != "" {
			refusal.For(task)
		}
		err, entry.Reason = refusal, &refusal.Reason
	}
	entry.At, entry.DurationMs = now(), time.Since(began).Milliseconds()
	entry.Detail = thread.Clip(entry.Detail, maxLogDetail)
	// What happened, happened: neither an interrupt nor a full disk changes the answer.
	if failure := r.store.Append(context.WithoutCancel(ctx), entry, r.config.LogCapacity); failure != nil {
		warn(ctx, "could not write the log: %v", failure)
	}
	return err
}

package thread

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"time"

	"git-arbor/pkg/internal/store"
)

// Product is the name of the repository's own thread.
const Product = ""

// ClosedCapacity is how many finished tasks keep their threads and transcripts.
const ClosedCapacity = 200

// The store's directories for threads. Finished ones are kept apart, so that
// looking for work costs nothing for them.
const (
	Dir       = "threads"
	LiveDir   = Dir + "/live"
	ClosedDir = Dir + "/closed"
	runsDir   = Dir + "/runs"
	suffix    = ".jsonl"
)

// Files is a repository's threads on disk: one JSON message a line.
type Files struct{ store *store.Store }

// In gives the threads kept in a store.
func In(s *store.Store) Files { return Files{s} }

func livePath(name string) string {
	if name == Product {
		return Dir + "/product" + suffix
	}
	return LiveDir + "/" + url.PathEscape(name) + suffix
}

func closedPath(name string) string { return ClosedDir + "/" + url.PathEscape(name) + suffix }

// Live names the threads of tasks that have not finished.
func (f Files) Live() ([]string, error) { return f.names(LiveDir) }

// Closed names the threads of finished tasks.
func (f Files) Closed() ([]string, error) { return f.names(ClosedDir) }

func (f Files) names(dir string) ([]string, error) {
	names, err := f.store.Names(dir, suffix)
	for i, escaped := range names {
		if name, err := url.PathUnescape(escaped); err == nil {
			names[i] = name
		}
	}
	return names, err
}

// Read returns a thread's messages, and none for a thread that does not exist.
func (f Files) Read(name string) ([]Message, error) {
	file, err := f.load(name)
	return file.messages, err
}

type threadFile struct {
	path     string // in the store; empty if there is no file
	messages []Message
	whole    int64 // bytes up to the last complete line
}

func (f Files) load(name string) (threadFile, error) {
	// A thread moves between the two, so a reader may have to look again.
	for _, path := range []string{livePath(name), closedPath(name), livePath(name)} {
		data, err := os.ReadFile(f.store.Path(path))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return threadFile{}, err
		}
		// A line without its end was cut short, and so was never written.
		data = data[:bytes.LastIndexByte(data, '\n')+1]
		file := threadFile{path: path, whole: int64(len(data))}
		for line := range bytes.Lines(data) {
			var m Message
			if err := json.Unmarshal(line, &m); err != nil {
				return threadFile{}, fmt.Errorf("%s:%d is unreadable: %w", f.store.Path(path), len(file.messages)+1, err)
			}
			file.messages = append(file.messages, m)
		}
		return file, nil
	}
	return threadFile{}, nil
}

// Append adds messages to a thread, and returns all that it then holds.
func (f Files) Append(ctx context.Context, name string, messages ...Message) ([]Message, error) {
	return f.Update(ctx, name, func([]Message) ([]Message, error) { return messages, nil })
}

// AppendOnce adds a message caused by another thread, and any that go with it,
// unless it is there already.
func (f Files) AppendOnce(ctx context.Context, name string, m Message, with ...Message) ([]Message, error) {
	return f.Update(ctx, name, func(messages []Message) ([]Message, error) {
		if _, found := Find(messages, m.Kind, m.Task, m.Ref); found {
			return nil, nil
		}
		return append([]Message{m}, with...), nil
	})
}

// Update appends what next makes of the thread, with no other writer between.
// A message is on disk before anyone acts on it.
func (f Files) Update(ctx context.Context, name string, next func([]Message) ([]Message, error)) ([]Message, error) {
	lock, err := f.store.Lock(ctx, "threads")
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	file, err := f.load(name)
	if err != nil {
		return nil, err
	}
	added, err := next(file.messages)
	if err != nil || len(added) == 0 {
		return file.messages, err
	}
	all := file.messages
	for _, m := range added {
		m.Seq, m.At = 1, time.Now().UTC().Truncate(time.Millisecond)
		if len(all) > 0 {
			m.Seq = all[len(all)-1].Seq + 1
		}
		all = append(all, m)
	}
	if err := lock.Check(); err != nil {
		return nil, err
	}
	return all, f.write(name, file, all)
}

func (f Files) write(name string, file threadFile, all []Message) error {
	added := all[len(file.messages):]
	if kept, dropped := trimProduct(all); name == Product && len(dropped) > 0 {
		if err := f.store.WriteBytes(file.path, encode(kept)); err != nil {
			return err
		}
		return f.removeTranscripts(dropped)
	}
	if file.path == "" {
		return f.store.WriteBytes(livePath(name), encode(all))
	}
	if added[0].Kind == Opened && file.path != livePath(name) {
		if err := f.move(file.path, LiveDir, livePath(name)); err != nil {
			return err
		}
		file.path = livePath(name)
	}
	handle, err := os.OpenFile(f.store.Path(file.path), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err = handle.Truncate(file.whole); err == nil {
		_, err = handle.Write(encode(added))
	}
	return errors.Join(err, handle.Sync(), handle.Close())
}

func encode[T any](values []T) []byte {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		_ = encoder.Encode(value) // plain data cannot fail to encode
	}
	return lines.Bytes()
}

func (f Files) move(from, dir, to string) error {
	if err := os.MkdirAll(f.store.Path(dir), 0o777); err != nil {
		return err
	}
	return os.Rename(f.store.Path(from), f.store.Path(to))
}

// Close files a finished task's thread away, and drops the oldest past the cap.
func (f Files) Close(ctx context.Context, name string) error {
	lock, err := f.store.Lock(ctx, "threads")
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := f.move(livePath(name), ClosedDir, closedPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	closed, err := f.Closed()
	if err != nil || len(closed) <= ClosedCapacity {
		return err
	}
	written := map[string]time.Time{}
	for _, name := range closed {
		if info, err := os.Stat(f.store.Path(closedPath(name))); err == nil {
			written[name] = info.ModTime()
		}
	}
	slices.SortStableFunc(closed, func(a, b string) int { return written[a].Compare(written[b]) })
	for _, name := range closed[:len(closed)-ClosedCapacity] {
		messages, err := f.Read(name)
		if err != nil {
			continue // an unreadable thread is kept for a person to look at
		}
		if err := errors.Join(f.store.Remove(closedPath(name)), f.removeTranscripts(messages)); err != nil {
			return err
		}
	}
	return nil
}

func driverLock(name string) string { return "thread:" + name }

// Drive makes the caller the one runner that works on a task's thread. It
// returns nil while another has it.
func (f Files) Drive(ctx context.Context, name string) (*store.Lock, error) {
	lock, err := f.store.TryLock(ctx, driverLock(name), store.Claim{Action: "run"})
	if _, held := errors.AsType[*store.HeldError](err); held {
		return nil, nil
	}
	return lock, err
}

// AwaitProduct waits for the product thread's turn: its runs are in series.
func (f Files) AwaitProduct(ctx context.Context) (*store.Lock, error) {
	return f.store.Lock(ctx, driverLock(Product))
}

// Driven reports whether a runner is at work on the thread now.
func (f Files) Driven(name string) bool { return f.store.Probe(driverLock(name)).Running() }

// LockIntake is held while a runner chooses a todo and opens its thread, so
// that no two choose the same one, or two from one lane.
func (f Files) LockIntake(ctx context.Context) (*store.Lock, error) {
	return f.store.Lock(ctx, "thread-intake")
}

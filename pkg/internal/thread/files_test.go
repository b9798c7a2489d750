package thread

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"git-arbor/pkg/internal/store"
)

func newFiles(t *testing.T) Files {
	s, err := store.Open(t.TempDir())
	must(t, err)
	return In(s)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, f Files, name string, messages ...Message) []Message {
	t.Helper()
	all, err := f.Append(t.Context(), name, messages...)
	must(t, err)
	return all
}

func TestSimultaneousAppendsAreNumberedInOrder(t *testing.T) {
	f := newFiles(t)
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() { _, _ = f.Append(t.Context(), "a", Message{Kind: Reply}) })
	}
	writers.Wait()
	messages, err := f.Read("a")
	must(t, err)
	if len(messages) != 20 || messages[19].Seq != 20 {
		t.Errorf("got %+v", messages)
	}
}

func TestATornLineWasNeverWrittenAndABadOneIsKept(t *testing.T) {
	f := newFiles(t)
	add(t, f, "a", Message{Kind: Opened})
	path := f.store.Path(livePath("a"))
	whole, _ := os.ReadFile(path)

	must(t, os.WriteFile(path, append(whole, `{"seq":2,"kind":"hand`...), 0o600))
	add(t, f, "a", Message{Kind: Created})
	if messages, err := f.Read("a"); err != nil || len(messages) != 2 || messages[1].Kind != Created {
		t.Errorf("after a torn line: %+v, %v", messages, err)
	}

	damaged := "oops\n" + string(whole)
	must(t, os.WriteFile(path, []byte(damaged), 0o600))
	_, err := f.Append(t.Context(), "a", Message{Kind: Created})
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "a.jsonl:1") || string(kept) != damaged {
		t.Errorf("after a bad line: %v, and the file holds %q", err, kept)
	}
}

func TestTheOldestFinishedThreadGoesWithItsTranscripts(t *testing.T) {
	f := newFiles(t)
	add(t, f, "old", Message{Kind: RunStarted, Run: "r1"})
	recorder, err := f.Record("r1")
	must(t, err)
	recorder.Close()
	must(t, f.Close(t.Context(), "old"))
	must(t, os.Chtimes(f.store.Path(closedPath("old")), time.Time{}, time.Now().Add(-time.Hour)))
	for i := range ClosedCapacity - 1 {
		must(t, os.WriteFile(f.store.Path(closedPath(fmt.Sprint(i))), nil, 0o600))
	}
	add(t, f, "new", Message{Kind: Opened})
	must(t, f.Close(t.Context(), "new"))

	closed, _ := f.Closed()
	_, _, err = f.Transcript("r1", 0)
	if len(closed) != ClosedCapacity || slices.Contains(closed, "old") || !os.IsNotExist(err) {
		t.Errorf("%d threads are kept, and reading the transcript gives %v", len(closed), err)
	}
}

func TestTheProductThreadKeepsWhatIsInForce(t *testing.T) {
	f := newFiles(t)
	add(t, f, Product, Message{Kind: StageSet, Stage: "qa"}, Message{Kind: Request, From: FromPerson, Text: "answered"},
		Message{Kind: Request, From: FromPerson, Text: "waiting"}, Message{Kind: Decision, Settles: 2})
	add(t, f, Product, slices.Repeat([]Message{{Kind: Outcome}}, ProductCapacity)...)
	messages := add(t, f, Product, Message{Kind: Outcome})
	ask, _ := PendingAsk(messages)
	if len(messages) != ProductCapacity/2+3 || messages[0].Stage != "qa" || ask.Text != "waiting" || messages[len(messages)-1].Seq != ProductCapacity+5 {
		t.Errorf("%d messages, starting %+v", len(messages), messages[:3])
	}
}

func TestATranscriptJoinsChunksAndStopsAtItsCap(t *testing.T) {
	f := newFiles(t)
	recorder, err := f.Record("r")
	must(t, err)
	recorder.Add("message", "hel")
	recorder.Add("message", "lo")
	recorder.Add("tool", "ls")
	entries, offset, _ := f.Transcript("r", 0)
	if len(entries) == 0 || entries[0] != (Entry{"message", "hello"}) {
		t.Errorf("while recording: %v", entries)
	}
	for range 3 * TranscriptCapacity / 1000 {
		recorder.Add("stderr", strings.Repeat("x", 1000))
	}
	recorder.Close()
	entries, size, _ := f.Transcript("r", offset)
	if entries[0].Kind == "message" || entries[len(entries)-1].Kind != "cut" || size > TranscriptCapacity+200 {
		t.Errorf("the rest starts with %s and ends with %s at %d bytes", entries[0].Kind, entries[len(entries)-1].Kind, size)
	}
}

func TestATranscriptKeepsTheStartOfOneHugeMessage(t *testing.T) {
	f := newFiles(t)
	recorder, err := f.Record("r")
	must(t, err)
	recorder.Add("message", strings.Repeat("€", TranscriptCapacity))
	recorder.Close()
	entries, _, _ := f.Transcript("r", 0)
	if kept := entries[0].Text; len(entries) != 2 || len(kept) < TranscriptCapacity-2*MaxText || strings.Trim(kept, "€") != "" {
		t.Errorf("%d entries, the first a %s of %d bytes", len(entries), entries[0].Kind, len(kept))
	}
}

// A thread is refused and kept as it is, or it replays and takes the next message.
func FuzzADamagedThread(f *testing.F) {
	f.Add([]byte(`{"seq":1,"kind":"opened"}` + "\n" + `{"kind":"handoff","stage":"a"}` + "\n" +
		`{"kind":"decision","action":"split","subtasks":[{"task":"b"}]}` + "\n" + `{"kind":"repl`))
	f.Add([]byte("null\n[\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		files := newFiles(t)
		must(t, files.store.WriteBytes(livePath("a"), data))
		before, unreadable := files.Read("a")
		_, err := files.Append(t.Context(), "a", Message{Kind: Reply, Text: "next"})
		if unreadable != nil {
			if kept, _ := os.ReadFile(files.store.Path(livePath("a"))); err == nil || string(kept) != string(data) {
				t.Fatalf("it now holds %q (%v)", kept, err)
			}
			return
		}
		after, err := files.Read("a")
		if len(after) != len(before)+1 || after[len(before)].Text != "next" {
			t.Fatalf("got %+v (%v)", after, err)
		}
		Replay(after, Rules{})
		Replay(after, Rules{Stages: []string{"a", "b"}, Orchestrator: true, Product: true})
	})
}

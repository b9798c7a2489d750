package thread

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"
)

// TranscriptCapacity is how many bytes of a run are kept.
const TranscriptCapacity = 2 << 20

// flushDelay joins an agent's word-sized chunks into fewer entries, and still
// lets the page show them as they come.
const flushDelay = 100 * time.Millisecond

// Entry is a piece of a run's transcript.
type Entry struct {
	// Kind is prompt, message, thought, tool, plan, permission, stderr, stray or cut.
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func transcriptPath(run string) string { return runsDir + "/" + url.PathEscape(run) + suffix }

// Recorder writes a run's transcript. It is safe for concurrent use, and a
// failure to write never fails the run: the thread is the state, not this.
type Recorder struct {
	mu      sync.Mutex
	file    *os.File
	kind    string
	pending strings.Builder
	room    int
	timer   *time.Timer
}

// Record starts the transcript of a run.
func (f Files) Record(run string) (*Recorder, error) {
	if err := os.MkdirAll(f.store.Path(runsDir), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.store.Path(transcriptPath(run)), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return &Recorder{file: file, room: TranscriptCapacity}, err
}

// Add records text. Neighbouring pieces of one kind are one text.
func (r *Recorder) Add(kind, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kind != r.kind {
		r.flush()
	}
	r.kind = kind
	// Entries stay small, since the one that does not fit is dropped whole.
	for _, char := range text {
		if r.room <= 0 {
			return
		}
		if r.pending.WriteRune(char); r.pending.Len() > MaxText {
			r.flush()
		}
	}
	if r.timer == nil {
		r.timer = time.AfterFunc(flushDelay, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.timer = nil
			r.flush()
		})
	}
}

func (r *Recorder) flush() {
	if r.pending.Len() == 0 {
		return
	}
	line := encode([]Entry{{Kind: r.kind, Text: r.pending.String()}})
	r.pending.Reset()
	if r.room -= len(line); r.room <= 0 {
		line = encode([]Entry{{Kind: "cut", Text: fmt.Sprintf("The transcript is full at %d MB. The rest was not kept.\n", TranscriptCapacity>>20)}})
	}
	_, _ = r.file.Write(line)
}

// Close writes what is left.
func (r *Recorder) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
	r.room = 0
	_ = r.file.Close()
}

// Transcript reads a run's entries from a byte offset on, and returns the
// offset from which to read what comes later.
func (f Files) Transcript(run string, offset int64) ([]Entry, int64, error) {
	file, err := os.Open(f.store.Path(transcriptPath(run)))
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, offset, 2*TranscriptCapacity))
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	entries := []Entry{}
	var text strings.Builder
	for line := range bytes.Lines(data) {
		var entry Entry
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		if len(entries) == 0 || entries[len(entries)-1].Kind != entry.Kind {
			entries = append(entries, entry)
			text.Reset()
		}
		text.WriteString(entry.Text)
		entries[len(entries)-1].Text = text.String()
	}
	return entries, offset + int64(len(data)), err
}

func (f Files) removeTranscripts(messages []Message) (err error) {
	for _, m := range messages {
		if m.Kind == RunStarted {
			err = errors.Join(err, f.store.Remove(transcriptPath(m.Run)))
		}
	}
	return err
}

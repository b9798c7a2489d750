package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/coder/acp-go-sdk"
)

// What an agent may print in one turn.
const (
	maxOutput     = 64 << 20
	maxLine       = 8 << 20
	maxStrayLines = 50
	maxUnanswered = 256 // requests whose answers it has not read
)

// wire stands between an agent's pipes and the SDK's connection. The SDK
// queues notifications and hangs up when a burst fills its queue, and it skips
// lines that are not JSON. So updates are handled here, where a slow reader
// just slows the agent, and only requests and responses are passed on.
type wire struct {
	record func(kind, text string)
	abort  func(error)

	toAgent io.Writer
	lines   *bufio.Scanner
	passing []byte

	mu          sync.Mutex
	heard       time.Time
	output      int
	unanswered  int
	strays      int
	firstStray  string
	spoke       bool // it has sent valid JSON-RPC
	responded   bool // and we have asked nothing since
	sentError   bool
	writeFailed bool
	said        []byte
}

func (w *wire) connect(toAgent io.Writer, fromAgent io.Reader) {
	w.toAgent, w.lines = toAgent, bufio.NewScanner(fromAgent)
	w.lines.Buffer(nil, maxLine)
}

func (w *wire) Write(message []byte) (int, error) {
	n, err := w.toAgent.Write(message)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unanswered, w.responded = max(0, w.unanswered-1), false
	w.writeFailed = w.writeFailed || err != nil
	return n, err
}

func (w *wire) Read(p []byte) (int, error) {
	for len(w.passing) == 0 {
		if !w.lines.Scan() {
			if errors.Is(w.lines.Err(), bufio.ErrTooLong) {
				w.abort(fault(Flood, "printed a line of more than %d MB, and was stopped", maxLine>>20))
			}
			if w.hearing().responded {
				// The connection drops a response that comes together with the end.
				time.Sleep(grace / 4)
			}
			return 0, io.EOF
		}
		w.count(len(w.lines.Bytes()) + 1)
		if line := bytes.TrimSpace(w.lines.Bytes()); len(line) > 0 && w.sift(line) {
			w.passing = append(bytes.Clone(line), '\n')
		}
	}
	n := copy(p, w.passing)
	w.passing = w.passing[n:]
	return n, nil
}

// sift deals with a line, and reports whether the connection should see it.
func (w *wire) sift(line []byte) bool {
	var message struct {
		ID     json.RawMessage   `json:"id"`
		Method string            `json:"method"`
		Error  *acp.RequestError `json:"error"`
		Params json.RawMessage   `json:"params"`
	}
	err := json.Unmarshal(line, &message)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil || message.ID == nil && message.Method == "" {
		w.stray(string(line))
		return false
	}
	w.heard, w.spoke = time.Now(), true
	switch {
	case message.Method == "":
		w.responded = true
		w.sentError = w.sentError || message.Error != nil
		return true
	case message.ID != nil:
		if w.unanswered++; w.unanswered > maxUnanswered {
			w.abort(fault(Flood, "sent %d requests without reading the answers, and was stopped", maxUnanswered))
			return false
		}
		return true
	case message.Method == acp.ClientMethodSessionUpdate:
		w.update(message.Params)
	}
	return false
}

func (w *wire) stray(line string) {
	w.record("stray", line+"\n")
	if w.strays++; w.strays == 1 {
		w.firstStray = line[:min(len(line), 1000)]
	} else if w.strays == maxStrayLines {
		w.abort(notACP(w.firstStray))
	}
}

func (w *wire) update(params json.RawMessage) {
	const keptWords = 4000
	kind, text := describe(params)
	if text == "" {
		return
	}
	w.record(kind, text)
	switch kind {
	case "message":
		w.said = append(w.said, text...)
		w.said = w.said[max(0, len(w.said)-keptWords):]
	case "tool":
		w.said = nil
	}
}

func (w *wire) count(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.output += size; w.output > maxOutput {
		w.abort(fault(Flood, "printed more than %d MB, and was stopped", maxOutput>>20))
	}
}

func (w *wire) touch() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heard = time.Now()
}

// hearing is what the wire knows of the agent's conduct.
type hearing struct {
	silent                                   time.Duration
	stray, lastWords                         string
	spoke, responded, sentError, writeFailed bool
}

func (w *wire) hearing() hearing {
	w.mu.Lock()
	defer w.mu.Unlock()
	return hearing{
		silent: time.Since(w.heard), stray: w.firstStray, lastWords: string(bytes.ToValidUTF8(bytes.TrimSpace(w.said), nil)),
		spoke: w.spoke, responded: w.responded, sentError: w.sentError, writeFailed: w.writeFailed,
	}
}

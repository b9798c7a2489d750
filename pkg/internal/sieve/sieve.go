// Package sieve answers a line that is not JSON-RPC with an error, and keeps it
// from the MCP SDK, which would hang up on every agent that the server is serving.
package sieve

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// MaxLine is the size of the largest message.
const MaxLine = 16 << 20

type sieve struct {
	lines   *bufio.Reader
	passing bytes.Reader

	writing sync.Mutex
	out     io.Writer
}

func newSieve(in io.Reader, out io.Writer) *sieve {
	return &sieve{lines: bufio.NewReader(in), out: out}
}

// Relay connects a client's streams to another MCP server through a sieve,
// until either hangs up.
func Relay(server io.ReadWriteCloser, in io.Reader, out io.Writer) {
	s := newSieve(in, out)
	go func() {
		_, _ = io.Copy(server, s)
		_ = server.Close()
	}()
	for answers := bufio.NewReader(server); ; {
		line, err := answers.ReadBytes('\n') // whole, so that no rejection lands inside it
		if err != nil {
			return
		} else if _, err := s.Write(line); err != nil {
			return
		}
	}
}

// Transport serves a client's streams through a sieve.
func Transport(in io.Reader, out io.Writer) sdk.Transport {
	s := newSieve(in, out)
	return &sdk.IOTransport{Reader: s, Writer: s, MaxLineLength: -1}
}

// Close leaves the streams to their owner.
func (*sieve) Close() error { return nil }

func (s *sieve) Write(message []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(message)
}

func (s *sieve) Read(p []byte) (int, error) {
	for s.passing.Len() == 0 {
		line, tooLong, err := s.nextLine()
		if err != nil {
			return 0, err
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		switch {
		case tooLong:
			s.reject(idAtAnEnd(line), jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message is at most %d MB", MaxLine>>20))
		case len(line) == 0:
		case !json.Valid(line):
			s.reject(nil, jsonrpc.CodeParseError, "the line is not JSON; a message is one line")
		default:
			if err := checkMessages(line); err != nil {
				s.reject(idOf(line), jsonrpc.CodeInvalidRequest, err.Error())
			} else {
				s.passing.Reset(append(line, '\n'))
			}
		}
	}
	return s.passing.Read(p)
}

// nextLine reads to the end of a line, but keeps only the two ends of one that is too long.
func (s *sieve) nextLine() (line []byte, tooLong bool, err error) {
	const end = 1000
	for {
		part, err := s.lines.ReadSlice('\n')
		line = append(line, part...)
		if tooLong = tooLong || len(line) > MaxLine; tooLong {
			line = append(line[:end], line[len(line)-end:]...)
		}
		if errors.Is(err, io.EOF) && len(line) > 0 {
			return line, tooLong, nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// checkMessages lets through one message, or the only batch that the SDK can answer.
func checkMessages(line []byte) error {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		_, err := jsonrpc.DecodeMessage(line)
		return err
	}
	seen := map[jsonrpc.ID]bool{}
	for _, member := range batch {
		message, _ := jsonrpc.DecodeMessage(member)
		request, ok := message.(*jsonrpc.Request)
		if !ok || !request.IsCall() || seen[request.ID] {
			return errors.New("a batch can hold only calls, each with an id of its own")
		}
		seen[request.ID] = true
	}
	return nil
}

func idOf(line []byte) json.RawMessage {
	var request struct {
		ID json.RawMessage `json:"id"`
	}
	_ = json.Unmarshal(line, &request)
	return request.ID
}

// idAtAnEnd finds the id of a line that has lost its middle. Clients write it
// either before the params or last.
func idAtAnEnd(line []byte) json.RawMessage {
	const id, plain = `"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`, `\s*"\w+"\s*:\s*"[^"\\]*"\s*`
	found := regexp.MustCompile(`^\{(?:` + plain + `,)*\s*` + id + `,|,\s*` + id + `(?:,` + plain + `)*\}$`).FindSubmatch(line)
	if found == nil {
		return nil
	}
	return idOf(fmt.Appendf(nil, `{"id":%s%s}`, found[1], found[2]))
}

// reject answers with the line's id if it has one, so that its caller stops waiting.
func (s *sieve) reject(id json.RawMessage, code int64, why string) {
	reply, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: why}})
	_, _ = s.Write(append(reply, '\n')) // the end of the input tells of a client that has gone
}

// Package agent runs one turn of a coding agent over the Agent Client
// Protocol: it starts the process, prompts it, and ends it.
package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"

	"git-arbor/pkg/internal/proc"
)

// grace is how long an agent gets to honour a cancellation, and then to exit.
const grace = 2 * time.Second

const authRequired = -32000 // ACP's error code

// Turn is one prompt to a fresh agent process.
type Turn struct {
	Command proc.Command
	Prompt  string
	Tools   []string // the command line of the MCP server that it is handed
	Version string

	// Zero is no limit. IdleTimeout counts silence, except while Busy says
	// that the agent is waiting for one of its tools.
	Timeout, IdleTimeout time.Duration
	Busy                 func() bool

	// Record receives the dialogue as it happens, from several goroutines.
	Record func(kind, text string)
}

// Result is how a turn ended.
type Result struct {
	StopReason string
	LastWords  string // what the agent said after its last tool call
}

type session struct {
	Turn
	conn   *acp.Connection
	wire   *wire
	stderr tail
	id     atomic.Pointer[acp.SessionId] // set once there is a turn to cancel
	logins []string

	cancelled atomic.Bool
}

// Run carries out the turn. Its error is a *Fault when the agent is to blame.
// No process of the agent's is left when it returns.
func Run(ctx context.Context, turn Turn) (Result, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &session{Turn: turn, wire: &wire{record: turn.Record, abort: abort, heard: time.Now()}}
	s.stderr.seen = func(text string) {
		s.wire.count(len(text))
		turn.Record("stderr", text)
	}
	process, err := start(ctx, turn.Command, &s.stderr)
	if err != nil {
		return Result{}, err
	}
	s.wire.connect(process.stdin, process.stdout)
	s.conn = acp.NewConnection(s.answer, s.wire, s.wire)
	s.conn.SetLogger(slog.New(slog.DiscardHandler))
	go s.enforceLimits(ctx, abort)

	var result Result
	talked := make(chan struct{})
	go func() {
		defer close(talked)
		// Not cancelled with ctx: a cancelled turn still gets to say that it stopped.
		result.StopReason, err = s.talk(context.WithoutCancel(ctx))
	}()
	select {
	case <-talked:
		if s.wire.hearing().writeFailed { // it has gone, and what it printed may say why
			within(grace, s.conn.Done())
		}
	case <-ctx.Done():
		s.cancel(context.Cause(ctx), talked)
	}
	cause := context.Cause(ctx)
	code, hungUp := process.end(cause == nil, s.conn.Done())
	<-talked

	result.LastWords = s.wire.hearing().lastWords
	if cause == nil && err != nil {
		cause = s.explain(err, code, hungUp)
	}
	if f, ok := errors.AsType[*Fault](cause); ok {
		f.Early = s.id.Load() == nil
	}
	return result, cause
}

func (s *session) talk(ctx context.Context) (stopReason string, err error) {
	hello, err := acp.SendRequest[acp.InitializeResponse](s.conn, ctx, acp.AgentMethodInitialize, acp.InitializeRequest{
		ProtocolVersion: acp.ProtocolVersionNumber,
		ClientInfo:      &acp.Implementation{Name: "git-arbor", Version: s.Version},
	})
	if err != nil {
		return "", err
	}
	if hello.ProtocolVersion != acp.ProtocolVersionNumber {
		return "", fault(Nonsense, "speaks version %d of ACP, and git-arbor speaks version %d", hello.ProtocolVersion, acp.ProtocolVersionNumber)
	}
	s.logins = loginHints(hello.AuthMethods)
	tools := &acp.McpServerStdio{Name: "arbor", Command: s.Tools[0], Args: s.Tools[1:], Env: []acp.EnvVariable{}}
	opened, err := acp.SendRequest[acp.NewSessionResponse](s.conn, ctx, acp.AgentMethodSessionNew, acp.NewSessionRequest{
		Cwd: s.Command.Dir, McpServers: []acp.McpServer{{Stdio: tools}},
	})
	if err != nil {
		return "", err
	}
	s.id.Store(&opened.SessionId)
	s.Record("prompt", s.Prompt)
	ended, err := acp.SendRequest[acp.PromptResponse](s.conn, ctx, acp.AgentMethodSessionPrompt, acp.PromptRequest{
		SessionId: opened.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(s.Prompt)},
	})
	return string(ended.StopReason), err
}

// cancel asks a healthy agent to stop its turn, so that it can leave its files whole.
func (s *session) cancel(cause error, talked <-chan struct{}) {
	s.cancelled.Store(true)
	id := s.id.Load()
	if _, faulty := errors.AsType[*Fault](cause); faulty || id == nil {
		return
	}
	go func() { // an agent that does not read would block the write
		_ = s.conn.SendNotification(context.Background(), acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: *id})
	}()
	within(grace, talked)
}

func within(patience time.Duration, done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func (s *session) enforceLimits(ctx context.Context, abort func(error)) {
	const strayPatience = 10 * time.Second // a banner is forgiven if ACP follows it
	ticker := time.NewTicker(50 * time.Millisecond)
	defer ticker.Stop()
	for began := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if s.Busy() {
			s.wire.touch()
		}
		heard := s.wire.hearing()
		idle := s.IdleTimeout > 0 && heard.silent > s.IdleTimeout
		switch {
		case heard.stray != "" && !heard.spoke && (idle || heard.silent > strayPatience):
			abort(notACP(heard.stray))
		case idle:
			abort(fault(Hang, "said nothing for %v (idleTimeoutMs), and was stopped", s.IdleTimeout))
		case s.Timeout > 0 && time.Since(began) > s.Timeout:
			abort(fault(Hang, "was still running after %v (timeoutMs), and was stopped", s.Timeout))
		}
	}
}

// explain finds the cause behind a request that failed.
func (s *session) explain(err error, code int, hungUp bool) error {
	refused, _ := errors.AsType[*acp.RequestError](err)
	heard := s.wire.hearing()
	switch {
	case refused == nil:
		return err
	case refused.Code == authRequired:
		return fault(Login, "wants a login: %s%s", refused.Message, strings.Join(s.logins, ""))
	case heard.sentError:
		return fault(Failure, "failed: %s %.500s%s", refused.Message, refused.Data, s.stderr.quote())
	case !heard.spoke && heard.stray != "":
		return notACP(heard.stray)
	case !heard.spoke && (code == 126 || code == 127):
		return fault(Missing, "could not be started (%s)%s", s.Command.Args[0], s.stderr.quote())
	case hungUp || heard.writeFailed:
		return fault(Crash, "exited with status %d before its turn ended%s", code, s.stderr.quote())
	}
	return fault(Nonsense, "gave an answer that is not ACP: %.500s", refused.Data)
}

func notACP(line string) *Fault { return fault(Nonsense, "printed what is not ACP: %.200q", line) }

func loginHints(methods []acp.AuthMethod) (hints []string) {
	for _, method := range methods {
		var name string
		var description *string
		if method.Agent != nil {
			name, description = method.Agent.Name, method.Agent.Description
		} else if method.Terminal != nil {
			name, description = method.Terminal.Name, method.Terminal.Description
		}
		if description != nil {
			name = fmt.Sprintf("%s: %s", name, *description)
		}
		hints = append(hints, "\n  "+name)
	}
	return hints
}

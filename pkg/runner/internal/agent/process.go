package agent

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"git-arbor/pkg/internal/proc"
)

// process is a running agent and our ends of its pipes.
type process struct {
	stdin, stdout *os.File
	kill          func()
	exited        chan struct{}
	code          int
}

func start(ctx context.Context, command proc.Command, stderr io.Writer) (*process, error) {
	theirIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	stdout, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer theirOut.Close()
	alive, kill := context.WithCancel(context.WithoutCancel(ctx))
	child, err := proc.Tether(alive, command, proc.Streams{Stdin: theirIn, Stdout: theirOut, Stderr: stderr})
	if err != nil {
		kill()
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	p := &process{stdin: stdin, stdout: stdout, kill: kill, exited: make(chan struct{})}
	go func() {
		p.code, _ = child.Wait()
		close(p.exited)
		// A daemon that it started may keep the pipes open.
		_ = stdout.SetReadDeadline(time.Now().Add(grace))
		_ = stdin.SetWriteDeadline(time.Now())
	}()
	return p, nil
}

// end stops the process, and reports whether it had hung up by itself. One
// that has hung up is waited for, since its exit status is the explanation.
func (p *process) end(patiently bool, disconnected <-chan struct{}) (code int, hungUp bool) {
	patience := 100 * time.Millisecond // many agents never exit by themselves
	select {
	case <-disconnected:
		hungUp, patience = true, grace
	default:
	}
	_ = p.stdin.Close()
	if patiently {
		within(patience, p.exited)
	}
	p.kill()
	<-p.exited
	_ = p.stdout.Close()
	return p.code, hungUp
}

// tail keeps the end of an agent's standard error, where it says why it died.
type tail struct {
	seen func(text string)
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 2000
	t.seen(string(p))
	t.last = append(t.last, p...)
	t.last = t.last[max(0, len(t.last)-kept):]
	return len(p), nil
}

// quote may be called only once the process has ended.
func (t *tail) quote() string {
	text := strings.TrimSpace(string(t.last))
	if text == "" {
		return ""
	}
	return ":\n  " + strings.ReplaceAll(text, "\n", "\n  ")
}

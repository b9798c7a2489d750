package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/runner"
)

// runBoard shows what the runner does: a line for each message that stays, and
// on a terminal a live line for each task below them.
type runBoard struct {
	file     *os.File
	terminal bool
	stop     func()

	mu    sync.Mutex
	tasks map[string]liveLine
	drawn int // live lines on screen
	idle  bool
}

type liveLine struct {
	step, detail string
	since        time.Time
}

func newRunBoard(file *os.File) *runBoard {
	b := &runBoard{file: file, terminal: isTerminal(file), tasks: map[string]liveLine{}, stop: func() {}}
	if b.terminal {
		stopped := make(chan struct{})
		b.stop = func() { close(stopped) }
		go b.animate(stopped)
	}
	return b
}

func (b *runBoard) animate(stopped <-chan struct{}) {
	for {
		select {
		case <-stopped:
			return
		case <-time.After(200 * time.Millisecond):
		}
		b.mu.Lock()
		if len(b.tasks) > 0 || b.drawn > 0 {
			b.draw("")
		}
		b.mu.Unlock()
	}
}

func (b *runBoard) report(event runner.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	name := event.Task
	if name == thread.Product {
		name = "(product)"
	}
	out := newPrinter(b.file)
	wasIdle := b.idle
	b.idle = event.Idle
	switch {
	case event.Idle && !wasIdle:
		out.line("%s", out.dim("nothing can move; waiting for todos and replies (Ctrl-C stops)"))
	case event.Warning != "":
		first, rest, _ := strings.Cut(event.Warning, "\n")
		out.line("%s %s: %s", out.yellow("warning:"), name, first)
		out.indented().block(rest)
	case event.Message != nil && !event.Message.Bookkeeping():
		m := event.Message
		text := ""
		if m.Text != "" && m.Kind != thread.Opened {
			text = ": " + truncate(strings.Join(strings.Fields(m.Text), " "), 200)
		}
		out.line("%s %s %s%s", out.dim(m.At.Local().Format(time.TimeOnly)), out.bold(name), headline(out, *m), text)
	case event.Step != "":
		b.tasks[name] = liveLine{step: event.Step, since: time.Now()}
	case event.Detail != "":
		if line, shown := b.tasks[name]; shown {
			line.detail = event.Detail
			b.tasks[name] = line
		}
	case event.Rest:
		delete(b.tasks, name)
	}
	if out.buffer.Len() > 0 {
		b.draw(out.buffer.String())
	}
}

// draw puts lasting lines where the live ones were, and those under them.
func (b *runBoard) draw(lasting string) {
	var screen strings.Builder
	if b.drawn > 0 {
		fmt.Fprintf(&screen, "\r\x1b[%dA\x1b[J", b.drawn)
	}
	screen.WriteString(lasting)
	if b.terminal {
		lines := b.liveLines()
		for _, line := range lines {
			// A line that wrapped could not be erased.
			screen.WriteString(truncate(printable(line), terminalColumns(b.file)-1) + "\n")
		}
		b.drawn = len(lines)
	}
	_, _ = b.file.WriteString(screen.String()) // work goes on when nobody is watching
}

func (b *runBoard) liveLines() (lines []string) {
	names := slices.Sorted(maps.Keys(b.tasks))
	width := 0
	for _, name := range names {
		width = max(width, len(name))
	}
	for _, name := range names {
		line := b.tasks[name]
		lines = append(lines, fmt.Sprintf("▸ %-*s  %s %v  %s", width, name, line.step,
			time.Since(line.since).Truncate(time.Second), strings.Join(strings.Fields(line.detail), " ")))
	}
	if _, rows, err := term.GetSize(int(b.file.Fd())); err == nil && rows > 2 && len(lines) >= rows {
		lines = append(lines[:rows-2], fmt.Sprintf("  and %d more", len(lines)-rows+2))
	}
	return lines
}

func (b *runBoard) close() {
	b.stop()
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.tasks)
	b.draw("")
}

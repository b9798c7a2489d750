package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"git-arbor/pkg/internal/arbor"
)

const eraseLine = "\r\x1b[K"

// progress shows what a verb is doing: on a terminal as one live line with the
// step's age, and elsewhere as a line a step. Warnings stay in both.
type progress struct {
	file *os.File

	mu      sync.Mutex
	step    string
	started time.Time
	redraw  *time.Timer // set while the live line is on screen
}

func (p *progress) report(event arbor.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case event.Warning:
		live := p.erase()
		first, rest, _ := strings.Cut(event.Text, "\n")
		out := newPrinter(p.file)
		out.line("%s %s", out.yellow("warning:"), first)
		out.block(rest)
		p.write(out.buffer.String())
		if live {
			p.draw()
		}
	case event.Text == p.step:
	case isTerminal(p.file):
		p.step, p.started = event.Text, time.Now()
		p.draw()
	default:
		p.step = event.Text
		p.write(printable(event.Text) + "\n")
	}
}

// clear takes the live line off the screen, before a result goes there.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.step = ""
}

func (p *progress) erase() (wasLive bool) {
	if p.redraw == nil {
		return false
	}
	p.redraw.Stop()
	p.redraw = nil
	p.write(eraseLine)
	return true
}

func (p *progress) draw() {
	age := ""
	if elapsed := time.Since(p.started); elapsed >= time.Second {
		age = fmt.Sprintf(" (%v)", elapsed.Truncate(time.Second))
	}
	// A line that wrapped could not be erased.
	step := printable(strings.Join(strings.Fields(p.step), " "))
	p.write(eraseLine + truncate(step, terminalColumns(p.file)-len(age)-1) + age)
	if p.redraw == nil {
		p.redraw = time.AfterFunc(time.Second, p.tick)
	} else {
		p.redraw.Reset(time.Second)
	}
}

func (p *progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.redraw != nil {
		p.draw()
	}
}

// write ignores errors: work goes on when nobody is watching.
func (p *progress) write(text string) {
	_, _ = p.file.WriteString(text)
}

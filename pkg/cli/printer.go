package cli

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
)

// A printer lays out text for people. Every value given to it has its control
// characters made visible, so users' text cannot drive the terminal.
type printer struct {
	buffer *bytes.Buffer
	colour bool
	indent string
}

func newPrinter(destination *os.File) *printer {
	return &printer{buffer: new(bytes.Buffer), colour: isTerminal(destination) && os.Getenv("NO_COLOR") == ""}
}

// indented gives a printer that writes to the same place, two columns in.
func (p *printer) indented() *printer {
	return &printer{buffer: p.buffer, colour: p.colour, indent: p.indent + "  "}
}

// line writes exactly one line, whatever the arguments hold.
func (p *printer) line(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		safe[i] = arg
		if value := reflect.ValueOf(arg); !value.CanInt() && !value.CanUint() && !value.CanFloat() {
			safe[i] = p.cell(arg).render()
		}
	}
	p.writeLine(fmt.Sprintf(format, safe...))
}

// block writes text of any number of lines, such as a plan.
func (p *printer) block(text string) {
	for line := range strings.Lines(text) {
		p.writeLine(printable(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
}

func (p *printer) writeLine(line string) {
	if line != "" {
		p.buffer.WriteString(p.indent + line)
	}
	p.buffer.WriteByte('\n')
}

// table writes rows in aligned columns, under a header unless that is nil.
func (p *printer) table(header []string, rows [][]any) {
	cells := make([][]styled, 0, len(rows)+1)
	if header != nil {
		titles := make([]any, len(header))
		for i, title := range header {
			titles[i] = p.dim(title)
		}
		rows = append([][]any{titles}, rows...)
	}
	var widths []int
	for _, row := range rows {
		line := make([]styled, len(row))
		for i, value := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			line[i] = p.cell(value)
			widths[i] = max(widths[i], displayWidth(line[i].text))
		}
		cells = append(cells, line)
	}
	for _, row := range cells {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell.render())
			line.WriteString(strings.Repeat(" ", widths[i]-displayWidth(cell.text)+2))
		}
		p.writeLine(strings.TrimRight(line.String(), " "))
	}
}

// styled is printable text and its colour, for line and table.
type styled struct{ text, sgr string }

func (s styled) render() string {
	if s.sgr == "" || s.text == "" {
		return s.text
	}
	return "\x1b[" + s.sgr + "m" + s.text + "\x1b[0m"
}

func (p *printer) cell(value any) styled {
	if cell, ok := value.(styled); ok {
		return cell
	}
	return styled{text: printable(fmt.Sprint(value))}
}

func (p *printer) style(sgr string, value any) styled {
	cell := p.cell(value)
	if p.colour {
		cell.sgr = sgr
	}
	return cell
}

func (p *printer) bold(value any) styled   { return p.style("1", value) }
func (p *printer) dim(value any) styled    { return p.style("2", value) }
func (p *printer) red(value any) styled    { return p.style("31", value) }
func (p *printer) green(value any) styled  { return p.style("32", value) }
func (p *printer) yellow(value any) styled { return p.style("33", value) }
func (p *printer) cyan(value any) styled   { return p.style("36", value) }

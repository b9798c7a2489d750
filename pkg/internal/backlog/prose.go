package backlog

import (
	"iter"
	"strings"
)

// codeIndent is how far past its container's margin a line must start to be code.
const codeIndent = 4

// outsideCode yields the lines that are not fenced or indented code. Every
// listing reads every detail, so this is no markdown parser, which some text
// makes quadratic.
func outsideCode(markdown string) iter.Seq[string] {
	return func(yield func(string) bool) {
		b := blocks{margins: []int{0}}
		for line := range strings.Lines(markdown) {
			if b.isProse(line) && !yield(line) {
				return
			}
		}
	}
}

// blocks is what the lines so far have left open.
type blocks struct {
	fence     string
	paragraph bool  // which indented code cannot interrupt
	margins   []int // where the text of the page, and of each open list item, starts
}

func (b *blocks) isProse(line string) bool {
	text, column := unindent(line)
	if b.fence != "" {
		if marks, info := cutFence(text); strings.HasPrefix(marks, b.fence) && info == "" {
			b.fence = ""
		}
		return false
	} else if text == "" {
		b.paragraph = false
		return false
	}
	for column < b.margins[len(b.margins)-1] {
		b.margins = b.margins[:len(b.margins)-1]
	}
	if column >= b.margins[len(b.margins)-1]+codeIndent {
		return b.paragraph
	}
	if item, isItem := cutListMarker(text); isItem {
		b.margins, text = append(b.margins, column+len(text)-len(item)), item
	}
	if marks, info := cutFence(text); len(marks) >= 3 && !strings.Contains(info, "`") {
		b.fence = marks
	}
	heading := text[0] == '#' && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
	b.paragraph = b.fence == "" && !heading
	return b.fence == ""
}

// unindent gives a line's text, and its column within the innermost quote.
func unindent(line string) (text string, column int) {
	text = strings.TrimLeft(line, " \t>")
	indent := line[:len(line)-len(text)]
	if quote := strings.LastIndexByte(indent, '>'); quote >= 0 {
		indent = strings.TrimPrefix(indent[quote+1:], " ")
	}
	for _, space := range indent {
		if column++; space == '\t' {
			column += -column & (codeIndent - 1)
		}
	}
	return strings.TrimSpace(text), column
}

func cutFence(text string) (marks, info string) {
	info = strings.TrimLeft(text, "`~")
	return text[:len(text)-len(info)], info
}

func cutListMarker(text string) (item string, isItem bool) {
	rest, markers := strings.TrimLeft(text, "0123456789"), ".)"
	if rest == text {
		markers = "-+*"
	}
	if len(rest) < 2 || !strings.Contains(markers, rest[:1]) || rest[1] != ' ' {
		return text, false
	}
	return strings.TrimLeft(rest[1:], " "), true
}

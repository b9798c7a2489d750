package review

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Kind says on which side of a diff a line stands.
type Kind string

// The kinds of line.
const (
	ContextLine Kind = "context"
	AddedLine   Kind = "added"
	RemovedLine Kind = "removed"
)

// Line is one line of a hunk, without its line ending. Its number on a side
// where it does not stand is zero.
type Line struct {
	Kind      Kind   `json:"kind"`
	Old       int    `json:"old,omitempty"`
	New       int    `json:"new,omitempty"`
	Text      string `json:"text"`
	CRLF      bool   `json:"crlf,omitempty"`
	NoNewline bool   `json:"noNewline,omitempty"`
	// Spans is Text in pieces, when MarkWords found changed words in it.
	Spans []Span `json:"spans,omitempty"`
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	Heading string `json:"heading"`
	Lines   []Line `json:"lines"`
}

// ErrBinary is ParseHunks' answer to a patch in which git declined to show lines.
var ErrBinary = errors.New("the file is binary")

// ParseHunks reads git's unified diff of one file. It goes by the counts in
// each hunk's header, so content that looks like a diff stays content.
func ParseHunks(patch string) ([]Hunk, error) {
	hunks := []Hunk{}
	for patch != "" {
		switch line := nextLine(&patch); {
		case strings.HasPrefix(line, "Binary files "):
			return nil, ErrBinary
		case strings.HasPrefix(line, "@@ -"):
			hunk, err := parseHunk(line, &patch)
			if err != nil {
				return nil, fmt.Errorf("reading git's diff at %q: %w", line, err)
			}
			hunks = append(hunks, hunk)
		}
	}
	return hunks, nil
}

func nextLine(text *string) (line string) {
	line, *text, _ = strings.Cut(*text, "\n")
	return line
}

// side counts through the lines that a hunk has on one side of the diff.
type side struct{ next, left int }

func parseSide(text string) (side, error) {
	start, count, counted := strings.Cut(text, ",")
	if !counted {
		count = "1"
	}
	first, startErr := strconv.ParseUint(start, 10, 31)
	length, countErr := strconv.ParseUint(count, 10, 31)
	return side{int(first), int(length)}, errors.Join(startErr, countErr)
}

func (s *side) take() int {
	s.next++
	s.left--
	return s.next - 1
}

func parseHunk(header string, rest *string) (Hunk, error) {
	ranges, heading, _ := strings.Cut(strings.TrimPrefix(header, "@@ -"), " @@")
	oldRange, newRange, _ := strings.Cut(ranges, " +")
	before, oldErr := parseSide(oldRange)
	after, newErr := parseSide(newRange)
	if err := errors.Join(oldErr, newErr); err != nil {
		return Hunk{}, err
	}
	hunk := Hunk{Heading: strings.TrimSpace(heading)}
	for before.left > 0 || after.left > 0 {
		if *rest == "" {
			return Hunk{}, errors.New("the hunk is cut short")
		}
		// With diff.suppressBlankEmpty, an empty context line has no sign.
		sign, text := byte(' '), nextLine(rest)
		if text != "" {
			sign, text = text[0], text[1:]
		}
		var line Line
		switch {
		case sign == ' ' && before.left > 0 && after.left > 0:
			line = Line{Kind: ContextLine, Old: before.take(), New: after.take()}
		case sign == '-' && before.left > 0:
			line = Line{Kind: RemovedLine, Old: before.take()}
		case sign == '+' && after.left > 0:
			line = Line{Kind: AddedLine, New: after.take()}
		default:
			return Hunk{}, errors.New("the hunk does not match its header")
		}
		line.Text, line.CRLF = strings.CutSuffix(text, "\r")
		if line.NoNewline = strings.HasPrefix(*rest, `\`); line.NoNewline {
			nextLine(rest)
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	return hunk, nil
}

// IsBinary applies git's own test: a zero byte near the start.
func IsBinary[Content string | []byte](content Content) bool {
	return strings.Contains(string(content[:min(len(content), 8000)]), "\x00")
}

// WholeFile is the diff of a file that exists on one side only: all of its
// lines are of one kind, AddedLine or RemovedLine.
func WholeFile(content string, kind Kind) ([]Hunk, error) {
	if IsBinary(content) {
		return nil, ErrBinary
	}
	if content == "" {
		return []Hunk{}, nil
	}
	var lines []Line
	for text := range strings.Lines(content) {
		line := lineOf(kind, text)
		if kind == AddedLine {
			line.New = len(lines) + 1
		} else {
			line.Old = len(lines) + 1
		}
		lines = append(lines, line)
	}
	return []Hunk{{Lines: lines}}, nil
}

// Excerpt is a run of a file's lines, as context with only their new numbers.
func Excerpt(content string, first, last int) (lines []Line) {
	number := 0
	for text := range strings.Lines(content) {
		if number++; number > last {
			break
		} else if number >= first {
			line := lineOf(ContextLine, text)
			line.New = number
			lines = append(lines, line)
		}
	}
	return lines
}

// lineOf takes text with its line ending.
func lineOf(kind Kind, text string) Line {
	text, ended := strings.CutSuffix(text, "\n")
	line := Line{Kind: kind, NoNewline: !ended}
	line.Text, line.CRLF = strings.CutSuffix(text, "\r")
	return line
}

package review

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Marks are a reading aid, so they give way before they make a file slow to open.
const (
	longestMarkedLine = 1000
	timePerLine       = 20 * time.Millisecond
	timePerFile       = 250 * time.Millisecond
	// How many added lines are tried as the new form of one removed line.
	partnerReach = 4
)

// Span is a piece of a line.
type Span struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

// MarkWords pairs removed lines with the added lines that replace them, and
// gives both their Spans. Lines with little in common are left unmarked.
func MarkWords(hunks []Hunk) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = timePerLine
	deadline := time.Now().Add(timePerFile)
	for _, hunk := range hunks {
		for rest := hunk.Lines; len(rest) > 0; {
			takeRun(&rest, ContextLine)
			removed := takeRun(&rest, RemovedLine)
			added := takeRun(&rest, AddedLine)
			for i := range removed {
				if time.Now().After(deadline) {
					return
				}
				for j := range min(len(added), partnerReach) {
					if markPair(differ, &removed[i], &added[j]) {
						added = added[j+1:]
						break
					}
				}
			}
		}
	}
}

func takeRun(lines *[]Line, kind Kind) (run []Line) {
	n := 0
	for n < len(*lines) && (*lines)[n].Kind == kind {
		n++
	}
	run, *lines = (*lines)[:n], (*lines)[n:]
	return run
}

// markPair marks the two lines if they are alike, and says whether they were.
func markPair(differ *diffmatchpatch.DiffMatchPatch, removed, added *Line) bool {
	if removed.Text == added.Text { // only the line ending changed
		return true
	}
	if max(len(removed.Text), len(added.Text)) > longestMarkedLine {
		return false
	}
	vocabulary := vocabulary{symbols: map[string]rune{}}
	var before, after []Span
	shared := 0
	for _, piece := range differ.DiffMainRunes(vocabulary.encode(removed.Text), vocabulary.encode(added.Text), false) {
		span := Span{Text: vocabulary.decode(piece.Text), Changed: piece.Type != diffmatchpatch.DiffEqual}
		if piece.Type != diffmatchpatch.DiffInsert {
			before = appendSpan(before, span)
		}
		if piece.Type != diffmatchpatch.DiffDelete {
			after = appendSpan(after, span)
		}
		if !span.Changed {
			shared += ink(span.Text)
		}
	}
	if shared*3 < max(ink(removed.Text), ink(added.Text)) {
		return false
	}
	removed.Spans, added.Spans = before, after
	return true
}

// ink is the length of text without its spaces, which any two lines share.
func ink(text string) int {
	return len(text) - strings.Count(text, " ") - strings.Count(text, "\t")
}

// appendSpan joins neighbours of one kind, and changed words that only a space parts.
func appendSpan(spans []Span, span Span) []Span {
	last := len(spans) - 1
	switch {
	case span.Text == "":
		return spans
	case last >= 0 && spans[last].Changed == span.Changed:
		spans[last].Text += span.Text
		return spans
	case last >= 1 && span.Changed && spans[last].Text == " ":
		spans[last-1].Text += " " + span.Text
		return spans[:last]
	}
	return append(spans, span)
}

// vocabulary gives each word a symbol, so that a diff of symbols never splits a word.
type vocabulary struct {
	symbols map[string]rune
	words   []string
}

func (v *vocabulary) encode(text string) (encoded []rune) {
	for text != "" {
		word := firstWord(text)
		symbol, known := v.symbols[word]
		if !known {
			symbol = rune(len(v.words)) //nolint:gosec // two lines hold at most 2*longestMarkedLine words
			v.symbols[word] = symbol
			v.words = append(v.words, word)
		}
		encoded, text = append(encoded, symbol), text[len(word):]
	}
	return encoded
}

func (v *vocabulary) decode(encoded string) string {
	var text strings.Builder
	for _, symbol := range encoded {
		text.WriteString(v.words[symbol])
	}
	return text.String()
}

// firstWord is the leading run of letters and digits, or else one character.
func firstWord(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		// Scripts written without spaces are compared a character at a time.
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) ||
			unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	})
	switch end {
	case -1:
		return text
	case 0:
		_, end = utf8.DecodeRuneInString(text)
	}
	return text[:end]
}

package cli

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// isTerminal reports whether file can show colour and redraw a line.
func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminalColumns(file *os.File) int {
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// printable spells out, as "\x1b" or "\n", each character that would move the
// cursor, start an escape sequence or reorder the line. Tabs stay.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// printableJSON escapes the control characters that JSON lets a string hold as
// they are: DEL, and U+0080 to U+009F, which can start an escape sequence too.
func printableJSON(encoded []byte) (safe []byte) {
	for {
		at := bytes.IndexFunc(encoded, func(r rune) bool { return r >= 0x7f && r <= 0x9f })
		if at < 0 {
			return append(safe, encoded...)
		}
		control, size := utf8.DecodeRune(encoded[at:])
		safe, encoded = fmt.Appendf(append(safe, encoded[:at]...), `\u%04x`, control), encoded[at+size:]
	}
}

func displayWidth(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	default:
		return 1
	}
}

// truncate cuts text to at most that many columns, ending it with an ellipsis.
func truncate(text string, columns int) string {
	if displayWidth(text) <= columns {
		return text
	}
	used := 0
	for i, r := range text {
		if used += runeWidth(r); used >= columns {
			return text[:i] + "…"
		}
	}
	return text
}

package cli

import (
	"bytes"
	"errors"
	"testing"
)

func printed(colour bool, render func(out *printer)) string {
	out := &printer{buffer: new(bytes.Buffer), colour: colour}
	render(out)
	return out.buffer.String()
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	type status string
	const hostile, shown = "a\x1b[2J\r\u009b\u202e\x9b", `a\x1b[2J\r\u009b\u202e` + "\ufffd"
	for name, render := range map[string]func(*printer){
		"string":     func(out *printer) { out.line("%s", hostile) },
		"named type": func(out *printer) { out.line("%s", status(hostile)) },
		"error":      func(out *printer) { out.line("%v", errors.New(hostile)) },
		"styled":     func(out *printer) { out.line("%s", out.bold(hostile)) },
		"block":      func(out *printer) { out.block(hostile + "\r\n") },
		"table":      func(out *printer) { out.table(nil, [][]any{{hostile}}) },
	} {
		if got := printed(false, render); got != shown+"\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAValueCannotForgeALine(t *testing.T) {
	got := printed(false, func(out *printer) { out.line("%s: %d", "a\nmerged b", 3) })
	if want := `a\nmerged b: 3` + "\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestTableAlignsByWhatIsSeen(t *testing.T) {
	got := printed(true, func(out *printer) {
		out.table(nil, [][]any{{out.red("ab"), 1}, {"日本語", 2}, {"e\u0301", ""}})
	})
	if want := "\x1b[31mab\x1b[0m      1\n日本語  2\ne\u0301\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTruncate(t *testing.T) {
	for text, want := range map[string]string{"abcde": "abcde", "abcdef": "abcd…", "日本語": "日本…"} {
		if got := truncate(text, 5); got != want {
			t.Errorf("truncate(%q) = %q, want %q", text, got, want)
		}
	}
}

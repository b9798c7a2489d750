package review

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "7")
	os.Exit(m.Run())
}

// gitDiff is real git's diff of two texts.
func gitDiff(t rapid.TB, dir, before, after string, config ...string) string {
	for name, text := range map[string]string{"before": before, "after": after} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.Command("git", append(config, "diff", "--no-index", "before", "after")...)
	git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	patch, _ := git.Output()
	if differs := git.ProcessState.ExitCode() == 1; differs != (before != after) {
		t.Fatalf("git diff: %v", git.ProcessState)
	}
	return string(patch)
}

func (l Line) raw() string {
	text := l.Text
	if l.CRLF {
		text += "\r"
	}
	if !l.NoNewline {
		text += "\n"
	}
	return text
}

func TestHunksAndMappingRebuildTheNewFile(t *testing.T) {
	dir := t.TempDir()
	line := rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n", "a\r\n", "@@ -1 +1 @@\n", "-- x\n", "\\ No\n", "Binary files \n", "\xff\n", "end"})
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(line, 0, 40).Draw(t, "before")
		before := strings.Join(pieces, "")
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(pieces)).Draw(t, "at")
			end := min(len(pieces), at+rapid.IntRange(0, 2).Draw(t, "cut"))
			pieces = slices.Replace(pieces, at, end, rapid.SliceOfN(line, 0, 2).Draw(t, "new")...)
		}
		after := strings.Join(pieces, "")
		blank := fmt.Sprint("diff.suppressBlankEmpty=", rapid.Bool().Draw(t, "blank"))
		hunks, err := ParseHunks(gitDiff(t, dir, before, after, "-c", blank))
		if err != nil {
			t.Fatal(err)
		}
		rebuilt := make([]string, len(pieces)+1)
		for i, text := range slices.Collect(strings.Lines(before)) {
			if now := MapLine(hunks, i+1); now != 0 {
				rebuilt[now] += text
			}
		}
		for _, hunk := range hunks {
			for _, line := range hunk.Lines {
				if line.Kind == AddedLine {
					rebuilt[line.New] += line.raw()
				}
			}
		}
		if got := strings.Join(rebuilt, ""); got != after {
			t.Fatalf("rebuilt %q, want %q", got, after)
		}
	})
}

func TestWholeFileAgreesWithGit(t *testing.T) {
	for _, content := range []string{"", "one\n", "one\r\n\ntwo", "\xff\n", "a\x00b"} {
		for kind, sides := range map[Kind][2]string{AddedLine: {"", content}, RemovedLine: {content, ""}} {
			want, wantErr := ParseHunks(gitDiff(t, t.TempDir(), sides[0], sides[1]))
			got, err := WholeFile(content, kind)
			if !reflect.DeepEqual(got, want) || !errors.Is(err, wantErr) {
				t.Errorf("%s %q: got %v, %v; git gives %v, %v", kind, content, got, err, want, wantErr)
			}
		}
	}
}

func TestDamagedHunksAreRefused(t *testing.T) {
	for _, patch := range []string{"@@ -1,2 +1,2 @@\n a\n", "@@ -1 +1 @@\n-a\n-b\n", "@@ -x +1 @@\n", "@@ -1 +1 @@\n?a\n"} {
		if _, err := ParseHunks(patch); err == nil {
			t.Errorf("%q was accepted", patch)
		}
	}
}

const listing = ":000000 100644 00 a1 A\x00:new\tfile\x00:100644 100755 b1 b2 R090\x00old\x00new\x00:100644 000000 c1 00 D\x00logo.png\x00" +
	"3\t0\t:new\tfile\x001\t2\t\x00old\x00new\x00-\t-\tlogo.png\x00"

func TestParseChanges(t *testing.T) {
	want := []Change{
		{Path: ":new\tfile", OldPath: ":new\tfile", Status: Added, NewMode: "100644", NewID: "a1", Added: 3},
		{Path: "new", OldPath: "old", Status: Renamed, OldMode: "100644", NewMode: "100755", OldID: "b1", NewID: "b2", Added: 1, Removed: 2},
		{Path: "logo.png", OldPath: "logo.png", Status: Deleted, OldMode: "100644", OldID: "c1", Binary: true},
	}
	if got, err := ParseChanges(listing); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParseChanges(f *testing.F) {
	f.Add(listing)
	f.Fuzz(func(t *testing.T, listing string) {
		changes, _ := ParseChanges(listing)
		for _, change := range changes {
			if change.Path == "" || !strings.Contains(listing, change.Path) {
				t.Errorf("path %q is not in the listing", change.Path)
			}
		}
	})
}

func FuzzParseHunks(f *testing.F) {
	f.Add("--- a\n+++ b\n@@ -1,3 +1,3 @@ func f()\n a\n\n-old word\r\n+new word\n\\ No newline at end of file\n")
	f.Add("@@ -1 +1,2 @@\n-caf\xe9 au lait 日本語\n+x\n+caf\xe8 au lait 日本\n")
	f.Fuzz(func(t *testing.T, patch string) {
		hunks, _ := ParseHunks(patch)
		MarkWords(hunks)
		for _, hunk := range hunks {
			for _, line := range hunk.Lines {
				joined := ""
				for _, span := range line.Spans {
					joined += span.Text
				}
				if !strings.Contains(patch, line.Text) || line.Spans != nil && joined != line.Text {
					t.Errorf("line %q, with spans %v, is not the patch's", line.Text, line.Spans)
				}
			}
		}
	})
}

func TestMarkWords(t *testing.T) {
	long := strings.Repeat("word ", longestMarkedLine)
	for _, c := range []struct{ name, before, after, want string }{
		{"whole words", "retry(count, 3)\n", "retry(counter, 3)\n", "retry([count], 3)|retry([counter], 3)"},
		{"neighbours join", "return the old one here\n", "return a new one here\n", "return [the old] one here|return [a new] one here"},
		{"partner further down", "x := load(a)\n", "// why\nx := load(b)\n", "x := load([a])||x := load([b])"},
		{"no spaces", "今日は晴れ\n", "今日は雨\n", "今日は[晴れ]|今日は[雨]"},
		{"unrelated", "alpha beta\n", "gamma delta\n", "|"},
		{"line ending only", "same\r\n", "same\n", "|"},
		{"too long", long + "a\n", long + "b\n", "|"},
	} {
		hunks, err := ParseHunks(gitDiff(t, t.TempDir(), c.before, c.after))
		if err != nil {
			t.Fatal(err)
		}
		MarkWords(hunks)
		var lines []string
		for _, line := range hunks[0].Lines {
			text := ""
			for _, span := range line.Spans {
				if span.Changed {
					span.Text = "[" + span.Text + "]"
				}
				text += span.Text
			}
			lines = append(lines, text)
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

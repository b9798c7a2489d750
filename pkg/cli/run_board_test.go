package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/runner"
)

func TestRunBoardKeepsALiveLineForEachTask(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	board := newRunBoard(file)
	board.terminal = true
	handoff := &thread.Message{Kind: thread.Handoff, From: thread.FromStage, Stage: "build", Text: "all\ndone\x1b[2J"}
	for _, event := range []runner.Event{
		{Task: "a", Step: "build"}, {Task: "b", Step: "merging"}, {Task: "b", Detail: "\x1b[2J" + strings.Repeat("x", 200)},
		{Task: "a", Message: handoff}, {Task: "a", Rest: true}, {Task: "b", Warning: "careful"},
	} {
		board.report(event)
	}
	board.close()

	screen, _ := os.ReadFile(file.Name())
	first, rest, _ := strings.Cut(string(screen), "\r\x1b[2A\x1b[J") // two live lines are erased
	second, last, erased := strings.Cut(rest, "\r\x1b[1A\x1b[J")
	for _, want := range []string{`a build handed off: all done\x1b[2J`, "\n▸ a  build", "\n▸ b  merging", "x…\n"} {
		if !strings.Contains(first, want) {
			t.Errorf("%q is missing from %q", want, first)
		}
	}
	if strings.Contains(second, "▸ a") || !strings.Contains(second, "careful\n▸ b") || !erased || last != "" || strings.Contains(string(screen), "\x1b[2J") {
		t.Errorf("the screen was drawn as %q", screen)
	}
}

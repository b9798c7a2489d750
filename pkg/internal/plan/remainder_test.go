package plan

import (
	"strings"
	"testing"
)

func TestRemainder(t *testing.T) {
	const question = "- [ ] 1. Which?\n  Some context.\n  - (a) This\n  - (b) That\n"
	for source, want := range map[string]string{
		"": "",
		"# t\n## Goal\nShip.\n## Blocked\n\n" + question + "## Next\n- [ ] Go\n": "## Goal\nShip.\n\n## Next\n- [ ] Go",
		"\ufeff# t\r\n## Blocked\r\nOn legal.\r\n" + question:                    "## Blocked\nOn legal.",
		"# t\n```\n## Blocked\n- [ ] 1. Code\n```":                               "```\n## Blocked\n- [ ] 1. Code\n```",
	} {
		if got := strings.TrimSpace(Remainder([]byte(source))); got != want {
			t.Errorf("%q leaves %q, want %q", source, got, want)
		}
	}
}

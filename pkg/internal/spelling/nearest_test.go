package spelling

import "testing"

func TestNearest(t *testing.T) {
	choices := []string{"add", "merge", "list", "log", "remove", "restore", "escalate"}
	for word, want := range map[string]string{
		"mrege": "merge", "MERGE": "merge", "ls": "", "lst": "list", "esc": "escalate", "remvoe": "remove",
		"ad": "add", "frobnicate": "", "x": "", "": "",
	} {
		if got := Nearest(word, choices); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

package testbrowser

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
)

var controlRoles = []string{"button", "checkbox", "combobox", "dialog", "image", "link", "listbox", "option", "radio", "textbox"}

// Hear waits for a screen reader to be offered each of these, as "role: name".
// It stops the test if any control has no name.
func (tab *Tab) Hear(want ...string) {
	tab.t.Helper()
	var offered []string
	tab.await(func() bool {
		offered = tab.offered()
		return !slices.ContainsFunc(want, func(line string) bool { return !slices.Contains(offered, line) })
	}, func() string {
		return "a screen reader to find " + strings.Join(want, ", ") + " in:\n" + strings.Join(offered, "\n")
	})
	for _, role := range controlRoles {
		if slices.Contains(offered, role+": ") {
			tab.t.Fatalf("a %s has no name:\n%s", role, strings.Join(offered, "\n"))
		}
	}
}

func (tab *Tab) offered() (lines []string) {
	tab.t.Helper()
	text := func(value *accessibility.Value) (decoded string) {
		if value != nil {
			_ = json.Unmarshal(value.Value, &decoded)
		}
		return decoded
	}
	for _, node := range call(tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if !node.Ignored {
			lines = append(lines, text(node.Role)+": "+text(node.Name))
		}
	}
	return lines
}

package testbrowser

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chromedp/chromedp"

	"git-arbor/pkg/testrepo"
)

// Eval is the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Run runs JavaScript for its effect.
func (tab *Tab) Run(script string) {
	tab.t.Helper()
	Eval[chromedp.Void](tab, script)
}

func ask[T any](tab *Tab, method string, args ...any) T {
	tab.t.Helper()
	encoded, _ := json.Marshal(args)
	return Eval[T](tab, fmt.Sprintf("probe.%s(...%s)", method, encoded))
}

// await gives up at once on an error in the console, which is the likely cause.
func (tab *Tab) await(condition func() bool, what func() string) {
	tab.t.Helper()
	held := false
	testrepo.Eventually(func() bool {
		held = condition()
		return held || tab.problems() != ""
	})
	if !held {
		tab.Shot("failure")
		tab.t.Fatalf("gave up waiting for %s\nThe page says:\n%.3000s", what(), Eval[string](tab, "document.body.innerText"))
	}
}

// Until waits for a JavaScript expression to be truthy.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	tab.await(func() bool { return Eval[bool](tab, "Boolean("+expression+")") }, func() string { return expression })
}

// Texts is the text, or a field's value, of each element that matches now.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return ask[[]string](tab, "texts", selector)
}

// See waits for something to match.
func (tab *Tab) See(selector string) {
	tab.t.Helper()
	tab.await(func() bool { return len(tab.Texts(selector)) > 0 }, func() string { return selector })
}

// Gone waits for nothing to match.
func (tab *Tab) Gone(selector string) {
	tab.t.Helper()
	tab.SeeTexts(selector)
}

// SeeTexts waits for what matches to have exactly these texts, in this order.
func (tab *Tab) SeeTexts(selector string, want ...string) {
	tab.t.Helper()
	tab.await(func() bool { return slices.Equal(tab.Texts(selector), want) },
		func() string { return fmt.Sprintf("%s to be %q; it is %q", selector, want, tab.Texts(selector)) })
}

// SeeCopied waits for the page to have put this on the clipboard.
func (tab *Tab) SeeCopied(want string) {
	tab.t.Helper()
	copied := func() string { return Eval[string](tab, "probe.copied") }
	tab.await(func() bool { return copied() == want },
		func() string { return fmt.Sprintf("%q on the clipboard; it has %q", want, copied()) })
}

// SeeToast waits for a toast to have said this, though it may have gone since.
func (tab *Tab) SeeToast(want string) {
	tab.t.Helper()
	said := func() []string { return Eval[[]string](tab, "probe.toasts") }
	tab.await(func() bool { return slices.Contains(said(), want) },
		func() string { return fmt.Sprintf("the toast %q; there were %q", want, said()) })
}

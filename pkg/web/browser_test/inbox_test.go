package browser_test

import (
	"strings"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

const askingPlan = "# auth\n\n## Blocked\n" +
	"- [ ] 1. How should `Session<T>` move?\n  They are keyed by **cookie** today.\n  - (a) Sign everyone out\n  - (b) Migrate each on its next request\n" +
	"- [ ] 2. Where do we warn of a new device?\n  - [a] Email\n  - [b] Slack\n  - [c] Push\n" +
	"- [ ] 3. How long does a token last?\n"

func TestAnsweringEmptiesTheInbox(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		main, upload := underReview(t)
		server := testbrowser.Serve(t, main, "--manage")
		tab := server.Open(screen, "#inbox")
		tab.See(".empty >> Nothing waits for you")
		tab.Shot("inbox-empty")

		upload.Run("git-arbor", "merge")
		main.Task("stuck").Arbor("escalate", "The staging database refuses my password.")
		auth := main.Task("auth")
		auth.Write("ARBOR.md", askingPlan)
		tab.SeeTexts(".inbox-task h2", "upload", "stuck", "auth")
		tab.Until(`document.title.startsWith("(3) ")`)
		tab.See(".question h3 >> Session<T>")

		// Reading needs nothing; answering needs the token.
		tab.See(".choice input:disabled")
		tab.Shot("inbox-locked")
		tab.Click(".command >> answer auth 2")
		tab.SeeCopied("git arbor answer auth 2 <text>")
		tab.Fill(".token-form input", server.Token)
		tab.Type("\n")
		tab.See(".choice input:enabled")
		tab.Shot("inbox")

		tab.Click(".choice:has([type=radio]) >> Sign everyone out")
		tab.Click(".choice:has([type=radio]) >> Migrate each")
		tab.Shot("inbox-choices")
		tab.Click(".question button.primary:enabled")
		tab.Gone(".question >> Session<T>")
		tab.Click(".choice:has([type=checkbox]) >> Email")
		tab.Click(".choice:has([type=checkbox]) >> Push")
		tab.Fill(".question:has(.choices) .draft", "not at night")
		tab.Click(".question button.primary:enabled")
		tab.Gone(".choices")
		tab.Fill(".question .draft", "A week")
		tab.Click(".question button.primary:enabled")
		tab.Click("button >> Let it try again")
		tab.SeeTexts(".inbox-task h2", "upload")

		want := strings.NewReplacer(
			"move?", "move? → b (Migrate each on its next request)",
			"device?", "device? → a (Email), c (Push): not at night", "last?", "last? → A week",
		).Replace(askingPlan)
		if got := auth.Read("ARBOR.md"); got != want {
			t.Errorf("the plan is:\n%s", got)
		}
		wantIn(t, main.Arbor("show", "stuck", "--json"), `"status":"working"`)

		anAnswerOutlastsTheAgentsEdits(tab, auth)
	})
}

func anAnswerOutlastsTheAgentsEdits(tab *testbrowser.Tab, auth *testrepo.Repo) {
	auth.Write("ARBOR.md", askingPlan)
	tab.Click(".choice >> Sign everyone out")
	tab.Fill(".question:has(:checked) .draft", "Half a ")

	auth.Write("ARBOR.md", strings.Replace(askingPlan, "Sign everyone out", "Delete every account", 1))
	tab.See(".question >> has changed since you began")
	tab.Gone(":checked")
	tab.Type("mind")
	auth.Arbor("answer", "auth", "1", "b")
	tab.See(".question >> no longer waits")
	tab.SeeTexts(".draft:focus", "Half a mind")
	tab.Shot("inbox-overtaken")
	tab.Click("button >> Discard")
	tab.Gone(".question >> Session<T>")
}

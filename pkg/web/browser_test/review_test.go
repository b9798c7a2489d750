package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

const retryBefore = `package upload

import "time"

// Retry calls send until it succeeds.
func Retry(send func() error) error {
	for attempt := 0; attempt < 3; attempt++ {
		if err := send(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return ErrGaveUp
}
`

var retryAfter = strings.NewReplacer(
	"attempt < 3", "attempt < maxAttempts",
	"time.Sleep(time.Second)", "time.Sleep(backoff(attempt)) // spread out, so that a busy server is not asked again by every client at once",
).Replace(retryBefore)

// underReview makes a task, upload, that edits one file and adds another.
func underReview(t *testing.T) (main, task *testrepo.Repo) {
	main = testrepo.New(t)
	main.Config("preMerge", "true")
	main.Config("requireReview", "true")
	main.Commit("upload/retry.go", retryBefore)
	task = main.Task("upload")
	task.Commit("upload/retry.go", retryAfter)
	task.Commit("upload/backoff.go", "package upload\n\nconst maxAttempts = 8\n")
	return main, task
}

func openManaged(t *testing.T, main *testrepo.Repo, screen testbrowser.Screen, address string) *testbrowser.Tab {
	server := testbrowser.Serve(t, main, "--manage")
	tab := server.Open(screen, "#token="+server.Token)
	tab.Until(`location.hash === ""`)
	tab.Run(fmt.Sprintf("location.hash = %q", address))
	return tab
}

func viewedBox(path string) string { return fmt.Sprintf(`input[aria-label="Viewed %s"]`, path) }

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("there is no %q in:\n%s", part, text)
		}
	}
}

func TestReviewFromFirstLookToLanding(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		main, task := underReview(t)
		task.Arbor("escalate", "--review", "Uploads now back off. Please look at `Retry`.")
		tab := openManaged(t, main, screen, "#inbox")
		tab.Click(".inbox-task a >> Review changes")
		tab.See(".overview-request >> Uploads now back off")
		tab.SeeTexts(".file-path", "upload/backoff.go", "upload/retry.go")
		tab.SeeTexts(".line.removed mark", "3")
		tab.SeeTexts(".line.added mark", "maxAttempts")
		tab.Shot("review")

		if screen.Touch {
			tab.See(".tap-hint")
			tab.Click(".line.added .line-text >> attempt < maxAttempts")
		} else {
			tab.Click(".line-margin >> Added line 7:")
		}
		tab.Fill(".draft:focus", "A <b>401</b> is retried too. Stop on `ErrDenied`.")
		tab.Shot("review-writing")
		tab.Click("button >> Add note")
		tab.See(".line.added + .line-notes .remark >> A <b>401</b> is retried too")
		tab.Click(viewedBox("upload/backoff.go"))
		tab.Click(viewedBox("upload/retry.go"))
		tab.See(".verdict >> 2 of 2 viewed")
		tab.Click(".verdict button >> Request changes")
		tab.Type("See my note")
		tab.Shot("review-request-changes")
		tab.Click("dialog button.primary")
		tab.Gone("dialog")
		tab.See(".verdict >> has yet to act")
		wantIn(t, task.Arbor("wait", "upload", "--answered"), "See my note")
		wantIn(t, task.Arbor("note", "list"), "upload/retry.go:7", "Stop on `ErrDenied`")

		// The agent answers. What is on screen stays until the person asks, and cannot be approved.
		tab.Click("#approve")
		tab.See("dialog button.primary:enabled")
		task.Commit("upload/retry.go", strings.Replace(retryAfter, "\tfor", "\t// A refusal is final.\n\tfor", 1))
		task.Arbor("note", "reply", "upload", "1", "Done")
		task.Write("ARBOR.md", strings.ReplaceAll(task.Read("ARBOR.md"), "- [ ] 2.", "- [x] 2."))
		head := task.Git("rev-parse", "HEAD")
		tab.See("dialog >> has moved on")
		tab.See("dialog button.primary:disabled")
		tab.Click("dialog button >> Cancel")
		tab.Gone(".file-head >> Changed since viewed")
		tab.See(".verdict >> has moved on to " + head[:7])
		tab.See("#approve:disabled")
		tab.Shot("review-moved-on")
		tab.Click("button >> Load it")
		tab.See(".file.open .file-head >> Changed since viewed")
		tab.See(".verdict >> 1 of 2 viewed")
		tab.See(`.line:has([data-new="8"]) + .line-notes .remark >> Done`)
		tab.Click(".note button >> Reply")
		tab.Type("Thanks")
		tab.Type("\n", kb.ModifierCtrl)
		tab.See(".remark >> Thanks")
		tab.Shot("review-thread")
		tab.Click(".note button >> Resolve")
		tab.See(".note-resolved >> Resolved by")
		tab.Gone(".remark")

		tab.Reload()
		tab.See(viewedBox("upload/backoff.go") + ":checked")
		tab.Click("#approve >> " + head[:7])
		tab.See("dialog >> 1 file not marked as viewed")
		tab.Shot("review-approve")
		tab.Click("dialog button.primary >> " + head[:7])
		tab.Gone("dialog")
		tab.See(".approval.good >> " + head[:7])
		tab.See("#approve:disabled >> Approved")

		// Asked again about the same commit, the person can approve it again.
		task.Arbor("escalate", "--review", "And is Friday a good day for it?")
		tab.Click("#approve >> " + head[:7])
		tab.Click("dialog button.primary >> " + head[:7])
		tab.See("#approve:disabled >> Approved")
		main.Arbor("merge", "upload")
		tab.See(".verdict >> upload has landed on main")
		tab.Shot("review-landed")
		if landed := main.Git("rev-parse", "main"); landed != head {
			t.Errorf("main is at %s, and %s was approved", landed, head)
		}
	})
}

func TestReviewSinceAnApprovalLeavesOutARebase(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	main, task := underReview(t)
	main.Arbor("note", "add", "upload", "upload/backoff.go:3", "Too many")
	main.Arbor("note", "add", "upload", "README.md:1", "Say so here")
	main.Arbor("approve", "upload")
	main.Commit("trunk.txt", "from trunk\n")
	task.Arbor("sync")
	task.Commit("upload/backoff.go", "package upload\n\nconst maxAttempts = 5\n")

	tab := openManaged(t, main, testbrowser.Phone, "#review/upload")
	tab.See(".approval >> the task has changed since")
	tab.See(".section .note-quote >> README.md:1")
	tab.Click(".scopes a >> Since approval")
	tab.SeeTexts(".file-path", "upload/backoff.go")
	tab.SeeTexts(".line mark", "8", "5")
	tab.See(".file .note:has(.chip.warn) .note-quote >> const maxAttempts = 8")
	tab.Shot("review-since-approval")

	tab.Click(".scopes a >> All changes")
	tab.Click(".line-margin >> Removed line 11:")
	tab.Type("Was a second not enough?")
	tab.Click("button >> Add note")
	tab.See(".line.removed + .line-notes .note:not(:has(.chip.warn)) >> Was a second")
	wantIn(t, main.Arbor("note", "list", "upload"), "| time.Sleep(time.Second)")

	main.Git("rm", "upload/retry.go")
	main.Git("commit", "-m", "Stop retrying")
	task.Run("git-arbor", "sync")
	task.Git("add", "upload/retry.go")
	task.Git("-c", "core.editor=true", "rebase", "--continue")
	tab.Click(".scopes a >> Since approval")
	tab.See(".overview .notice.warn >> upload/retry.go")
}

func TestANoteBeingWrittenOutlastsLiveUpdates(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	main, task := underReview(t)
	task.Commit("upload/a.txt", strings.Repeat("filler\n", 80))
	tab := openManaged(t, main, testbrowser.Phone, "#review/upload")
	tab.See(".line >> filler")
	tab.See(".line >> const maxAttempts")
	tab.Click(`.file:last-child .added [data-new="11"]`)
	tab.Type("Half a ")
	const place = `Math.round(document.querySelector(".draft").getBoundingClientRect().top)`
	before := testbrowser.Eval[int](tab, place)

	main.Arbor("note", "add", "upload", "upload/a.txt:1", "Far above")
	tab.See(".remark >> Far above")
	if after := testbrowser.Eval[int](tab, place); after != before {
		t.Errorf("the field moved from %d to %d", before, after)
	}
	read := task.Git("rev-parse", "HEAD")
	task.Commit("upload/retry.go", "// One\n// Two\n"+retryAfter)
	tab.See(".verdict >> has moved on")
	tab.Type("thought")
	tab.SeeTexts(".draft", "Half a thought")
	tab.Until(warnsOfLeaving)

	// Its line has another number now, and the note still goes where it was begun.
	tab.Click("button >> Load it")
	tab.See(".note:has(.draft) .note-quote >> upload/retry.go:11")
	tab.Click("button >> Add note")
	tab.See(`.line:has([data-new="13"]) + .line-notes >> Half a thought`)
	tab.Until("!" + warnsOfLeaving)
	wantIn(t, main.Arbor("note", "list", "upload", "--json"), `"line":13,"commit":"`+read)
}

func TestReviewByKeyboard(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	main, _ := underReview(t)
	tab := openManaged(t, main, testbrowser.Desktop, "#review/upload")
	tab.See(".line >> const maxAttempts")
	tab.See(".line >> ErrGaveUp")
	tab.Type("v")
	tab.See(viewedBox("upload/backoff.go") + ":checked")
	tab.See(".file-toggle:focus >> retry.go")
	tab.Type("k")
	tab.See(".file.open .file-toggle:focus >> backoff.go")
	tab.See(".line >> const maxAttempts")
	tab.Type("\t\t" + kb.ArrowDown + kb.ArrowDown)
	tab.See(".line-margin:focus >> Added line 3")
	tab.Type("\n")
	tab.See(".draft:focus")
	tab.Type(kb.Escape)
	tab.Gone(".draft")
	tab.Type("\njust eight?")
	tab.Type("\n", kb.ModifierCtrl)
	tab.See(".remark >> just eight?")
	tab.See(".line-margin:focus >> Added line 3")
}

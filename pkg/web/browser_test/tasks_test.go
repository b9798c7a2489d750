package browser_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

const uploadPlan = `# upload

## Goal
Uploads show their **progress**. <script>alert(1)</script>

![The bar](shots/bar.png)

## Done
- [x] Count the bytes sent

## Next
- [ ] Draw the bar
- [ ] Test it
`

const uploadQuestions = `
## Blocked
- [x] 1. Which colour? → green
- [ ] 2. Where does the ` + "`bar`" + ` go?
  The footer is hidden on phones.
  - (a) In the header
  - (b) In the footer
`

func writeScreenshot(t *testing.T, tree *testrepo.Repo, name string) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 600, 80))); err != nil {
		t.Fatal(err)
	}
	tree.Write(name, picture.String())
}

func TestTasksShowProgressAndPlan(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		tab := testbrowser.Serve(t, repo).Open(screen, "#tasks")
		tab.See(".empty >> No tasks under way")
		tab.Shot("tasks-empty")

		repo.Arbor("todo", "add", "Show <i>upload</i> progress")
		upload := repo.Task("upload", "--todo", "1")
		writeScreenshot(t, upload, "shots/bar.png")
		upload.Write("ARBOR.md", uploadPlan)
		upload.Commit("upload.go", "one\ntwo\n")
		repo.Task("resume", "--base", "task/upload")
		tab.See(`#task-upload [role=progressbar][aria-valuetext="1 of 3 steps done"]`)
		tab.See("#task-upload >> +2 −0")
		tab.See("#task-upload >> #1 Show <i>upload</i> progress")
		tab.See("#task-resume >> On upload")
		tab.Shot("tasks")

		tab.Click("#task-upload")
		tab.See("dialog .task-plan strong >> progress")
		tab.Until(`document.querySelector(".task-plan img")?.naturalWidth === 600`)
		tab.Shot("task-plan")
		tab.Click(".task-path")
		tab.SeeCopied(upload.Dir)

		upload.Write("ARBOR.md", strings.Replace(uploadPlan, "[ ] Draw the bar", "[x] Drew the bar", 1))
		tab.See("dialog .task-plan >> Drew the bar")
		tab.See("dialog [role=progressbar] >> 2/3")

		tab.Reload()
		tab.Click("dialog a >> #1 Show")
		tab.Until(`location.hash === "#todos/1"`)
	})
}

func TestWhatNeedsThePersonComesFirst(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		repo.Task("calm")
		lost, upload := repo.Task("lost"), repo.Task("upload")
		tab := testbrowser.Serve(t, repo).Open(screen, "#tasks")
		tab.SeeTexts(".task-row .task-name", "calm", "lost", "upload")
		tab.Until(`document.title === "Tasks · repo"`)

		writeScreenshot(t, upload, "shots/bar.png")
		upload.Write("ARBOR.md", uploadPlan+uploadQuestions)
		upload.Arbor("escalate", "Where does the `bar` go?")
		tab.SeeTexts(".task-row .task-name", "upload", "calm", "lost")
		tab.SeeTexts(".task-need code", "bar")
		tab.Until(`document.title === "(1) Tasks · repo"`)

		repo.Must("rm", "-r", lost.Dir)
		tab.See(`[aria-label="Needs you"] #task-lost >> Orphaned`)
		tab.Until(`document.title === "(2) Tasks · repo"`)
		tab.Shot("tasks-needs")

		tab.Click("#task-upload")
		tab.See(".task-question >> The footer is hidden on phones.")
		tab.SeeTexts(".task-question header code", "bar")
		tab.See(".task-choices >> In the footer")
		tab.SeeTexts(`[aria-label="Settled questions"] .notice`, "green")
		tab.Gone(".task-plan li >> Where does") // it is asked once, above the plan
		tab.Shot("task-question")

		repo.Arbor("answer", "upload", "2", "a")
		tab.See(".task-question.answered .notice >> In the header")
		tab.Until(`document.title === "(1) Tasks · repo"`)
		tab.Click("dialog button >> Close")
		tab.See(`[aria-label="In progress"] #task-upload >> Answered`)

		tab.Click("#task-lost")
		tab.Click("dialog .command")
		tab.SeeCopied("git arbor doctor")
		tab.Shot("task-orphaned")
	})
}

func TestForecastAndKeyboard(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		repo := testrepo.New(t)
		left, right := repo.Task("left"), repo.Task("right")
		left.Commit("README.md", "left\n")
		tab := testbrowser.Serve(t, repo).Open(screen, "#tasks")
		tab.See("#task-right")
		readPlanByKeyboard(tab, right)
		watchForecast(tab, repo, right)
	})
}

func readPlanByKeyboard(tab *testbrowser.Tab, right *testrepo.Repo) {
	longPlan := "# right\n\n## Next\n" + strings.Repeat("- [ ] A step\n", 80)
	right.Write("ARBOR.md", longPlan)
	tab.Type("j")
	tab.See("#task-left:focus")
	tab.Type(kb.ArrowDown + "\n")
	tab.See("dialog .task-plan >> A step")

	body := `document.querySelector(".dialog-body")`
	tab.Run(body + ".scrollTop = 500")
	right.Write("ARBOR.md", longPlan+"- [ ] One more\n")
	tab.See("dialog .task-plan >> One more")
	tab.Until(body + ".scrollTop === 500")

	// The row moves to another list while its dialog is open.
	right.Arbor("escalate", "Stuck")
	tab.See("dialog .notice >> Stuck")
	tab.Type(kb.Escape)
	tab.Gone("dialog")
	tab.See("#task-right:focus")
}

func watchForecast(tab *testbrowser.Tab, repo, right *testrepo.Repo) {
	tab.See(".quiet-panel >> No tasks are in each other’s way")

	right.Write("ARBOR.md", "# right\n\n## Files\n- README.md\n")
	tab.See(".overlap >> left shares files with right")
	tab.Gone(".task-row .chip >> Will conflict")

	right.Commit("README.md", "right\n")
	tab.See(".overlap >> left will conflict with right")
	tab.See("#task-right .chip >> Will conflict")

	repo.Commit("README.md", "main\n")
	tab.See(".overlap >> left will conflict with main")
	tab.Shot("forecast")

	tab.Click(".overlap a >> right")
	tab.See("dialog .overlap .bad >> README.md")
	tab.Gone("dialog .overlap >> left will conflict with main")
}

package browser_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

func numberedLines(count int) string {
	var text strings.Builder
	for line := 1; line <= count; line++ {
		fmt.Fprintln(&text, "line", line)
	}
	return text.String()
}

func commitFiles(repo *testrepo.Repo, files map[string]string) {
	for name, content := range files {
		repo.Write(name, content)
	}
	repo.Git("add", ".")
	repo.Git("commit", "-m", "Change <every> kind of file")
}

func TestReviewShowsEveryKindOfFile(t *testing.T) {
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		main := testrepo.New(t)
		commitFiles(main, map[string]string{
			"docs/old name.md": "a\nb\nc\nd\n", "run.sh": "true\n", "logo.png": "\x00a", "dos.txt": "a\r\nb\r\n", "gone.txt": "bye\n", "mixed.txt": "same\nlast",
		})
		task := main.Task("kinds")
		task.Git("mv", "docs/old name.md", "docs/<new> & #name?.md")
		task.Git("rm", "gone.txt")
		task.WriteProgram("run.sh", "true\n")
		if err := os.Symlink("dos.txt", task.Path("link")); err != nil {
			t.Fatal(err)
		}
		commitFiles(task, map[string]string{
			"logo.png": "\x00bb", "dos.txt": "a\r\nB\r\n", "mixed.txt": "same\r\nlast\n", "latin.txt": "caf\xe9 \x1b[31m \u202eevil\n",
			"empty.txt": "", "huge.txt": numberedLines(6000),
		})

		tab := testbrowser.Serve(t, main).Open(screen, "#review/kinds")
		for _, text := range []string{
			".file:has(.renamed) >> from docs/old name.md", ".file:has(.renamed) >> Its content is unchanged", ".file-path >> <new> & #name?.md",
			".file-facts >> Lines end in CRLF", ".line.added .line-end >> CRLF", ".line.removed .line-end >> no newline",
			".file-summary >> Empty file", ".file:has(.deleted) .line.removed >> bye", ".file-summary >> Binary file, 2 B → 3 B",
			".file-facts >> Not valid UTF-8", ".file-facts >> now executable", ".file-facts >> A symbolic link",
		} {
			tab.See(text)
		}
		tab.SeeTexts(".unseen", "U+001B", "U+202E")
		tab.Shot("review-kinds")
		tab.Click(".file:not(.open) .file-toggle >> huge.txt")
		tab.See(".file-summary >> Too large to show here")
		tab.Run(`document.querySelector(".review-scroll").scrollTop = 1e6`)
		tab.Shot("review-kinds-end")
		tab.Until(`[...document.querySelectorAll("html, .review-scroll")].every((el) => el.scrollWidth <= el.clientWidth)`)

		// Without --manage, each write says what it would take.
		tab.Click(".line-margin >> Removed line 2:")
		tab.See(".draft-box >> git arbor dev --manage")
		tab.Shot("review-read-only")
		tab.Click("#approve")
		tab.See("dialog >> git arbor dev --manage")
		tab.See("dialog button.primary:disabled")

		filesAndLinesLoadAsTheyAreOpened(tab, main)
	})
}

func filesAndLinesLoadAsTheyAreOpened(tab *testbrowser.Tab, main *testrepo.Repo) {
	main.Commit("src/long.txt", numberedLines(120))
	task := main.Task("many")
	files := map[string]string{
		"src/long.txt": strings.NewReplacer("line 10\n", "ten\nmore\n", "line 100\n", "hundred\n").Replace(numberedLines(120)),
	}
	for i := range 120 {
		files[fmt.Sprintf("pkg/part%02d/file%03d.txt", i/10, i)] = fmt.Sprintln("content", i)
	}
	commitFiles(task, files)

	tab.Run(`location.hash = "#review/many"`)
	tab.See(".file-path >> file119")
	tab.Until(`document.querySelectorAll(".lines").length === 12`)
	tab.Until(`performance.getEntriesByType("resource").filter(({name}) => name.includes("many/diff/file")).length === 12`)
	if tab.Touch {
		tab.Click("button >> Files")
	}
	tab.See(".file-entry")
	tab.Shot("review-file-list")
	tab.Fill(".file-list input", "LONG")
	tab.Click(".file-entry >> long.txt")
	tab.Gone("dialog")
	tab.See(".file-toggle:focus >> long.txt")
	tab.SeeTexts(".gap span", "6 unchanged lines", "83 unchanged lines", "17 unchanged lines")
	tab.Until(`document.querySelector(".file:last-child .line").getBoundingClientRect().bottom < innerHeight`)
	tab.Shot("review-gaps")

	tab.Click(".gap button >> Show the previous 40")
	tab.See(`.line:has([data-old="57"][data-new="58"]) >> line 57`)
	tab.Click(".gap button >> Show the next 40")
	tab.See(`.line:has([data-old="53"][data-new="54"]) >> line 53`)
	tab.Click(".gap button >> Show 17 unchanged")
	tab.See(`.line:has([data-old="120"][data-new="121"]) >> line 120`)
	tab.SeeTexts(".gap span", "6 unchanged lines", "3 unchanged lines")

	tab.Run(`location.hash = "#review/nobody"`)
	tab.See(".empty >> There is no task nobody")
	idle := main.Task("idle")
	tab.Run(`location.hash = "#review/idle"`)
	tab.See(".empty >> No changes yet")
	tab.Shot("review-empty")

	// One file opens by itself even when all are long.
	idle.Commit("long.txt", numberedLines(700))
	tab.Click("button >> Load it")
	tab.See(".line >> line 700")
}

package browser_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBoardQuickAdd(t *testing.T) {
	onBoard(t, func(*board) {}, func(b *board) {
		b.See(".column-empty >> Nothing to do yet")
		b.Shot("board-empty")
		b.Click("#add-todo-0")
		b.See("#composer:focus")
		b.Type("<b>One</b>\nTwo\n\nThree")
		b.Type("\n", kb.ModifierShift)
		b.Type("more\n")
		b.seeLane(0, 1, 2, 3)
		b.SeeTexts(".card-subject", "<b>One</b>", "Two", "Three")
		b.awaitWords(3, "Three", "more")
		b.SeeTexts("#composer:focus", "")

		long := strings.Repeat("x", 501)
		b.Fill("#composer", long)
		b.Click(".composer button >> Add")
		b.See(".composer [role=alert] >> 500 characters at most")
		b.SeeTexts("#composer", long)
		b.Fill("#composer", "Four")
		b.Type(kb.Escape)
		b.See("#add-todo-0:focus")

		b.Click("#add-lane")
		b.See("#new-lane-name:focus")
		b.Type("Docs\n")
		b.See(inLane(1, ".column-empty"))
		b.Click("#add-todo-1")
		b.SeeTexts("#composer:focus", "Four")
		b.Type("\n")
		b.seeLane(1, 4)
	})
}

func TestBoardFileCompletion(t *testing.T) {
	fill := func(b *board) {
		b.repo.Commit(".gitignore", "*.log\n")
		b.repo.Commit("src/auth.go", "")
		b.repo.Write("src/new notes/today.md", "")
		b.repo.Write("src/new notes/later.md", "")
		b.repo.Write("src/debug.log", "")
	}
	onBoard(t, fill, func(b *board) {
		b.Click("#add-todo-0")
		b.See("#composer:focus")
		b.Type("Fix @sr")
		b.See("[role=option][aria-selected=true] >> src/")
		b.Type("\n")
		b.SeeTexts("[role=option]", "src/auth.go", "src/new notes/")
		b.Shot("board-completion")
		b.Type(kb.ArrowDown + kb.ArrowDown + kb.Tab)
		b.SeeTexts("#composer", "Fix @src/auth.go")
		b.Gone("[role=listbox]")

		b.Type("and @src/")
		b.SeeTexts("[role=option]", "src/auth.go", "src/new notes/") // not what an earlier letter found
		b.Click("[role=option] >> src/new notes/")
		b.SeeTexts("[role=option]", "src/new notes/later.md", "src/new notes/today.md")
		b.SeeTexts("#composer", `Fix @src/auth.go and @"src/new notes/"`)
		b.Type("tod")
		b.SeeTexts("[role=option]", "src/new notes/today.md")
		b.Click("[role=option]")
		b.Type("for a@src @READ")
		b.SeeTexts("[role=option]", "README.md")
		b.Type(kb.Escape)
		b.Gone("[role=listbox]")
		b.Type("\n")
		b.awaitWords(1, `Fix @src/auth.go and @"src/new notes/today.md" for a@src @READ`, "")

		b.open(1)
		b.Click(".todo-detail")
		b.See("#todo-detail:focus")
		b.Type("See @auth")
		b.SeeTexts("[role=option]", "src/auth.go")
		b.Shot("todo-completion")
		b.Click("[role=option]")
		b.SeeTexts("#todo-detail:focus", "See @src/auth.go")
	})
}

func TestBoardAttachments(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.repo.Write("notes #1.txt", "notes")
		b.Click("#add-todo-1")
		b.See("#composer:focus")
		b.Paste("shot.png", "image/png", swatch())
		b.Paste("wrong.png", "image/png", swatch())
		b.Choose(".composer input[type=file]", b.repo.Path("notes #1.txt"))
		b.Click("button >> Remove wrong.png")
		b.SeeTexts(".composer .chip", "shot.png", "notes #1.txt")
		b.Type("Mend the layout")
		b.Shot("board-composer")
		b.Type("\n")
		b.seeLane(1, 4, 5, 7)
		b.See("#card-7 .card-files >> 2 files")
		b.Gone(".composer .chip")
		b.awaitTodo(7, "the pasted picture", func(todo storedTodo) bool {
			data, _ := os.ReadFile(todo.Files[0].Path)
			return bytes.Equal(data, swatch())
		})

		b.open(7)
		b.Until(`document.querySelector(".attachment img").naturalWidth === 80`)
		b.Until(`document.querySelectorAll(".attachment a")[1].href.endsWith("/files/notes%20%231.txt")`)
		b.Paste("shot.png", "image/png", swatch())
		b.See(".attachment >> shot-2.png")
		b.Choose("dialog input[type=file]", b.repo.Path("README.md"))
		b.See(".attachment >> README.md")
		b.Click("button >> Remove shot.png")
		b.SeeTexts(".attachment-name", "notes #1.txt", "shot-2.png", "README.md")
		b.Shot("todo-files")

		b.repo.Write("film.mov", strings.Repeat("x", 25<<20+1))
		b.Choose("dialog input[type=file]", b.repo.Path("film.mov"))
		b.See("dialog [role=alert] >> 25 MB")
		if err := os.Truncate(b.repo.Path("film.mov"), 2<<30); err != nil {
			b.t.Fatal(err)
		}
		b.Choose("dialog input[type=file]", b.repo.Path("film.mov"))
		b.See("dialog [role=alert] >> 64 MB")

		b.Click(".dialog-close")
		b.Drop("#card-4", b.repo.Path("README.md"))
		b.See("#card-4 .card-files >> 1 file")
	})
}

func TestBoardOffline(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.server.Stop()
		b.See(".banner >> Offline")
		b.drag(1, "#card-3")
		b.See(inLane(0, "> [role=alert] >> did not answer"))
		b.seeLane(0, 1, 2, 3)
		b.Click("#add-todo-0")
		b.See("#composer:focus")
		b.Type("Not lost\n")
		b.See(".composer [role=alert] >> did not answer")
		b.SeeTexts("#composer", "Not lost")
		b.Shot("board-offline")
		b.holdNextRequest()
		b.Type("\nNext")
		b.See(".card.unsent >> Adding")
		b.Run("resume()")
		b.See(".card.unsent [role=alert] >> did not answer")
		b.SeeTexts("#composer", "Next")
		b.Shot("board-unsent")

		b.repo.Arbor("todo", "remove", "2")
		b.server.Start()
		b.Gone(".banner")
		b.seeLane(0, 1, 3)
		b.Type("\n")
		b.seeLane(0, 1, 3, 7)
		b.Click(".unsent button >> Try again")
		b.awaitWords(8, "Not lost", "")
		b.Gone(".unsent")
	})
}

package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBoardCardsAndReferences(t *testing.T) {
	fill := func(b *board) {
		twoLanes(b)
		b.repo.Arbor("todo", "update", "5", "Only in the dialog.", "--blocked-by", "6")
		b.repo.Task("chunks", "--todo", "4")
	}
	onBoard(t, fill, func(b *board) {
		b.SeeTexts(".card-detail strong", "bar")
		b.Gone("#card-5 .card-detail")
		b.SeeTexts("#card-4 .task-link", "chunks")
		b.SeeTexts(".lane-agent", "chunks is on #4", "Start lane")
		b.Until(`document.querySelector("#card-5 .card-blocked").title === "Blocked by #6 in Licensing"`)
		b.Hear("region: Uploads", "link: Resume a broken upload", "button: Move #5", "button: Blocked by #6 in Licensing")
		b.Click("#card-5 .card-blocked")
		b.SeeToast("Blocked by #6 in Licensing")
		b.repo.Arbor("todo", "update", "5", "--remove-blocked-by", "6")
		b.Gone(".card-blocked")

		b.Click("#card-3 .todo-number")
		b.SeeCopied("[ARBOR TODO #3]")
		b.Click("button >> Start lane")
		b.SeeCopied("[ARBOR LANE 2]")
		b.Click("#lane-menu-1")
		b.Shot("board-lane-menu")
		b.Click(".menu-item >> Copy its prompt")
		b.SeeCopied("[ARBOR LANE 1]")

		b.Click("#card-1 a[data-todo]")
		b.SeeTexts("#todo-subject", "Retry when the token expires")
		b.Click("dialog .todo-number")
		b.SeeCopied("[ARBOR TODO #2]")
		b.Hear("dialog: Todo #2", "textbox: Subject", "button: Lane: Untriaged", "status: ")
		b.Click("#remove-todo")
		b.Shot("todo-remove")
		b.Click(".menu-item >> Remove #2")
		b.Gone("dialog")
		b.seeLane(0, 1, 3)
		b.SeeTexts("#card-1 a.gone:not([href])", "#2")

		b.Gone(".card-stale")
		b.repo.Config("todoStalenessMs", "1")
		b.See("#card-1 .card-stale")

		b.repo.Write(".git/arbor/todos/3.json", "{")
		b.See(".board-damage >> 3.json")
		b.See("#card-3 .card-problem >> unreadable")
		b.Shot("board-damage")
	})
}

func TestBoardLaneRenamingAndMenu(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.Click("#lane-name-1")
		b.See("#rename-1:focus")
		b.Type("Licensing\n")
		b.See(inLane(1, "[role=alert] >> already named"))
		b.Type(kb.Escape)
		b.SeeTexts("#lane-name-1:focus", "Uploads")
		b.Gone("[role=alert]")
		b.Type("\nTransfers\n")
		b.SeeTexts("#lane-name-1:focus", "Transfers")

		b.Click("#lane-menu-2")
		b.Click(".menu-item >> Rename")
		b.See("#rename-2:focus")
		b.Type("Seats")
		b.Click("h1")
		b.SeeTexts(".lane-name", "Untriaged", "Transfers", "Seats")

		b.Click("#lane-menu-1")
		b.Click(".menu-item >> Move all todos")
		b.SeeTexts(".menu-item", "Untriaged", "Seats")
		b.Type(kb.ArrowDown + "\n")
		b.seeLane(2, 6, 4, 5)
		b.See(inLane(1, ".column-empty"))

		b.Click("#lane-menu-2")
		b.Click(".menu-item >> Remove lane")
		b.seeLane(0, 1, 2, 3, 6, 4, 5)
		b.SeeTexts(".lane-name", "Untriaged", "Transfers")
	})
}

func TestBoardLaneFilterIsRemembered(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.Click("#lane-filter")
		b.Click(".menu-item >> Untriaged")
		b.Click(".menu-item >> Licensing")
		b.SeeTexts(".lane-name", "Uploads")
		b.Shot("board-filter")
		b.repo.Arbor("lane", "add", "Docs")
		b.Reload()
		b.SeeTexts(".lane-name", "Uploads", "Docs")

		b.Click("#lane-filter")
		b.Click(".menu-item >> All")
		b.SeeTexts(".lane-name", "Untriaged", "Uploads", "Licensing", "Docs")
		b.Click(".menu-item >> All")
		b.Type(kb.Escape)
		b.See(".empty >> Every column is hidden")
		b.See("#lane-filter:focus")
	})
}

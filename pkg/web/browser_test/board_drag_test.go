package browser_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"git-arbor/pkg/testbrowser"
)

// lift picks a card up: by moving the mouse, or by keeping a finger on it.
func (b *board) lift(id int) {
	b.t.Helper()
	at := b.Aim(fmt.Sprint("#card-", id), 0.6, 0.5)
	b.Down(at)
	if !b.Touch {
		b.MoveTo(testbrowser.Point{X: at.X + 8, Y: at.Y})
	}
	b.See(".board.dragging")
}

// carryTo holds the lifted card over the middle of something, which may be out of sight.
func (b *board) carryTo(css string) {
	b.t.Helper()
	b.MoveTo(testbrowser.Point{X: float64(b.Width) / 2, Y: 400}) // away from the edges that scroll
	b.MoveTo(testbrowser.Eval[testbrowser.Point](b.Tab, fmt.Sprintf(`{
		const target = document.querySelector(%q);
		target.scrollIntoView({inline: "center", block: "nearest"});
		const box = target.getBoundingClientRect();
		({x: box.left + box.width / 2, y: box.top + box.height / 2});
	}`, css)))
}

func (b *board) drag(id int, css string) {
	b.t.Helper()
	b.lift(id)
	b.carryTo(css)
	b.Up()
	b.Gone(".board.dragging, .carried")
}

func TestBoardDragWithinAndBetweenColumns(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.drag(5, "#card-4")
		b.See(inLane(1, "[role=alert] >> #5 is blocked by #4"))
		b.seeLane(1, 4, 5)
		b.Shot("board-refused")
		b.Click("button >> Dismiss")
		b.Gone("[role=alert]")

		b.drag(1, "#card-2")
		b.seeLane(0, 2, 1, 3)
		b.drag(3, "#card-2")
		b.seeLane(0, 3, 2, 1)

		b.lift(2)
		b.carryTo("#card-5")
		b.See("#card-5.drop-above")
		b.Shot("board-drag")
		b.Up()
		b.seeLane(1, 4, 2, 5)
		b.SeeTexts(inLane(1, ".card-step"), "Step 1", "Step 2", "Step 3")

		b.drag(3, "#add-todo-1")
		b.seeLane(1, 4, 2, 5, 3)
		b.drag(4, "#add-todo-0")
		b.seeLane(0, 1, 4)

		b.lift(1)
		b.carryTo("#card-6")
		b.Type(kb.Escape)
		b.Gone(".carried")
		b.Up()
		b.seeLane(0, 1, 4)
		b.Gone("dialog")
	})
}

func TestBoardDropStartsALane(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.lift(2)
		b.carryTo(".new-lane")
		b.See(".new-lane.target")
		b.Shot("board-drag-new-lane")
		b.Up()
		b.See(".new-lane #card-2")
		b.See("#new-lane-name:focus")
		b.Type(kb.Escape)
		b.seeLane(0, 1, 2, 3)

		b.drag(2, ".new-lane")
		b.See("#new-lane-name:focus")
		b.Type("uploads\n")
		b.See(".new-lane [role=alert] >> already named")
		b.Shot("board-name-lane")
		b.Type(" II\n")
		b.seeLane(3, 2)
		b.SeeTexts(".lane-name", "Untriaged", "Uploads", "Licensing", "uploads II")
	})
}

func TestBoardKeyboardMovesCards(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.Run(`window.matchMedia = () => ({matches: false})`) // nothing is aimed at here, so cards may glide
		b.Run(`document.getElementById("grip-1").focus()`)
		b.Type(kb.ArrowDown)
		b.See("#grip-2:focus")
		b.Type(" " + kb.ArrowUp)
		b.SeeTexts("#announcer", "1 of 3 in Untriaged")
		b.Type(kb.ArrowRight + kb.ArrowDown)
		b.SeeTexts("#announcer", "2 of 3 in Uploads")
		b.Shot("board-keyboard")
		b.Type(" ")
		b.seeLane(1, 4, 2, 5)
		b.See("#grip-2:focus[aria-pressed=false]")

		b.Type(" " + kb.ArrowRight + kb.Escape)
		b.seeLane(1, 4, 2, 5)
		b.Type(" " + kb.ArrowRight + kb.End + " ")
		b.seeLane(2, 6, 2)
		b.Type(" " + kb.ArrowRight + " Tokens\n")
		b.seeLane(3, 2)

		b.See("#grip-2:focus")
		b.Type(kb.Tab+kb.Tab, kb.ModifierShift)
		b.Type("\n")
		b.SeeTexts("#todo-subject", "Retry when the token expires")
		b.Type(kb.Escape)
		b.See("#open-2:focus")

		b.Type("nAfter it\n" + kb.Escape)
		b.seeLane(3, 2, 7)
		b.Type("/parser")
		b.SeeTexts(".todo-search .end", "Untriaged")
		b.Shot("board-find")
		b.Type("\n")
		b.SeeTexts("#todo-subject", "Drop the old parser")
		b.Type(kb.Escape)
		b.See("#open-3:focus")

		b.Type(kb.Tab + kb.Tab + " ")
		b.See("#card-3.held")
		b.Run(`location.hash = "tasks"`)
		b.Gone(".board")
		b.repo.Arbor("todo", "remove", "1")
		b.Run("history.back()")
		b.seeLane(0, 3)
	})
}

// crowded has more cards and more lanes than a screen shows.
func crowded(b *board) {
	for n := 1; n <= 20; n++ {
		b.add(fmt.Sprintf(`"subject": "Chore %d"`, n))
	}
	for n := 1; n <= 5; n++ {
		b.add(fmt.Sprintf(`"subject": "Step", "newLane": "Lane %d"`, n))
	}
}

func TestBoardDragScrollsAtTheEdges(t *testing.T) {
	onBoard(t, crowded, func(b *board) {
		foot := b.Aim("#add-todo-0", 0.5, 0.5)
		b.lift(1)
		b.MoveTo(foot)
		b.Until(`(cards => cards.scrollTop + cards.clientHeight >= cards.scrollHeight - 1)(document.getElementById("cards-0"))`)
		b.Up()
		b.seeLane(0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 1)

		b.lift(1)
		b.MoveTo(testbrowser.Point{X: float64(b.Width) - 10, Y: 400})
		b.Until(`(board => board.scrollLeft + board.clientWidth >= board.scrollWidth - 1)(document.querySelector(".board"))`)
		b.carryTo("#card-25")
		b.Up()
		b.seeLane(5, 1, 25)

		if b.Touch {
			b.Run(`document.getElementById("cards-0").scrollTop = 0`)
			// The page's timers are stopped, or a busy machine would stretch the swipe into a press.
			b.Run(`window.setTimeout = () => 0`)
			at := b.Aim("#card-6", 0.5, 0.5)
			b.Down(at)
			b.MoveTo(testbrowser.Point{X: at.X, Y: at.Y - 200})
			b.Until(`document.getElementById("cards-0").scrollTop > 100`)
			b.Gone(".carried")
			b.Up()
		}
	})
}

func TestBoardChangesFromElsewhereWaitForADrag(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.lift(1)
		b.carryTo("#card-4")
		b.repo.Arbor("todo", "remove", "4")
		b.SeeTexts(".board-total", "5 todos")
		b.See("#card-4.drop-above")
		b.Up()
		b.seeLane(1, 1, 5)
	})
}

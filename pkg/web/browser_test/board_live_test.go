package browser_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"git-arbor/pkg/testbrowser"
)

func TestBoardTwoEditorsOfOneTodo(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.open(2)
		b.editDetail("Mine")
		b.repo.Arbor("todo", "update", "2", "--subject", "Retry once")
		b.SeeTexts("#todo-subject", "Retry once")
		b.Type(kb.Escape)
		b.awaitWords(2, "Retry once", "Mine")
		b.Gone("#todo-detail")

		b.editDetail("Mine again")
		b.repo.Arbor("todo", "update", "2", "Theirs")
		b.SeeTexts(".edit-conflict blockquote", "Theirs")
		b.SeeTexts("#todo-detail:focus", "Mine again")
		b.Shot("todo-conflict")
		b.Click(".dialog-close")
		b.See("#card-2 .card-problem >> not saved")
		b.awaitWords(2, "Retry once", "Theirs")
		b.Click("button >> Keep mine")
		b.awaitWords(2, "Retry once", "Mine again")
		b.Gone("#todo-detail")

		b.Fill("#todo-subject", "My subject")
		b.repo.Arbor("todo", "update", "2", "--subject", "Their subject")
		b.Click("button >> Use theirs")
		b.SeeTexts("#todo-subject", "Their subject")

		b.editDetail("Worth keeping")
		b.repo.Arbor("todo", "remove", "2")
		b.See("dialog [role=alert] >> not on the list")
		b.SeeTexts("#todo-detail:focus", "Worth keeping")
		b.Shot("todo-gone")
		b.Click("button >> Keep my edit")
		b.awaitWords(7, "Their subject", "Worth keeping")
		b.See("dialog .todo-number >> #7")
	})
}

// The page's save is held back, so that the other edit reaches the server first.
func TestBoardAnEditThatThePageHasNotHeardOfIsKept(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.open(2)
		b.editDetail("Mine")
		b.holdNextRequest()
		b.Click("button >> Done")
		b.Until("window.resume")
		b.repo.Arbor("todo", "update", "2", "Theirs")
		b.Run("resume()")
		b.See("#card-2 .card-problem >> not saved")
		b.SeeTexts(".edit-conflict blockquote", "Theirs")
		b.awaitWords(2, "Retry when the token expires", "Theirs")
	})
}

func (b *board) seeAbout(expression string, pixels float64) {
	b.t.Helper()
	b.Until(fmt.Sprintf("Math.abs(%s - %f) < 1.5", expression, pixels))
}

func TestBoardUpdatesLeaveTypingAndScrollAlone(t *testing.T) {
	onBoard(t, crowded, func(b *board) {
		if b.Touch { // as in a browser with no anchoring of its own
			b.Run(`document.getElementById("cards-0").style.overflowAnchor = "none"`)
		}
		b.Aim("#card-19", 0.5, 0.5)
		b.Run(`document.getElementById("cards-0").scrollTop = 300`)
		const top = `document.getElementById("card-10").getBoundingClientRect().top`
		before := testbrowser.Eval[float64](b.Tab, top)
		b.repo.Arbor("todo", "add", "Urgent", "--position", "1")
		b.repo.Arbor("todo", "update", "2", "--position", "99")
		b.See(inLane(0, "#card-2:last-child"))
		b.seeAbout(top, before)
		b.repo.Arbor("todo", "remove", "26")
		b.Gone("#card-26")
		b.seeAbout(top, before)

		const left = `document.getElementById("card-24").getBoundingClientRect().left`
		b.Run(`document.getElementById("card-24").scrollIntoView({inline: "center"})`)
		beside := testbrowser.Eval[float64](b.Tab, left)
		b.repo.Arbor("todo", "remove", "21")
		b.Gone(`[data-lane="1"]`)
		b.seeAbout(left, beside)

		b.Click(".nav-link >> Tasks")
		b.Gone(".board")
		b.Run("history.back()")
		b.See(".board")
		b.seeAbout(top, before)
		b.seeAbout(left, beside)

		b.Click("#add-todo-2")
		b.See("#composer:focus")
		b.Type("Half ought" + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
		b.repo.Arbor("todo", "add", "Meanwhile", "--lane", "2")
		b.seeLane(2, 22, 27)
		b.Type("th")
		b.SeeTexts("#composer:focus", "Half thought")

		b.repo.Arbor("lane", "remove", "2")
		b.SeeTexts(inLane(0, "#composer:focus"), "Half thought")
		b.Type("in")
		b.SeeTexts("#composer:focus", "Half thinought")
	})
}

func TestBoardEveryTabStaysLive(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		second := b.Another("#todos/3")
		second.SeeTexts("#todo-subject", "Drop the old parser")
		b.repo.Arbor("todo", "update", "3", "--subject", "Heard by both")
		second.SeeTexts("#todo-subject", "Heard by both")
		b.SeeTexts("#open-3", "Heard by both")
		second.Close()
		b.repo.Arbor("todo", "remove", "1")
		b.seeLane(0, 2, 3)
	})
}

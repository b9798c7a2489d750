package browser_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func (b *board) editDetail(text string) {
	b.t.Helper()
	b.ClickAt(b.Aim(".todo-detail", 0.8, 0.8))
	b.See("#todo-detail:focus")
	b.Fill("#todo-detail", text)
}

func TestBoardRewording(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.ClickAt(b.Aim("#card-1", 0.7, 0.85))
		b.SeeTexts(".todo-detail strong", "bar")
		b.Shot("todo")
		b.Fill("#todo-subject", "Show progress")
		b.Type("\n")
		b.awaitWords(1, "Show progress", "A **bar** for each file. See #2.")

		b.editDetail("Now *after* #3")
		b.Shot("todo-editing")
		b.Click(".todo-origin")
		b.SeeTexts(".todo-detail em", "after")
		b.awaitWords(1, "Show progress", "Now *after* #3")
		b.Click(".todo-detail a")
		b.SeeTexts("#todo-subject", "Drop the old parser")
		b.Gone("#todo-detail")

		b.Fill("#todo-subject", " ")
		b.Click(".dialog-close")
		b.See("dialog [role=alert] >> cannot be empty")
		b.Click("button >> Discard my edit")
		b.SeeTexts("#todo-subject", "Drop the old parser")

		b.editDetail("Saved by closing")
		b.Click(".dialog-close")
		b.Gone("dialog")
		b.awaitWords(3, "Drop the old parser", "Saved by closing")

		b.open(2)
		b.editDetail("Saved by going back")
		b.Run("history.back()")
		b.Gone("dialog")
		b.awaitWords(2, "Retry when the token expires", "Saved by going back")
	})
}

func TestBoardLinks(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		const blockedBy, blocking = `[aria-label="Blocked by"] a`, `[aria-label="Blocking"] a`
		b.open(5)
		b.SeeTexts(blockedBy+`[title="Split files into chunks"]`, "#4")
		b.Click("#link-blocks")
		b.See(".todo-search input:focus")
		b.Type("SEAT check")
		b.SeeTexts(".todo-search .menu-item .muted", "#6")
		b.Type("\n")
		b.SeeTexts(blocking, "#6")
		b.awaitTodo(6, "its link", func(todo storedTodo) bool { return slices.Equal(todo.BlockedBy, []int{5}) })

		b.Click(blockedBy)
		b.SeeTexts(blocking, "#5")
		b.Click("#link-blockedBy")
		b.SeeTexts(".todo-search .menu-item:disabled .muted", "#5", "#6")
		b.Shot("todo-links")
		b.Type("#2")
		b.SeeTexts(".todo-search .menu-item .muted", "#2")
		b.Click(".todo-search .menu-item")
		b.SeeTexts(blockedBy, "#2")

		b.Click("button >> Unlink #5")
		b.Gone(blocking)
		b.Click("button >> Unlink #2")
		b.Gone(blockedBy)
		b.awaitTodo(4, "no link", func(todo storedTodo) bool { return len(todo.BlockedBy) == 0 })
	})
}

func TestBoardChoosingALane(t *testing.T) {
	onBoard(t, twoLanes, func(b *board) {
		b.open(1)
		b.Click("#todo-lane")
		b.Click(".menu-item >> Uploads")
		b.seeLane(1, 4, 5, 1)
		for _, step := range []struct {
			item  string
			order []int
		}{{"Move up", []int{4, 1, 5}}, {"Move down", []int{4, 5, 1}}, {"Move to the top", []int{1, 4, 5}}} {
			b.Click("#todo-lane")
			b.Click(".menu-item >> " + step.item)
			b.seeLane(1, step.order...)
		}
		b.Click("#todo-lane")
		b.Click(".menu-item >> A new lane…")
		b.See("#todo-lane-name:focus")
		b.Type("Progress")
		b.Shot("todo-new-lane")
		b.Type("\n")
		b.SeeTexts("#todo-lane:focus", "Progress")
		b.seeLane(3, 1)
		b.Type("\n\n")
		b.seeLane(0, 2, 3, 1)
		b.Type("\n" + kb.Escape)
		b.Gone(".popover")
		b.See("dialog")

		b.Type("\n")
		b.See(".popover")
		b.Shot("todo-lanes")
		b.Run("history.back()")
		b.Gone("dialog")
		b.open(2)
		b.Gone(".popover")
	})
}

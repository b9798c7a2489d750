package testbrowser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Point is a place in the viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Aim scrolls to an element if need be, and returns the point that is these
// fractions of the way across and down it.
func (tab *Tab) Aim(selector string, across, down float64) Point {
	tab.t.Helper()
	var point *Point
	tab.await(func() bool {
		point = ask[*Point](tab, "aim", selector, across, down)
		return point != nil
	}, func() string { return selector + " to be within reach" })
	return *point
}

// Click clicks the middle of an element, or taps it on a touch screen.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.await(func() bool {
		point := tab.Aim(selector, 0.5, 0.5)
		tab.Run("probe.guardClick()")
		tab.ClickAt(point)
		return !Eval[bool](tab, "probe.missed()")
	}, func() string { return "a click to hit " + selector })
}

// ClickAt clicks or taps a point.
func (tab *Tab) ClickAt(point Point) {
	tab.t.Helper()
	tab.await(func() bool {
		tab.Run("probe.awaitClick()")
		tab.Down(point)
		tab.Up()
		// A busy machine can stretch a tap into a long press, which clicks nothing.
		return !tab.Touch || Eval[bool](tab, "probe.clicked()")
	}, func() string { return "a tap to be taken for one" })
}

// Down presses the mouse button, or a finger, at a point.
func (tab *Tab) Down(point Point) {
	tab.t.Helper()
	tab.at = point
	tab.pointer(input.DispatchMouseEventTypeMousePressed, input.DispatchTouchEventTypeTouchStart)
}

// MoveTo drags what is down to a point, in a few steps.
func (tab *Tab) MoveTo(point Point) {
	tab.t.Helper()
	for left := 4.0; left > 0; left-- {
		tab.at = Point{tab.at.X + (point.X-tab.at.X)/left, tab.at.Y + (point.Y-tab.at.Y)/left}
		tab.pointer(input.DispatchMouseEventTypeMouseMoved, input.DispatchTouchEventTypeTouchMove)
	}
}

// Up lets go.
func (tab *Tab) Up() {
	tab.t.Helper()
	tab.pointer(input.DispatchMouseEventTypeMouseReleased, input.DispatchTouchEventTypeTouchEnd)
}

func (tab *Tab) pointer(mouse input.DispatchMouseEventType, touch input.DispatchTouchEventType) {
	tab.t.Helper()
	if !tab.Touch {
		call(tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: mouse, X: tab.at.X, Y: tab.at.Y, Button: input.MouseButtonLeft, ClickCount: 1,
		})
		return
	}
	fingers := []*input.TouchPoint{}
	if touch != input.DispatchTouchEventTypeTouchEnd {
		fingers = append(fingers, &input.TouchPoint{X: tab.at.X, Y: tab.at.Y})
	}
	call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touch, TouchPoints: fingers})
}

// Type presses a key for each character, wherever the focus is. "\n" is
// Enter, and chromedp's package kb names the other keys.
func (tab *Tab) Type(keys string, held ...kb.Modifier) {
	tab.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		for _, modifier := range held {
			down.Modifiers |= int64(modifier)
		}
		// As part of the key's own event, the text is dropped if the page prevents that.
		if len(events) == 3 && down.Modifiers&^int64(kb.ModifierShift) == 0 {
			down.Text = events[1].Text
		}
		call(tab, input.DispatchKeyEvent, down)
		call(tab, input.DispatchKeyEvent, up)
	}
}

// Fill clicks a field and replaces what it holds.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Until(`document.activeElement.matches("input, textarea")`)
	tab.Run("document.activeElement.select()")
	call(tab, input.InsertText, input.InsertTextParams{Text: text})
}

// Paste pastes a file wherever the focus is.
func (tab *Tab) Paste(name, mediaType string, data []byte) {
	tab.t.Helper()
	ask[chromedp.Void](tab, "paste", name, mediaType, data)
}

// Drop drags files from outside the browser, and lets go of them over an element.
func (tab *Tab) Drop(selector string, paths ...string) {
	tab.t.Helper()
	at := tab.Aim(selector, 0.5, 0.5)
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(tab, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: at.X, Y: at.Y, Data: data})
	}
}

// Choose gives files to a file input, as its chooser would.
func (tab *Tab) Choose(css string, paths ...string) {
	tab.t.Helper()
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS(css), paths))
}

package main

import (
	"fmt"
	"runtime"
	"strconv"
	"time"

	"git-arbor/pkg/testbrowser"
)

func init() {
	register("page", "git arbor dev, in Chromium", func(b *bench) {
		if !b.hasBrowser() {
			return
		}
		todos, tasks := b.size(500, 10), b.size(50, 2)
		p := withTodos(b, todos)
		p.addTasks(0, tasks)
		server := testbrowser.Serve(b, p.Repo)
		sizes := fmt.Sprintf("%d todos, %d tasks", todos, tasks)
		b.atMost("open the board: "+sizes, b.opening(server, "#todos", "li.card").Seconds(), 1, "s", "")
		b.atMost("open the tasks: "+sizes, b.opening(server, "#tasks", "a.task-row").Seconds(), 1, "s", "")

		board := server.Open(testbrowser.Desktop, "#todos")
		b.showing("a new todo shows", board, "li.card", func(name string) { p.Arbor("todo", "add", name, "--position", "1") })
		board.Close()
		list := server.Open(testbrowser.Desktop, "#tasks")
		b.showing("a new task shows", list, "a.task-row", func(name string) { p.Arbor("add", name) })
		list.Close()
		server.Stop()
		b.idleServer(testbrowser.Serve(b, p.Repo))
	})
}

// hasBrowser says so when it has none.
func (b *bench) hasBrowser() bool {
	if testbrowser.Program() == "" {
		b.note("left out", "needs chromium")
	}
	return testbrowser.Program() != ""
}

// painted is JavaScript for a promise of the page's clock, once an element with
// this text has been drawn.
func painted(css, text string) string {
	return fmt.Sprintf(`new Promise((done) => {
		const look = () => [...document.querySelectorAll(%s)].some((el) => el.textContent.includes(%s))
			? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
		requestAnimationFrame(look);
	})`, strconv.Quote(css), strconv.Quote(text))
}

// opening times an address, from navigation with an empty cache until css has been drawn.
func (b *bench) opening(server *testbrowser.Server, address, css string) time.Duration {
	return median(b.size(5, 1), func(int) time.Duration {
		tab := server.Open(testbrowser.Desktop, address)
		defer tab.Close()
		return milliseconds(testbrowser.Eval[float64](tab, painted(css, "")))
	})
}

// showing times a change, from the end of its command until the page has drawn it.
func (b *bench) showing(work string, tab *testbrowser.Tab, css string, change func(name string)) {
	tab.See(css)
	took := median(b.size(9, 1), func(run int) time.Duration {
		time.Sleep(300 * time.Millisecond) // a person's changes do not come back to back
		name := fmt.Sprint("fresh-", run)
		tab.Run("void (window.shown = " + painted(css, name) + ")")
		change(name)
		ended := time.Now()
		shown := milliseconds(testbrowser.Eval[float64](tab, "shown.then((at) => performance.timeOrigin + at)"))
		return max(0, time.Unix(0, 0).Add(shown).Sub(ended))
	})
	b.atMost(work, took.Seconds()*1000, 200, "ms", "")
}

// idleServer opens each page in a profile of its own, so that each has its own stream.
func (b *bench) idleServer(server *testbrowser.Server) {
	if runtime.GOOS != "linux" {
		b.note("the idle server is left out", "needs /proc")
		return
	}
	pages := b.size(20, 2)
	for range pages {
		server.Open(testbrowser.Desktop, "#todos").See("li.card")
	}
	time.Sleep(time.Duration(b.size(5, 0)) * time.Second) // the first forecast is work, not idling
	// Over a minute, since the server looks at some things once a minute.
	span := time.Duration(b.size(65, 1)) * time.Second
	megabytes, percent, err := footprint(server.Pid(), span)
	if err != nil {
		b.Fatalf("%v", err)
	}
	b.atMost(fmt.Sprint("idle with ", pages, " pages: peak memory"), megabytes, 50, "MB", "")
	b.atMost(fmt.Sprint("idle with ", pages, " pages: processor time"), percent, 1, "% of a core", "over "+short(span))
}

func milliseconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Millisecond))
}

package browser_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

// A board is a repository, its server, and a tab that shows its todos.
type board struct {
	*testbrowser.Tab

	t      *testing.T
	repo   *testrepo.Repo
	server *testbrowser.Server
}

type storedTodo struct {
	ID              int
	Subject, Detail string
	Lane            int
	BlockedBy       []int
	Files           []struct{ Name, Path string }
}

// onBoard runs a test on both screens, once fill has made the todos.
func onBoard(t *testing.T, fill, test func(*board)) {
	t.Helper()
	onBothScreens(t, func(t *testing.T, screen testbrowser.Screen) {
		b := &board{t: t, repo: testrepo.New(t)}
		b.server = testbrowser.Serve(t, b.repo)
		fill(b)
		b.Tab = b.server.Open(screen, "")
		b.See(".board")
		test(b)
	})
}

// twoLanes leaves 1 to 3 untriaged, 4 and 5 in Uploads (lane 1), and 6 in Licensing (lane 2).
func twoLanes(b *board) {
	b.add(`"subject": "Show upload progress", "detail": "A **bar** for each file. See #2."`)
	b.add(`"subject": "Retry when the token expires"`)
	b.add(`"subject": "Drop the old parser"`)
	b.add(`"subject": "Split files into chunks", "newLane": "Uploads"`)
	b.add(`"subject": "Resume a broken upload", "lane": 1, "blockedBy": [4]`)
	b.add(`"subject": "Check the seat count", "newLane": "Licensing"`)
}

// add goes through the server, which is quicker than a process for each todo.
func (b *board) add(fields string) {
	b.t.Helper()
	response, err := http.Post(b.server.URL+"/api/todos", "application/json", bytes.NewBufferString("{"+fields+"}"))
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		b.t.Fatalf("adding %s: %s", fields, response.Status)
	}
}

func (b *board) stored() (todos []storedTodo) {
	b.t.Helper()
	if err := json.Unmarshal([]byte(b.repo.Arbor("todo", "list", "--json")), &todos); err != nil {
		b.t.Fatal(err)
	}
	return todos
}

// awaitTodo waits for the command line to tell of a todo that satisfies the condition.
func (b *board) awaitTodo(id int, what string, condition func(storedTodo) bool) {
	b.t.Helper()
	if !testrepo.Eventually(func() bool {
		return slices.ContainsFunc(b.stored(), func(todo storedTodo) bool { return todo.ID == id && condition(todo) })
	}) {
		b.t.Fatalf("todo %d never had %s: %+v", id, what, b.stored())
	}
}

func (b *board) awaitWords(id int, subject, detail string) {
	b.t.Helper()
	b.awaitTodo(id, subject+": "+detail, func(todo storedTodo) bool { return todo.Subject == subject && todo.Detail == detail })
}

// seeLane waits for both the page and the command line to have these todos in a lane, in order.
func (b *board) seeLane(lane int, ids ...int) {
	b.t.Helper()
	var numbers []string
	for _, id := range ids {
		numbers = append(numbers, "#"+strconv.Itoa(id))
	}
	b.SeeTexts(inLane(lane, ".todo-number"), numbers...)
	testrepo.Await(b.t, fmt.Sprint("lane ", lane, " to be stored as ", ids), func() bool {
		todos := slices.DeleteFunc(b.stored(), func(todo storedTodo) bool { return todo.Lane != lane })
		return slices.EqualFunc(todos, ids, func(todo storedTodo, id int) bool { return todo.ID == id })
	})
}

func (b *board) open(id int) {
	b.t.Helper()
	b.Click(fmt.Sprint("#open-", id))
	b.See(fmt.Sprint("dialog .todo-number >> #", id))
}

// holdNextRequest keeps the page's next request back until the page's resume() is called.
func (b *board) holdNextRequest() {
	b.t.Helper()
	b.Run(`{
		const real = fetch;
		window.fetch = async (path, options) => {
			if (path === "/api/events") return real(path, options);
			window.fetch = real;
			await new Promise((resume) => { window.resume = resume; });
			return real(path, options);
		};
	}`)
}

func inLane(lane int, selector string) string {
	return fmt.Sprintf(`[data-lane="%d"] %s`, lane, selector)
}

func swatch() []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 80, 60))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{R: 90, G: 140, B: 220, A: 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture)
	return encoded.Bytes()
}

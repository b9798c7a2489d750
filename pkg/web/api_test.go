package web

import (
	"fmt"
	"mime/multipart"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestAnswersHaveTheCommandLinesShapes(t *testing.T) {
	s := newSite(t)
	s.Arbor("todo", "add", "one", "--lane", "new")
	s.Task("alpha", "--todo", "1").Commit("a.txt", "a\n")
	for path, command := range map[string]string{
		"tasks": "list", "tasks?files": "list --files", "tasks/alpha": "show alpha", "queue": "queue", "log": "log", "log?count=1": "log -n 1",
		"todos": "todo list", "todos?open=true": "todo list --open", "todos/1": "todo show 1", "lanes": "lane list", "lanes/one": "lane show 1",
	} {
		printed, served := s.Arbor(strings.Fields(command+" --json")...), s.send("GET /api/"+path, "").body
		if !includes(parsed[any](t, served), parsed[any](t, printed)) {
			t.Errorf("%s prints\n%s\nbut /api/%s is\n%s", command, printed, path, served)
		}
	}
}

// includes lets the API add fields, and a minute pass.
func includes(served, printed any) bool {
	switch printed := printed.(type) {
	case []any:
		list, ok := served.([]any)
		return ok && slices.EqualFunc(list, printed, includes)
	case map[string]any:
		fields, _ := served.(map[string]any)
		for name, value := range printed {
			if field, present := fields[name]; !present || name != "age" && !includes(field, value) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(served, printed)
}

func TestWritesAndTheirRefusals(t *testing.T) {
	s := newSite(t)
	for _, step := range []struct {
		request, body string
		status        int
		want          string
	}{
		{"POST /api/lanes", `{"name": "a/b"}`, 201, `"id":1`},
		{"POST /api/todos", "\ufeff" + `{"subject": "one", "detail": "a\r\nb", "lane": 1}` + "\r\n", 201, `"detail":"a\nb"`},
		{"POST /api/todos", `{"subject": "two", "blockedBy": [1], "newLane": "c"}`, 201, `"lane":2`},
		{"PATCH /api/todos/1", `{"blockedBy": [2]}`, 409, `"reason":"cycle"`},
		{"PATCH /api/todos/2", `{"before": 1}`, 400, `"reason":"usage"`},
		{"PATCH /api/todos/2", `{"id": 1, "subject": "second"}`, 200, `"id":2`},
		{"PATCH /api/lanes/a%2Fb", `{"name": "c"}`, 409, `"reason":"exists"`},
		{"PATCH /api/lanes/2", `{"moveTo": 1}`, 200, `"todos":[]`},
		{"DELETE /api/lanes/1", "", 200, `"todos":[1,2]`},
		{"DELETE /api/todos/1", "", 200, `"subject":"one"`},
		{"DELETE /api/todos/1", "", 404, `"reason":"not_found"`},
		{"GET /api/tasks/nobody", "", 404, `"reason":"not_found"`},
		{"GET /api/tasks/..%2Ftodos%2Fboard", "", 400, `"reason":"usage"`},
		{"GET /api/todos/x", "", 400, "id must be a whole number"},
		{"GET /api/log?count=-1", "", 400, "negative"},
		{"GET /api/nothing", "", 404, `"reason":"not_found"`},
		{"PUT /api/todos", "", 405, "GET, POST"},
		{"POST /api/todos", "", 400, "subject cannot be empty"},
		{"POST /api/todos", `{"subject": "x", "details": "y"}`, 400, "details"},
		{"POST /api/todos", `{"subject": "x", "files": ["README.md"]}`, 400, "files"},
		{"POST /api/todos", `{"subject": "x", "position": "top"}`, 400, "position cannot be a JSON string"},
		{"POST /api/todos", `{"subject": "x"}{}`, 400, "more after"},
		{"POST /api/todos", `[]`, 400, "JSON object"},
	} {
		if got := s.send(step.request, step.body); got.status != step.status || !strings.Contains(got.body, step.want) {
			t.Errorf("%s %s: %d %s", step.request, step.body, got.status, got.body)
		}
	}
	if left := parsed[[]todoView](t, s.Arbor("todo", "list", "--json")); len(left) != 1 || left[0].Subject != "second" || left[0].Lane != nil {
		t.Errorf("what is left is %+v", left)
	}
}

func TestOfTwoEditsOfOneRevisionOneIsRefused(t *testing.T) {
	s := newSite(t)
	s.Arbor("todo", "add", "one")
	var people sync.WaitGroup
	replies := make([]reply, 2)
	for i := range replies {
		people.Go(func() {
			replies[i] = s.send("PATCH /api/todos/1", fmt.Sprintf(`{"revision": 1, "detail": "by %d"}`, i))
		})
	}
	people.Wait()
	winner := slices.IndexFunc(replies, func(r reply) bool { return r.status == 200 })
	if winner < 0 {
		t.Fatalf("neither edit was made: %v", replies)
	}
	s.expect(replies[1-winner], 409, `"reason":"conflict"`, `"revision":2`)
	s.expect(s.send("GET /api/todos/1", ""), 200, fmt.Sprintf(`"detail":"by %d"`, winner))
}

func formWith(request string, files map[string]string) (body, header string) {
	var content strings.Builder
	form := multipart.NewWriter(&content)
	_ = form.WriteField("json", request)
	for name, data := range files {
		part, _ := form.CreateFormFile("files", name)
		_, _ = part.Write([]byte(data))
	}
	_ = form.Close()
	return content.String(), "Content-Type: " + form.FormDataContentType()
}

func TestAttachmentsNeverRunAsAPage(t *testing.T) {
	s := newSite(t)
	const page, svg = "<!doctype html><script>alert(1)</script>", `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`
	files := map[string]string{"shot #1 é.png": png, "page.html": page, "page.png": page, "code.js": "alert(1)", "a.svg": svg}
	body, header := formWith(`{"subject": "x"}`, files)
	s.expect(s.send("POST /api/todos", body[:len(body)-20], header), 400)
	s.expect(s.send("POST /api/todos", body, header), 201, `"id":1`)
	for name, content := range files {
		got := s.expect(s.send("GET /api/todos/1/files/"+url.PathEscape(name), ""), 200, content)
		mediaType, disposition := "application/octet-stream", "attachment"
		switch content {
		case png:
			mediaType, disposition = "image/png", "inline"
		case svg:
			mediaType = "image/svg+xml"
		}
		if got.header.Get("Content-Type") != mediaType || !strings.HasPrefix(got.header.Get("Content-Disposition"), disposition) ||
			!strings.HasPrefix(got.header.Get("Content-Security-Policy"), "sandbox;") || got.header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s comes with %v", name, got.header)
		}
	}
	s.expect(s.send("GET /api/todos/1/files/..%2Fboard.json", ""), 404)
	s.expect(s.send("PATCH /api/todos/1", `{"attachments": [{"name": "../b.txt", "data": "aGk="}], "removeFiles": ["a.svg"]}`), 200, `"name":"b.txt"`)
	s.expect(s.send("GET /api/todos/1/files/b.txt", ""), 200, "hi")
	s.expect(s.send("GET /api/todos/1/files/a.svg", ""), 404)

	body, header = formWith(`{}`, map[string]string{"large": strings.Repeat("a", 25<<20+1)})
	s.expect(s.send("PATCH /api/todos/1", body, header), 400, "25 MB")
}

func TestOnlyImagesThatAPlanNamesAreServed(t *testing.T) {
	s := newSite(t)
	tree, outside := s.Task("alpha"), s.Path("../a shot&.png")
	s.Task("other")
	for name, content := range map[string]string{outside: png, "b c.png": png, "unnamed.png": png, "text.png": "a secret", "code.png": png} {
		tree.Write(name, content)
	}
	tree.Must("mkfifo", "pipe.png")
	if err := os.Symlink("text.png", tree.Path("link.png")); err != nil {
		t.Fatal(err)
	}
	tree.Write("ARBOR.md", "# alpha\n## Goal\n![](b%20c.png) ![](text.png) ![](link.png) ![](pipe.png) ![](gone.png)\n"+
		"```\n![](code.png)\n```\n## Blocked\n- [ ] 1. Which *one*?\n  ![shot](<"+outside+">)\n")

	shown := parsed[shownView](t, s.send("GET /api/tasks/alpha", "").body)
	if len(shown.Questions) != 1 || strings.Contains(shown.PlanHTML, "Which") || !strings.Contains(shown.Questions[0].TextHTML, "<em>one</em>") {
		t.Fatalf("the task is %+v", shown)
	}
	for _, html := range []string{shown.PlanHTML, shown.Questions[0].BodyHTML} {
		_, source, _ := strings.Cut(html, `<img src="`)
		source, _, _ = strings.Cut(source, `"`)
		if got := s.expect(s.send("GET "+source, ""), 200, png); got.header.Get("Content-Type") != "image/png" {
			t.Errorf("%s comes with %v", source, got.header)
		}
	}
	for _, path := range []string{"unnamed.png", "text.png", "link.png", "pipe.png", "gone.png", "code.png", ""} {
		s.expect(s.send("GET /api/tasks/alpha/image?path="+path, ""), 404)
	}
	s.expect(s.send("GET /api/tasks/other/image?path="+url.QueryEscape(outside), ""), 404)
}

func TestPathsAreCompleted(t *testing.T) {
	s := newSite(t)
	s.Commit(".gitignore", "*.log\n")
	s.Commit("src/deep/Main é.go", "")
	s.Write("src/domain.go", "")
	s.Write("src/main.log", "")
	s.Git("clone", "--bare", ".", "../bare.git")
	bare := siteOn(t, s.In("../bare.git"))
	for _, c := range []struct {
		site        *site
		query, want string
	}{
		{s, "", ".gitignore,README.md,src/"},
		{s, "src/", "src/deep/,src/domain.go"},
		{s, "src/do", "src/domain.go"},
		{s, "main", "src/deep/Main é.go,src/domain.go"},
		{s, "../", ""},
		{bare, "src/", "src/deep/"},
	} {
		if got := parsed[[]string](t, c.site.send("GET /api/files?query="+c.query, "").body); strings.Join(got, ",") != c.want {
			t.Errorf("%q gives %q, want %s", c.query, got, c.want)
		}
	}
}

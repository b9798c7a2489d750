package web

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestOnlyKnownHostsAreAnswered(t *testing.T) {
	s := newSite(t, "--allow-hosts", "a.test, https://B.test:8443/", "--allow-hosts", "c.test")
	for host, status := range map[string]int{
		"localhost:" + s.Port: 200, "127.0.0.1:9": 200, "[::1]:9": 200, "a.test": 200, "A.TEST.": 200, "b.test:8443": 200, "c.test": 200,
		"other.test": 403, "localhost.other.test": 403, "x.a.test": 403, "127.0.0.1.other.test:" + s.Port: 403,
	} {
		for _, path := range []string{"/", "/api/openapi.json", "/api/tasks"} {
			if got := s.send("GET "+path, "", "Host: "+host); got.status != status {
				t.Errorf("%s%s: %d %s", host, path, got.status, got.body)
			}
		}
	}
}

func TestWritesFromOtherOriginsAreRefused(t *testing.T) {
	s := newSite(t, "--allow-hosts", "a.test")
	const todo = `{"subject": "x"}`
	for _, headers := range [][]string{
		{"Origin: https://other.test"}, {"Origin: http://localhost:1"}, {"Origin: null"},
		{"Sec-Fetch-Site: same-site", "Origin: http://localhost:1"}, {"Sec-Fetch-Site: cross-site"},
	} {
		s.expect(s.send("POST /api/todos", todo, headers...), 403, `"reason":"forbidden"`)
		s.expect(s.send("DELETE /api/lanes/1", "", headers...), 403)
	}
	if got := s.Arbor("todo", "list", "--json"); got != "[]" {
		t.Fatalf("a refused write was made: %s", got)
	}
	for _, headers := range [][]string{nil, {"Origin: " + s.URL}, {"Origin: https://a.test"}, {"Origin: https://a.test", "Host: a.test"}} {
		s.expect(s.send("POST /api/todos", todo, headers...), 201)
	}
	if got := s.send("GET /api/todos", "", "Origin: https://other.test"); got.header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("another origin may read: %v", got.header)
	}
}

func TestThePageIsWholeAndHasAStrictPolicy(t *testing.T) {
	t.Parallel()
	scratch := testrepo.Empty(t)
	const name = `a"<b>`
	scratch.In(scratch.Scratch).Git("init", "--initial-branch=main", name)
	s := siteOn(t, scratch.In(scratch.Scratch+"/"+name))
	page := s.expect(s.send("GET /", ""), 200, "<title>a&#34;&lt;b&gt;</title>")
	policy := page.header.Get("Content-Security-Policy")
	if !containsAll(policy, []string{"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"}) || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	links := regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page.body, -1)
	if len(links) < 10 || strings.Contains(page.body, "{{") {
		t.Fatalf("the page is %s", page.body)
	}
	for _, link := range links {
		if !strings.HasPrefix(link[1], "/assets/") {
			t.Fatalf("the page loads %s", link[1])
		}
		asset := s.expect(s.send("GET "+link[1], ""), 200)
		if caching := asset.header.Get("Cache-Control"); !strings.Contains(caching, "immutable") {
			t.Errorf("%s is sent with %q", link[1], caching)
		}
	}
	if !strings.Contains(page.body, "/js/lib/stream.js") || strings.Contains(page.body, "/js/review/view.js") {
		t.Errorf("the page does not preload just what it starts with: %s", page.body)
	}
	s.expect(s.send("GET /", "", "If-None-Match: "+page.header.Get("ETag")), 304)
	s.expect(s.send("GET /assets/", ""), 404)
	s.expect(s.send("GET /api/tasks", ""), 200, "[]")
}

func TestOnlyTodosAndLanesChangeWithoutTheToken(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	plain, random := siteOn(t, repo.With("ARBOR_TOKEN=given")), siteOn(t, repo, "--manage")
	given := siteOn(t, repo.With("ARBOR_TOKEN=given\n"), "--manage")
	if len(random.Token) < 20 || plain.Token != "" || given.Token != "" {
		t.Errorf("the links have the tokens %q, %q and %q", plain.Token, random.Token, given.Token)
	}
	open := regexp.MustCompile(`^/api/(todos|lanes|markdown)\b`)
	for _, e := range endpoints {
		if e.method == http.MethodGet || open.MatchString(e.path) {
			continue
		}
		request := e.method + " " + placeholder.ReplaceAllString(e.path, "1")
		plain.expect(plain.send(request, "", "Authorization: Bearer given"), 403, "--manage")
		for _, wrong := range []string{"", "Bearer", "Bearer given", "Basic " + random.Token} {
			random.expect(random.send(request, "", "Authorization: "+wrong), 401, `"reason":"unauthorized"`)
		}
		// A body that nothing takes, so that the request gets no further than the guard.
		for s, token := range map[*site]string{random: random.Token, given: "given"} {
			if got := s.send(request, "?", "Authorization: Bearer "+token); got.status == 401 || got.status == 403 {
				t.Errorf("%s with the token: %s", request, got.body)
			}
		}
	}
}

func TestBodiesAreLimited(t *testing.T) {
	s := newSite(t)
	s.expect(s.send("POST /api/todos", fmt.Sprintf(`{"subject": "x", "detail": %q}`, strings.Repeat("a", 1<<20+1))), 400, "1 MB")

	// No body follows, so an answer shows that none was waited for.
	status := func(request string) int {
		t.Helper()
		connection := s.dial()
		go fmt.Fprint(connection, request) // the server may hang up first
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	const post = "POST /api/%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n%s"
	for _, request := range []string{
		fmt.Sprintf(post, "todos", fmt.Sprint("Content-Length: ", maxUpload+1), ""),
		fmt.Sprintf(post, "lanes", fmt.Sprint("Content-Length: ", maxBody+1), ""),
		fmt.Sprintf(post, "lanes", "Transfer-Encoding: chunked", fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", maxBody+1, strings.Repeat(" ", maxBody+1))),
	} {
		if got := status(request); got != 413 {
			t.Errorf("%.90q: %d", request, got)
		}
	}
}

func (s *site) dial() net.Conn {
	s.t.Helper()
	connection, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", "127.0.0.1:"+s.Port)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = connection.Close() })
	return connection
}

func TestItListensOnLoopbackOnly(t *testing.T) {
	listener, err := listen(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("it listens on %s", address)
	}
}

func TestItRefusesToStartClearly(t *testing.T) {
	s := newSite(t)
	for flags, want := range map[string]string{
		"--port " + s.Port:              "port " + s.Port + " is taken",
		"--port 70000":                  "from 1 to 65535",
		"--port 0 --allow-hosts *.test": "give each in full",
	} {
		got := s.Run("git-arbor", strings.Fields("dev "+flags)...)
		if got.Code != 1 || !strings.Contains(got.Stderr, want) || !strings.HasPrefix(got.Stdout, `{"reason":"usage"`) {
			t.Errorf("%s", got)
		}
	}
}

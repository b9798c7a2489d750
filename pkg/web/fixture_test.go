package web

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"git-arbor/pkg/testbrowser"
	"git-arbor/pkg/testrepo"
)

const png = "\x89PNG\r\n\x1a\nthe rest of an image"

// site is a repository and the real server on it.
type site struct {
	*testrepo.Repo
	*testbrowser.Server

	t *testing.T
}

func newSite(t *testing.T, flags ...string) *site {
	t.Helper()
	t.Parallel()
	return siteOn(t, testrepo.New(t), flags...)
}

func siteOn(t *testing.T, repo *testrepo.Repo, flags ...string) *site {
	t.Helper()
	return &site{repo, testbrowser.Serve(t, repo, flags...), t}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /api/todos", with headers as "Name: value".
func (s *site) send(request, body string, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := (&http.Client{Timeout: testrepo.Patience}).Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(content)}
}

// expect requires a status, and that the answer has each of the texts.
func (s *site) expect(got reply, status int, texts ...string) reply {
	s.t.Helper()
	if got.status != status || !containsAll(got.body, texts) {
		s.t.Errorf("want %d with %q, got %d: %.600s", status, texts, got.status, got.body)
	}
	return got
}

func containsAll(whole string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(whole, part) })
}

func parsed[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.600s", err, text)
	}
	return value
}

// listener reads /api/events.
type listener struct {
	t     *testing.T
	mutex sync.Mutex
	heard []string // each as "name data"
}

func (s *site) listen() *listener {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.URL+"/api/events", nil)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // its reader does
	if err != nil {
		s.t.Fatal(err)
	}
	l := &listener{t: s.t}
	go func() {
		defer response.Body.Close()
		lines, name := bufio.NewScanner(response.Body), ""
		lines.Buffer(nil, 64<<20)
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				l.mutex.Lock()
				l.heard = append(l.heard, name+" "+data)
				l.mutex.Unlock()
			}
			name = strings.TrimPrefix(lines.Text(), "event: ")
		}
	}()
	return l
}

// await waits for an event with these texts. It forgets, and returns, the
// events of that name up to that one; "synced" stands for every name.
func (l *listener) await(name string, texts ...string) (passed []string) {
	l.t.Helper()
	named := func(event string) bool { return strings.HasPrefix(event, name+" ") }
	found := testrepo.Eventually(func() bool {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		at := slices.IndexFunc(l.heard, func(event string) bool { return named(event) && containsAll(event, texts) })
		var kept []string
		for i, event := range l.heard {
			if i <= at && (named(event) || name == "synced") {
				passed = append(passed, event)
			} else {
				kept = append(kept, event)
			}
		}
		l.heard = kept
		return at >= 0
	})
	if !found {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.t.Fatalf("no %s event has %q. There were:\n%.3000s", name, texts, strings.Join(l.heard, "\n"))
	}
	return passed
}

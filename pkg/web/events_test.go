package web

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestEventsTellOfTheBacklog(t *testing.T) {
	s := newSite(t)
	events := s.listen()
	first := events.await("synced")
	for _, feed := range []string{"todos", "lanes", "tasks", "queue", "log"} {
		if !slices.Contains(first, feed+" []") {
			t.Errorf("the first batch lacks %s: %q", feed, first)
		}
	}
	s.Arbor("todo", "add", "one", "*a*\nb")
	events.await("todo", `"subject":"one"`, `<em>a</em>\nb`)
	events.await("log", `"action":"todo add"`)
	s.Arbor("todo", "add", "two", "--lane", "new")
	events.await("lanes", `"name":"two"`, `"todos":[2]`)
	s.Arbor("todo", "update", "2", "--subject", "second")
	if sent := events.await("todo", "second"); slices.ContainsFunc(sent, func(event string) bool { return strings.Contains(event, `"id":1,"subject"`) }) {
		t.Errorf("a todo that did not change was sent again: %q", sent)
	}
	s.Arbor("todo", "remove", "1")
	events.await("todo_removed", `{"id":1}`)
	events.await("todo", `"id":2`, `"position":1`)
	s.listen().await("todos", "second")

	s.Write(".git/arbor/todos/2.json", "{")
	events.await("backlogProblems", "2.json cannot be read")
}

func TestEventsTellOfWorkInWorktrees(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"files": nil, "packed": {"pack-refs", "--all"}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			events := s.listen()
			tree := s.Task("alpha")
			events.await("task", `"task":"alpha"`, `"lease":"none"`, `"ahead":0`)
			if flags != nil {
				s.Git(flags...)
			}
			tree.Commit("a.txt", "a\nb\n")
			events.await("task", `"ahead":1`, `"added":2`)
			tree.Write("ARBOR.md", "## Done\n- [x] a\n## Next\n- [ ] b\n- [ ] c\n")
			events.await("task", `"done":1,"total":3`)
			tree.Write("new", "## Done\n- [x] a\n- [x] b\n")
			tree.Must("mv", "new", "ARBOR.md")
			events.await("task", `"done":2,"total":2`)
			tree.Git("bisect", "start")
			events.await("task", `"operation":"bisect"`)
			tree.Git("bisect", "reset")
			s.Arbor("escalate", "help", "--task", "alpha")
			events.await("task", `"status":"escalated"`)
			if err := os.Rename(tree.Dir, tree.Dir+"-moved"); err != nil {
				t.Fatal(err)
			}
			events.await("task", `"status":"orphaned"`)
			s.Arbor("remove", "alpha")
			events.await("task_removed", `{"task":"alpha"}`)
		})
	}
}

func TestEventsFollowAMerge(t *testing.T) {
	s := newSite(t)
	s.Config("preMerge", `until test -e "$HOME/go"; do sleep 0.05; done; echo "said $ARBOR_TASK"; test -e good`)
	s.Task("bad").Commit("bad", "")
	s.Task("good").Commit("good", "")
	events := s.listen()

	// A killed process changes no file.
	killed := s.Repo.Start("git-arbor", "merge", "bad")
	events.await("queue", `"task":"bad"`, `"state":"gating"`)
	events.await("task", `"status":"merging"`)
	s.expect(s.send("GET /api/queue", ""), 200, `"buildsOn":"main"`)
	killed.SignalGroup(syscall.SIGKILL)
	events.await("queue", "queue []")
	events.await("task", `"interrupted":true`)

	s.Write("../home/go", "")
	output := parsed[struct{ Output string }](t, s.Run("git-arbor", "merge", "bad").Stdout).Output
	events.await("log", `"reason":"tests_failed"`, output)
	s.expect(s.send("GET /api/log/output?path="+output, ""), 200, `said bad`, `"truncated":false`)
	s.Write(output, strings.Repeat("a line\n", 100_000)+"last")
	s.expect(s.send("GET /api/log/output?path="+output, ""), 200, `"text":"a line\n`, `last","truncated":true`)
	for _, other := range []string{s.Path("README.md"), "../log.jsonl", "..", ""} {
		s.expect(s.send("GET /api/log/output?path="+other, ""), 404)
	}

	s.Arbor("merge", "good")
	events.await("task_removed", "good")
	events.await("log", `"landed":true`)
}

func TestTheConfigurationCanChangeWhileItRuns(t *testing.T) {
	s := newSite(t)
	s.Task("alpha")
	events := s.listen()
	s.Write("arbor.toml", "mergeRetryCount = 7\n")
	events.await("task", `"attemptsLeft":7`)

	s.Write("arbor.toml", "mergeRetryCuont = 7\n")
	events.await("problem", `"feed":"repository"`, "mergeRetryCuont")
	s.expect(s.send("POST /api/todos", `{"subject": "x"}`), 400, "mergeRetryCuont")

	s.Write("arbor.toml", "gateJobs = 9\n")
	events.await("repository", `"gateJobs":9`)
	s.Config("mergeRetryCount", "5")
	events.await("task", `"attemptsLeft":5`)
}

func TestItOutlivesTheWorktreeThatItWasStartedIn(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	s := siteOn(t, repo.Task("alpha"))
	s.expect(s.send("POST /api/todos", `{"subject": "x"}`), 201, `"from":null`)
	events := s.listen()
	repo.Arbor("remove", "alpha")
	events.await("task_removed", "alpha")
	s.expect(s.send("POST /api/todos", `{"subject": "y"}`), 201)
}

func TestSlowClientsHoldNobodyUp(t *testing.T) {
	s := newSite(t)
	for _, request := range []string{
		"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n", // and never reads
		"GET /api/todos HTTP/1.1\r\nHo",
		"POST /api/todos HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{",
	} {
		if _, err := fmt.Fprint(s.dial(), request); err != nil {
			t.Fatal(err)
		}
	}
	events := s.listen()
	s.Arbor("todo", "add", "large")
	for round := range 6 { // more than a socket's buffers hold
		word := fmt.Sprintf("round%d ", round)
		s.expect(s.send("PATCH /api/todos/1", fmt.Sprintf(`{"detail": %q}`, strings.Repeat(word, 140_000))), 200)
		events.await("todo", word)
	}
	s.Stop()
}

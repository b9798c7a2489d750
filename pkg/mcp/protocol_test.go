package mcp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"git-arbor/pkg/internal/sieve"
	"git-arbor/pkg/testrepo"
)

func TestABadLineIsAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	ping := func(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }
	repo := testrepo.New(t)
	server := exec.Command(testrepo.Binary(t), "mcp")
	server.Dir, server.Env = repo.Dir, repo.Env
	server.Stdin = strings.NewReader(strings.Join([]string{
		"\uFEFF" + ping(1) + " \r", "", "hello", `{"jsonrpc":"2.0",`, ping(2) + ping(3), `{"id":4,"method":"ping"}`, "[]", "7", "null",
		"[" + ping(5) + "," + ping(5) + "]", "[" + ping(6) + "]", `"` + strings.Repeat("x", sieve.MaxLine) + `"`, ping(7),
	}, "\n"))
	output, err := server.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var got []string
	for line := range strings.Lines(string(output)) {
		var reply struct {
			ID    any
			Error struct{ Code int }
		}
		if err := json.Unmarshal([]byte(strings.Trim(line, "[]\n")), &reply); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		got = append(got, fmt.Sprint(reply.ID, " ", reply.Error.Code))
	}
	slices.Sort(got)
	want := slices.Concat([]string{"1 0", "4 -32600", "6 0", "7 0"}, slices.Repeat([]string{"<nil> -32600"}, 5), slices.Repeat([]string{"<nil> -32700"}, 3))
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongCallKeepsReportingAndACancelledOneIsNotAnswered(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	repo.Arbor("todo", "add", "later")
	server := exec.Command(testrepo.Binary(t), "mcp")
	server.Dir, server.Env = repo.Dir, repo.Env
	stdin, _ := server.StdinPipe()
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stdin.Close(); _ = server.Wait() })
	send := func(members string) { _, _ = fmt.Fprintf(stdin, `{"jsonrpc":"2.0",%s}`+"\n", members) }
	send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`)
	send(`"method":"notifications/initialized"`)
	send(`"id":2,"method":"tools/call","params":{"name":"todo_wait","arguments":{"id":1,"timeoutSecs":30},"_meta":{"progressToken":"p"}}`)
	reports := 0
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.Contains(lines.Text(), `"id":2`) {
			t.Fatalf("after %d reports: %s", reports, lines.Text())
		} else if strings.Contains(lines.Text(), "waiting for todo 1") {
			if reports++; reports == 2 {
				send(`"method":"notifications/cancelled","params":{"requestId":2}`)
				_ = stdin.Close()
			}
		}
	}
	if reports < 2 {
		t.Errorf("got %d reports", reports)
	}
}

func TestNullIsAnArgumentLeftOut(t *testing.T) {
	t.Parallel()
	c := connect(t, testrepo.New(t))
	contains(t, c.must("todo_add", object{"subject": "a", "text": nil, "lane": nil, "task": nil}), `"lane":null`)
	contains(t, c.refused("usage", "todo_add", object{"subject": nil}), "subject")
	contains(t, c.refused("usage", "todo_add", object{"subject": "a", "detail": "b"}), "It takes: blockedBy, ")
}

func TestAWrongArgumentIsNotQuotedWhole(t *testing.T) {
	t.Parallel()
	refusal := connect(t, testrepo.New(t)).refused("usage", "todo_add", object{"subject": "a", "blockedBy": strings.Repeat("x", 1<<20)})
	if len(refusal) > 2000 {
		t.Fatalf("the refusal has %d bytes", len(refusal))
	}
	contains(t, refusal, "/properties/blockedBy")
	contains(t, refusal, "has type")
}

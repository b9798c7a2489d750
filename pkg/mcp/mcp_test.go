package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-arbor/pkg/testrepo"
)

// client is the SDK's client, talking to the built binary.
type client struct {
	*sdk.ClientSession

	t      *testing.T
	server *exec.Cmd
	stdin  io.Closer
	stdout io.Closer
	steps  atomic.Int32
}

type object = map[string]any

func connect(t *testing.T, repo *testrepo.Repo) *client {
	t.Helper()
	c := &client{t: t, server: exec.Command(testrepo.Binary(t), "mcp")}
	c.server.Dir, c.server.Env = repo.Dir, repo.Env
	stdin, _ := c.server.StdinPipe()
	stdout, _ := c.server.StdoutPipe()
	if err := c.server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.server.Process.Kill(); _ = c.server.Wait() })
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { c.steps.Add(1) },
	}).Connect(t.Context(), &sdk.IOTransport{Reader: stdout, Writer: stdin}, nil)
	if err != nil {
		t.Fatal(err)
	}
	c.ClientSession, c.stdin, c.stdout = session, stdin, stdout
	return c
}

func (c *client) start(ctx context.Context, tool string, arguments object) <-chan *sdk.CallToolResult {
	params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken(tool)
	done := make(chan *sdk.CallToolResult, 1)
	go func() { result, _ := c.CallTool(ctx, params); done <- result }()
	return done
}

func textOf(result *sdk.CallToolResult, i int) string {
	if result == nil || i >= len(result.Content) {
		return ""
	}
	return result.Content[i].(*sdk.TextContent).Text
}

func (c *client) must(tool string, arguments object) string {
	c.t.Helper()
	result := <-c.start(c.t.Context(), tool, arguments)
	if result == nil || result.IsError {
		c.t.Fatalf("%s failed: %s", tool, textOf(result, 0))
	}
	return textOf(result, 0)
}

func (c *client) refused(reason, tool string, arguments object) string {
	c.t.Helper()
	result := <-c.start(c.t.Context(), tool, arguments)
	var refusal struct{ Reason string }
	if err := json.Unmarshal([]byte(textOf(result, 0)), &refusal); err != nil || !result.IsError || refusal.Reason != reason {
		c.t.Fatalf("%s: want %s, got %s", tool, reason, textOf(result, 0))
	}
	return textOf(result, 0)
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestWhatIsAPersonsToDoIsNotOffered(t *testing.T) {
	t.Parallel()
	listed, err := connect(t, testrepo.New(t)).ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != len(tools) {
		t.Fatalf("got %v, %v", listed, err)
	}
	for _, tool := range listed.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		if slices.Contains([]string{"retry", "approve", "answer", "request_changes"}, tool.Name) || strings.Contains(string(schema), `"force"`) {
			t.Errorf("%s is offered, with %s", tool.Name, schema)
		}
	}
}

func TestSubmitLandsTheServersOwnWorktree(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	repo.Git("worktree", "add", "../by-hand")
	tree := repo.In("../by-hand")
	tree.Commit("a.txt", "a\n")
	contains(t, connect(t, tree).must("submit", object{"timeoutSecs": 60}), `"removed":false`)
	contains(t, repo.Read("a.txt")+tree.Read("a.txt"), "a\na\n")
}

func TestFromTodoToLanding(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t)
	repo.Config("preMerge", "test ! -e broken")
	c := connect(t, repo)
	c.must("lane_add", object{"name": "Uploads"})
	c.must("todo_add", object{"subject": "Upload", "text": "<b>", "lane": 1, "file": []string{repo.Path("README.md")}})
	c.must("todo_add", object{"subject": "Later", "lane": "Uploads"})
	contains(t, c.must("todo_update", object{"id": 2, "blockedBy": []int{1}, "text": "soon"}), `"blockedBy":[1]`, `"detail":"soon"`)
	contains(t, c.must("lane_update", object{"lane": 1, "name": "Files"}), `"name":"Files"`)
	contains(t, c.must("add", object{"todo": []int{1}}), `"task":"upload"`)
	contains(t, textOf(<-c.start(t.Context(), "add", object{"task": "other", "todo": []int{2}}), 1), "warning: todo 2 is blocked")
	contains(t, c.must("todo_release", object{"ids": []int{2}}), `"task":null`)
	contains(t, c.must("todo_take", object{"ids": []int{2}, "task": "other"}), `"task":"other"`)
	c.must("escalate", object{"task": "other", "reason": "Why?"})
	contains(t, c.must("wait", object{"task": "other"}), "Why?")
	contains(t, c.must("claim", object{"task": "other"}), `"status":"working"`)
	c.must("remove", object{"task": "other"})

	for command, arguments := range map[string]object{
		"list": nil, "show upload": {"task": "upload"}, "log": nil, "overlap": nil, "restore": nil,
		"todo list --ready": {"ready": true}, "todo show 1": {"id": 1}, "lane list": nil, "lane show 1": {"lane": 1},
	} {
		words := strings.Fields(command)
		tool := words[0]
		if tool == "todo" || tool == "lane" {
			tool += "_" + words[1]
		}
		if got, want := c.must(tool, arguments), repo.Arbor(append(words, "--json")...); got != want {
			t.Errorf("%s gave\n%s\nand the command\n%s", tool, got, want)
		}
	}
	if got, want := c.refused("not_found", "show", object{"task": "nobody"}), repo.Run("git-arbor", "show", "nobody").Stdout; got+"\n" != want {
		t.Errorf("the refusal is %s, and the command's %s", got, want)
	}
	c.refused("cycle", "todo_update", object{"id": 1, "blockedBy": []int{2}})
	c.refused("timeout", "todo_wait", object{"id": 1, "timeoutSecs": 0})
	c.refused("usage", "todo_show", object{"id": "one"})
	c.refused("usage", "todo_show", nil)
	c.refused("usage", "merge", object{"tsak": "upload"})

	tree := repo.In(repo.Arbor("path", "upload"))
	contains(t, c.must("path", object{"task": "upload"}), tree.Dir)
	tree.Commit("broken", "")
	c.refused("tests_failed", "merge", object{"task": "upload"})
	tree.Git("mv", "broken", "mended")
	tree.Git("commit", "-m", "mend")
	c.must("sync", object{"task": "upload"})
	contains(t, c.must("merge", object{"task": "upload"}), `"doneTodos":[{"id":1`, `"nextTodo":{"id":2`)
	contains(t, repo.Git("ls-files"), "mended")
	contains(t, c.must("todo_remove", object{"id": 2}), "Later")
	c.refused("not_found", "lane_remove", object{"lane": 1})
}

// gated is a repository with a task, alpha, whose gate runs until pass is called.
func gated(t *testing.T) (repo *testrepo.Repo, awaitGate, pass func()) {
	repo = testrepo.New(t)
	scratch := repo.In(repo.Scratch)
	repo.Config("preMerge", fmt.Sprintf("cd '%s'; touch gating; until test -e pass; do sleep 0.02; done", repo.Scratch))
	repo.Task("alpha").Commit("a.txt", "a")
	return repo,
		func() { testrepo.Await(t, "the gate", func() bool { return testrepo.Exists(scratch.Path("gating")) }) },
		func() { scratch.Write("pass", "") }
}

func TestAgentsThatShareAServerDoNotShareALease(t *testing.T) {
	t.Parallel()
	repo, awaitGate, pass := gated(t)
	c := connect(t, repo.In(repo.Arbor("path", "alpha")))
	c.must("claim", nil)
	repo.Arbor("claim", "alpha") // a call that has ended holds nothing, though its process lives

	merging := c.start(t.Context(), "merge", nil)
	awaitGate()
	testrepo.Await(t, "progress", func() bool { return c.steps.Load() > 0 })
	c.refused("lease_held", "claim", object{"task": "alpha"})
	c.refused("lease_held", "remove", object{"task": "alpha"})
	contains(t, c.must("queue", nil), "alpha")
	pass()
	if result := <-merging; result == nil || result.IsError {
		t.Fatal(textOf(result, 0))
	}
	// The server's own directory went with the task.
	contains(t, c.must("add", object{"task": "beta"}), `"task":"beta"`)
}

func TestALandingOutlivesItsClient(t *testing.T) {
	t.Parallel()
	repo, awaitGate, pass := gated(t)
	c := connect(t, repo)
	c.must("todo_add", object{"subject": "never done"})
	waiting := c.start(t.Context(), "todo_wait", object{"id": 1})
	testrepo.Await(t, "the wait", func() bool { return c.steps.Load() > 0 })
	c.start(t.Context(), "merge", object{"task": "alpha"})
	awaitGate()

	_ = c.stdin.Close()
	contains(t, textOf(<-waiting, 0), `"reason":"interrupted"`)
	_ = c.stdout.Close()
	pass()
	if err := c.server.Wait(); err != nil {
		t.Error(err)
	}
	contains(t, repo.Git("ls-files"), "a.txt")
}

func TestCancellingAMergeStopsIt(t *testing.T) {
	t.Parallel()
	repo, awaitGate, _ := gated(t)
	c := connect(t, repo)
	ctx, cancel := context.WithCancel(t.Context())
	c.start(ctx, "merge", object{"task": "alpha"})
	awaitGate()
	cancel()
	testrepo.Await(t, "the lease to end", func() bool { return strings.Contains(c.must("list", nil), `"lease":"none"`) })
	contains(t, c.must("log", nil), `"reason":"interrupted"`)
}

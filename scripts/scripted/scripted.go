// Package scripted is a coding agent with a shell script in place of a model,
// for tests and benchmarks. It is a real process that speaks ACP on its
// standard streams and MCP to the tool server that it is handed.
//
// The script runs once a prompt, in the session's directory, with the prompt
// in $PROMPT and these functions:
//
//	say TEXT          stream a message
//	call TOOL JSON    call a tool; its text is in $REPLY, and a tool error fails
//	tools             list the tools' names in $REPLY
//	permit            ask for permission; the option chosen is in $REPLY
//	burst N SIZE      stream N chunks of SIZE bytes as fast as possible
//	raw TEXT          print a line that is not ACP
//	fail CODE TEXT    answer the prompt with a JSON-RPC error
//	crash             exit at once with status 3
//
// It says "still waiting" on a tool's progress, and asks for one more permission
// when its turn is cancelled. With SCRIPTED_LOGIN set, it refuses to open a session.
package scripted

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const prelude = `for verb in say call tools permit burst raw fail crash; do
	eval "$verb"'() { printf "%s %s\n" '"$verb"' "$*" >&3; read -r status REPLY <&4; return "$status"; }'
done
. "$1"`

const sessionID = "scripted"

type agent struct {
	script  string
	ready   chan struct{}
	conn    *acp.Connection
	session acp.NewSessionRequest
	tools   *mcp.ClientSession
	turn    context.Context
	cancel  func()
	failure *acp.RequestError
}

// Main serves one client until it hangs up.
func Main(script string) {
	a := &agent{script: script, ready: make(chan struct{})}
	a.turn, a.cancel = context.WithCancel(context.Background())
	a.conn = acp.NewConnection(a.handle, os.Stdout, os.Stdin)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	close(a.ready)
	<-a.conn.Done()
}

func (a *agent) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	<-a.ready
	var err error
	switch method {
	case acp.AgentMethodInitialize:
		login := &acp.AuthMethodAgent{Id: "login", Name: "Log in", Description: acp.Ptr("run scripted login")}
		return acp.InitializeResponse{ProtocolVersion: acp.ProtocolVersionNumber, AuthMethods: []acp.AuthMethod{{Agent: login}}}, nil
	case acp.AgentMethodSessionNew:
		if os.Getenv("SCRIPTED_LOGIN") != "" {
			return nil, acp.NewAuthRequired(nil)
		}
		if err = a.open(ctx, params); err == nil {
			return acp.NewSessionResponse{SessionId: sessionID}, nil
		}
	case acp.AgentMethodSessionCancel:
		go func() { // a notification's handler cannot wait for a response
			reply, _ := a.permit()
			a.do("say", "cancelled; permission: "+reply)
			a.cancel()
		}()
		return nil, nil
	case acp.AgentMethodSessionPrompt:
		if err = a.prompt(params); a.turn.Err() != nil {
			return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
		} else if err == nil {
			return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, a.failure
		}
	default:
		return nil, acp.NewMethodNotFound(method)
	}
	return nil, acp.NewInternalError(err.Error())
}

func (a *agent) open(ctx context.Context, params json.RawMessage) (err error) {
	if err := json.Unmarshal(params, &a.session); err != nil {
		return err
	}
	server := a.session.McpServers[0].Stdio
	client := mcp.NewClient(&mcp.Implementation{Name: "scripted", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { a.do("say", "still waiting") },
	})
	a.tools, err = client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command(server.Command, server.Args...)}, nil)
	return err
}

func (a *agent) prompt(params json.RawMessage) error {
	var request acp.PromptRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return err
	}
	orders, theirOrders, err := os.Pipe()
	if err != nil {
		return err
	}
	theirReplies, replies, err := os.Pipe()
	if err != nil {
		return err
	}
	shell := exec.CommandContext(a.turn, "/bin/sh", "-c", prelude, "scripted", a.script)
	shell.Dir, shell.Env = a.session.Cwd, append(os.Environ(), "PROMPT="+request.Prompt[0].Text.Text)
	shell.Stdout, shell.Stderr, shell.ExtraFiles = os.Stderr, os.Stderr, []*os.File{theirOrders, theirReplies}
	if err := shell.Start(); err != nil {
		return err
	}
	go func() {
		lines := bufio.NewScanner(orders)
		for lines.Buffer(nil, 1<<20); lines.Scan(); {
			verb, rest, _ := strings.Cut(lines.Text(), " ")
			reply, status := a.do(verb, rest)
			_, _ = fmt.Fprintln(replies, status, strings.ReplaceAll(reply, "\n", " "))
		}
	}()
	_ = shell.Wait() // a script ends a turn however its last command went
	return nil
}

func (a *agent) do(verb, rest string) (reply string, status int) {
	first, second, _ := strings.Cut(rest, " ")
	switch verb {
	case "say":
		a.update(acp.UpdateAgentMessageText(rest + "\n"))
	case "call":
		return a.call(first, second)
	case "tools":
		for tool, err := range a.tools.Tools(a.turn, nil) {
			if err != nil {
				return err.Error(), 1
			}
			reply += tool.Name + " "
		}
	case "permit":
		return a.permit()
	case "burst":
		var count, size int
		_, _ = fmt.Sscan(rest, &count, &size)
		for range count {
			a.update(acp.UpdateAgentMessageText(strings.Repeat("x", size)))
		}
	case "raw":
		fmt.Println(rest)
	case "fail":
		a.failure = &acp.RequestError{Message: second}
		_, _ = fmt.Sscan(first, &a.failure.Code)
	case "crash":
		os.Exit(3)
	}
	return reply, 0
}

func (a *agent) update(update acp.SessionUpdate) {
	_ = a.conn.SendNotification(context.Background(), acp.ClientMethodSessionUpdate, acp.SessionNotification{SessionId: sessionID, Update: update})
}

func (a *agent) call(tool, arguments string) (reply string, status int) {
	a.update(acp.StartToolCall("call", tool))
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := a.tools.CallTool(a.turn, params)
	if err != nil {
		return err.Error(), 1
	}
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		reply = text.Text
	}
	a.update(acp.UpdateToolCall("call", acp.WithUpdateContent([]acp.ToolCallContent{acp.ToolContent(acp.TextBlock(reply))})))
	if result.IsError {
		return reply, 1
	}
	return reply, 0
}

func (a *agent) permit() (reply string, status int) {
	response, err := acp.SendRequest[acp.RequestPermissionResponse](a.conn, a.turn, acp.ClientMethodSessionRequestPermission,
		acp.RequestPermissionRequest{SessionId: sessionID, ToolCall: acp.ToolCallUpdate{ToolCallId: "edit"}, Options: []acp.PermissionOption{
			{OptionId: "no", Name: "No", Kind: acp.PermissionOptionKindRejectOnce},
			{OptionId: "always", Name: "Always", Kind: acp.PermissionOptionKindAllowAlways},
			{OptionId: "once", Name: "Once", Kind: acp.PermissionOptionKindAllowOnce},
		}})
	if err != nil {
		return err.Error(), 1
	} else if response.Outcome.Selected == nil {
		return "none", 1
	}
	return string(response.Outcome.Selected.OptionId), 0
}

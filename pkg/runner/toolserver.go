package runner

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-arbor/pkg/internal/arbor"
)

// maxToolCalls bounds what one run can write to a thread or the backlog.
const maxToolCalls = 200

// The tools that end a run.
const (
	handoffTool = "handoff"
	decideTool  = "decide"
)

var schemas = sync.OnceValue(mcp.NewSchemaCache)

// socketDir is named after the run, so that a restart finds what a kill left.
func socketDir(run string) string {
	const room = 60 // a socket's whole path must fit in 104 bytes
	base := os.TempDir()
	if len(base) > room {
		base = "/tmp"
	}
	return filepath.Join(base, "git-arbor-"+run)
}

// toolServer holds one run's tools. The stdio server that the agent is handed
// only relays lines to its socket, so the tools go when the run does.
type toolServer struct {
	*mcp.Server
	socket string

	run       context.Context // carries the task's lease, and ends with the run
	calls     int
	serial    sync.Mutex
	busy      atomic.Bool
	connected atomic.Bool
}

// serveTools listens in a directory that only this user can enter. stop
// returns once no tool is running.
func serveTools(ctx context.Context, run, version string, offer func(*toolServer)) (s *toolServer, stop func(), err error) {
	dir := socketDir(run)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s = &toolServer{socket: filepath.Join(dir, "tools"), run: ctx}
	s.Server = mcp.NewServer(&mcp.Implementation{Name: "git-arbor", Version: version}, &mcp.ServerOptions{SchemaCache: schemas()})
	offer(s)
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", s.socket)
	if err != nil {
		cancel()
		_ = os.RemoveAll(dir)
		return nil, nil, err
	}
	go s.accept(listener)
	return s, func() {
		cancel()
		_ = listener.Close()
		_ = os.RemoveAll(dir)
		s.serial.Lock()
		defer s.serial.Unlock()
		s.calls = maxToolCalls
	}, nil
}

// accept serves any number of connections, since an agent may restart its servers.
func (s *toolServer) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		s.connected.Store(true)
		context.AfterFunc(s.run, func() { _ = conn.Close() })
		// The relay limits a line, and answers where the SDK would hang up.
		go func() { _ = s.Run(s.run, &mcp.IOTransport{Reader: conn, Writer: conn, MaxLineLength: -1}) }()
	}
}

// offer adds a tool whose arguments are checked against In's schema. A run's
// calls are handled one at a time, and an error goes back for the agent to mend.
func offer[In any](s *toolServer, name, description string, handle func(context.Context, In) (string, error)) {
	mcp.AddTool(s.Server, &mcp.Tool{Name: name, Description: description},
		func(call context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			defer keepWaiting(call, request)()
			s.serial.Lock()
			defer s.serial.Unlock()
			if s.calls++; s.calls > maxToolCalls && name != handoffTool && name != decideTool || s.run.Err() != nil {
				return nil, nil, arbor.Refuse(arbor.Usage, "this run has used its %d tool calls; end it with your hand-off or decision", maxToolCalls)
			}
			s.busy.Store(true)
			defer s.busy.Store(false)
			text, err := handle(s.run, in)
			if err != nil {
				return nil, nil, err
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
}

// keepWaiting reports progress until stop. Clients give up on a call that is
// silent for a minute or so, and an orchestrator or a gate takes longer.
func keepWaiting(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	if token := request.Params.GetProgressToken(); token != nil {
		reporter.Go(func() {
			for seconds := 1.0; ; seconds++ {
				select {
				case <-ctx.Done():
					return
				case <-time.After(time.Second):
					_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds})
				}
			}
		})
	}
	return func() {
		cancel()
		reporter.Wait() // no progress may follow the answer
	}
}

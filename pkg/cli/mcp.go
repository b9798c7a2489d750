package cli

import (
	"context"

	"git-arbor/pkg/mcp"
)

func init() {
	register[mcpCommand](command{name: "mcp", group: groupAgents, rank: 2, noRepo: true, noJSON: true,
		summary: "Serve the commands as MCP tools"})
}

type mcpCommand struct{}

func (*mcpCommand) run(ctx context.Context, in *invocation) error {
	dir, err := workingDirectory()
	if err != nil {
		return err
	}
	if isTerminal(in.stdin) {
		in.warn("waiting for an MCP client on standard input; to register one, see: git arbor help mcp")
	}
	return mcp.Serve(ctx, mcp.Options{Dir: dir, Version: version(), In: in.stdin, Out: in.stdout})
}

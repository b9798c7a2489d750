package cli

import (
	"context"
	"net"
	"os"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/sieve"
	"git-arbor/pkg/runner"
)

const runToolsName = "run-tools"

func init() {
	register[runCommand](command{name: "run", group: groupAgents, rank: 10, summary: "Have agents work the backlog by themselves"})
	register[runToolsCommand](command{name: runToolsName, hidden: true, noRepo: true, noJSON: true, summary: "Serve one run's MCP tools"})
}

type runCommand struct {
	Agents int    `long:"agents" value-name:"n" default:"4" description:"How many tasks to work on at once"`
	Lane   string `long:"lane" value-name:"lane" description:"Work only this lane, by number or name"`
	Once   bool   `long:"once" description:"End when nothing is left that can move"`
}

func (c *runCommand) run(ctx context.Context, in *invocation) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	board := newRunBoard(in.stderr)
	summary, err := runner.Run(ctx, in.repo, runner.Options{
		Agents: c.Agents, Lane: c.Lane, Once: c.Once, Tools: []string{self, runToolsName}, Version: version(),
	}, board.report)
	board.close()
	if err != nil {
		return err
	}
	return in.print(summary, func(out *printer) {
		out.line("%d merged, %d done, %d parked, %d waiting", len(summary.Merged), len(summary.Done), len(summary.Parked), len(summary.Waiting))
		if len(summary.Waiting) > 0 {
			out.line("  waiting: %s", strings.Join(summary.Waiting, ", "))
		}
		if len(summary.Parked) > 0 {
			out.line("  parked: %s", out.yellow(strings.Join(summary.Parked, ", ")))
			out.line("  see why: git arbor inbox")
		}
	})
}

// runToolsCommand is the stdio server that an agent is handed. The tools
// themselves are in the runner, behind a socket that lasts as long as the run.
type runToolsCommand struct {
	Args struct {
		Socket string `positional-arg-name:"socket" required:"yes" description:"The run's socket"`
	} `positional-args:"yes"`
}

func (c *runToolsCommand) run(ctx context.Context, in *invocation) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.Args.Socket)
	if err != nil {
		return arbor.Refuse(arbor.NotFound, "the run that these tools belong to has ended: %v", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	sieve.Relay(conn, in.stdin, in.stdout)
	return nil
}

package cli

import (
	"context"
	"os"

	"git-arbor/pkg/web"
)

func init() {
	register[devCommand](command{name: "dev", group: groupReview, summary: "Serve the board, the tasks and the train to a browser"})
}

type devCommand struct {
	Port       int      `long:"port" value-name:"port" default:"4269" description:"The port to listen on; 0 is any free one"`
	AllowHosts []string `long:"allow-hosts" value-name:"names" description:"Also answer to these host names, separated by commas"`
	Manage     bool     `long:"manage" description:"Let whoever has the token act on tasks and worktrees too"`
}

func (c *devCommand) run(ctx context.Context, in *invocation) error {
	options := web.Options{Port: c.Port, AllowHosts: c.AllowHosts, Manage: c.Manage, Token: os.Getenv("ARBOR_TOKEN"), Version: version()}
	// Hooks run what agents wrote, and the token is a person's.
	if err := os.Unsetenv("ARBOR_TOKEN"); err != nil {
		return err
	}
	// The directory that it was started in may be a task's, and go.
	if err := os.Chdir(in.repo.MainTree()); err != nil {
		return err
	}
	return web.Serve(ctx, in.repo, options, func(links []string) error {
		result := map[string]any{"url": links[0], "otherUrls": links[1:], "manage": c.Manage}
		return in.print(result, func(out *printer) {
			out.line("serving %s on %s", in.repo.Name(), out.bold(links[0]))
			for _, link := range links[1:] {
				out.line("  and, through your tunnel, on %s", link)
			}
			if c.Manage && options.Token != "" {
				out.line("  to manage tasks there, enter the value of ARBOR_TOKEN")
			}
		})
	})
}

// Package mcp serves the verbs to agents as Model Context Protocol tools.
//
// A tool is a call to offer in an init function, in the file of its topic. What
// is a person's to do is not offered.
package mcp

import (
	"context"
	"errors"
	"io"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/sieve"
)

const instructions = `git-arbor lets many agents work on one repository at once, each in a task's own worktree, and land on trunk without pull requests.
Call skill once for the workflow. In short: add a task, work and commit in the worktree that it returns, keep ARBOR.md there current, then merge. Never use git stash.
Always pass task: this server does not know which directory you are in.
A refusal is a tool error holding JSON. Steer by its reason; message and next say what to do, in terms of the commands that the tools are named after.`

// Options says what to serve, and to whom.
type Options struct {
	Dir     string // in the repository
	Version string
	In      io.Reader
	Out     io.Writer
}

type server struct {
	*sdk.Server

	dir, mainTree string
	// stopping ends every call; unattended, only those that change nothing.
	stopping, unattended context.Context
}

// Serve answers one client until its input ends or ctx does. When the input
// ends, calls that change something are first allowed to finish.
func Serve(ctx context.Context, options Options) error {
	unattended, clientLeft := context.WithCancel(ctx)
	defer clientLeft()
	s := &server{dir: options.Dir, stopping: ctx, unattended: unattended}
	if repo, err := arbor.OpenMisconfigured(ctx, options.Dir); err == nil {
		s.mainTree = repo.MainTree()
	}
	s.Server = sdk.NewServer(&sdk.Implementation{Name: "git-arbor", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, install := range tools {
		install(s)
	}
	err := s.Run(ctx, lingering{sieve.Transport(options.In, options.Out), clientLeft})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// open reads the configuration afresh for each call. A server that was started
// in a task's worktree outlives it, and carries on from the main tree.
func (s *server) open(ctx context.Context) (*arbor.Repo, error) {
	if _, err := os.Stat(s.dir); err != nil && s.mainTree != "" {
		return arbor.Open(ctx, s.mainTree)
	}
	return arbor.Open(ctx, s.dir)
}

// Package web serves the page and its JSON API. Each topic has a file that
// registers its routes and feeds, which call verbs and hold no rules.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"git-arbor/pkg/internal/arbor"
)

// Options say how to serve.
type Options struct {
	Port       int      // 0 is any free one
	AllowHosts []string // the names of tunnels that lead here
	Manage     bool     // offer the writes that go beyond todos and lanes
	Token      string   // what those writes need; by default a random one
	Version    string
}

const (
	headerPatience = 10 * time.Second
	bodyPatience   = 2 * time.Minute // for 25 MB from a phone
	writePatience  = 2 * time.Minute
	verbPatience   = time.Minute
)

type server struct {
	Options

	dir      string // the main tree, so that no task is "this task"
	name     string
	page     string // changes with the assets and the repository, and so tells an open page that it is stale
	hub      *hub
	stopping context.Context //nolint:containedctx // a write outlives its request, but not the server
}

// Serve serves repo on 127.0.0.1 until ctx ends. Once it listens, it calls
// ready with the links to open: this machine's, then each allowed host's.
func Serve(ctx context.Context, repo *arbor.Repo, options Options, ready func(links []string) error) error {
	var err error
	if options.AllowHosts, err = hostNames(options.AllowHosts); err != nil {
		return err
	}
	listener, err := listen(ctx, options.Port)
	if err != nil {
		return err
	}
	defer listener.Close()

	ctx, stop := context.WithCancel(arbor.WithProgress(ctx, func(arbor.Progress) {}))
	defer stop()
	s := &server{Options: options, dir: repo.MainTree(), name: repo.Name(), stopping: ctx}
	fragment := ""
	if s.Token = strings.TrimSpace(s.Token); s.Manage && s.Token == "" {
		s.Token = rand.Text()
		fragment = "#token=" + s.Token
	}
	s.hub = startHub(ctx, repo)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	links := []string{fmt.Sprintf("http://localhost:%s/%s", port, fragment)}
	for _, host := range s.AllowHosts {
		links = append(links, fmt.Sprintf("https://%s/%s", host, fragment))
	}
	if err := ready(links); err != nil {
		return err
	}
	return s.run(ctx, listener)
}

func (s *server) run(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler:           s.guard(s.mux()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          log.New(io.Discard, "", 0),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: headerPatience, ReadTimeout: bodyPatience, WriteTimeout: writePatience, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Verbs get a moment to put things back. A slow client does not get to wait it out.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = web.Shutdown(grace)
	return context.Cause(ctx)
}

func listen(ctx context.Context, port int) (net.Listener, error) {
	if port < 0 || port > 65535 {
		return nil, arbor.Refuse(arbor.Usage, "the port must be from 1 to 65535, or 0 for any free one, and not %d", port)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprint("127.0.0.1:", port))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, arbor.Refuse(arbor.Usage, "port %d is taken, perhaps by another git arbor dev: see http://localhost:%[1]d", port).
			Say("To serve this repository on any free port:").Next("git arbor dev --port 0").With("port", port)
	}
	return listener, err
}

// hostNames takes names as people give them: in lists, or pasted as a link.
func hostNames(given []string) (names []string, err error) {
	for _, name := range strings.Fields(strings.ReplaceAll(strings.Join(given, " "), ",", " ")) {
		link := name
		if !strings.Contains(link, "://") {
			link = "https://" + link
		}
		parsed, err := url.Parse(link)
		if err != nil || parsed.Hostname() == "" || strings.Contains(parsed.Host, "*") {
			return nil, arbor.Refuse(arbor.Usage, "%q is not a host's name: give each in full, as in arbor.example.dev", name)
		}
		names = append(names, strings.ToLower(parsed.Host))
	}
	return names, nil
}

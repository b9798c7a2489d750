// Package testbrowser drives the page in a real Chromium, for tests and
// benchmarks. It is no part of the product.
package testbrowser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"

	"github.com/chromedp/chromedp"

	"git-arbor/pkg/testrepo"
)

// Program is the browser on PATH, or empty if there is none.
func Program() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Close ends the browser that all tabs share, if it was started.
func Close() { closeBrowser() }

var closeBrowser = func() {}

var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	if Program() == "" {
		return nil, errors.New("there is no chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Program()),
		chromedp.StartTimeout(testrepo.Patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-first-run", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		// Every response would otherwise pass through a file on disk.
		chromedp.Flag("disable-dev-shm-usage", false),
		// Each window would otherwise start a process to draw its own address bar, and a spare one.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"+
			"SpareRendererForSitePerProcess"),
		// A headless browser otherwise says that it has no mouse.
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"),
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() {
		cancel()
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// Server is a running git arbor dev.
type Server struct {
	URL   string // with no path
	Port  string
	Token string // what it printed for --manage, if anything

	t       testrepo.TB
	repo    *testrepo.Repo
	flags   []string
	process *testrepo.Process
}

var (
	printedAddress = regexp.MustCompile(`(http://[\w.]+:(\d+))\S*\s`)
	printedToken   = regexp.MustCompile(`#token=([\w-]+)`)
)

// Serve starts git arbor dev on a free port, until the test ends.
func Serve(t testrepo.TB, repo *testrepo.Repo, flags ...string) *Server {
	t.Helper()
	s := &Server{Port: "0", t: t, repo: repo, flags: flags}
	s.Start()
	return s
}

// Start starts the server again after Stop, on the same port.
func (s *Server) Start() {
	s.t.Helper()
	s.process = s.repo.Start("git-arbor", append([]string{"dev", "--port", s.Port}, s.flags...)...)
	printed := func() string { return s.process.Stdout() + s.process.Stderr() }
	testrepo.Await(s.t, "the server's address", func() bool {
		return printedAddress.MatchString(printed()) || !s.process.Running()
	})
	address := printedAddress.FindStringSubmatch(printed())
	if address == nil {
		s.t.Fatalf("the server did not start: %s", s.process.Wait())
		return
	}
	s.URL, s.Port = address[1], address[2]
	if token := printedToken.FindStringSubmatch(printed()); token != nil {
		s.Token = token[1]
	}
}

// Stop ends the server.
func (s *Server) Stop() {
	s.process.Signal(syscall.SIGTERM)
	s.process.Wait()
}

// Pid is the id of the server's process.
func (s *Server) Pid() int { return s.process.Pid }

package testbrowser

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"git-arbor/pkg/testrepo"
)

// Screen is the device that a tab pretends to be on.
type Screen struct {
	Name          string
	Width, Height int64
	Touch, Dark   bool
}

// The two screens that everything is tested on.
var (
	Phone   = Screen{Name: "phone", Width: 390, Height: 780, Touch: true}
	Desktop = Screen{Name: "desktop", Width: 1440, Height: 860}
)

// Tab is an open page. Its methods wait for what they need, and stop the test
// on any failure. So does an error in the page's console.
//
// A selector is CSS, and finds only what is rendered. "css >> text" keeps the
// elements whose text or aria-label contains the text.
type Tab struct {
	Screen

	t      testrepo.TB
	ctx    context.Context
	close  context.CancelFunc
	server *Server
	at     Point

	mu     sync.Mutex
	errors []string
}

//go:embed probe.js
var probe string

// Open opens an address such as "#tasks" in a browser profile of its own.
func (s *Server) Open(screen Screen, address string) *Tab {
	s.t.Helper()
	browser, err := sharedBrowser()
	if err != nil {
		s.t.Fatalf("starting the browser: %v", err)
	}
	return s.open(browser, screen, address, chromedp.WithNewBrowserContext())
}

// Another opens a second tab in the same profile.
func (tab *Tab) Another(address string) *Tab {
	tab.t.Helper()
	return tab.server.open(tab.ctx, tab.Screen, address)
}

func (s *Server) open(parent context.Context, screen Screen, address string, options ...chromedp.ContextOption) *Tab {
	s.t.Helper()
	tab := &Tab{Screen: screen, t: s.t, server: s}
	tab.ctx, tab.close = chromedp.NewContext(parent, options...)
	s.t.Cleanup(func() {
		tab.Close()
		if problems := tab.problems(); problems != "" {
			s.t.Fatalf("the page's console has errors:\n%s", problems)
		}
	})
	console := chromedp.Console(tab.ctx)
	go func() {
		for message, err := range console {
			if err != nil {
				return
			}
			tab.hear(message)
		}
	}()

	var device []chromedp.EmulateViewportOption
	if screen.Touch {
		device = append(device, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	tab.Do(chromedp.EmulateViewport(screen.Width, screen.Height, device...))
	// Nothing listens to these reports of every request and style sheet.
	call(tab, network.Disable, cdp.Empty{})
	call(tab, css.Disable, cdp.Empty{})
	tab.SetDark(screen.Dark)
	call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe})
	call(tab, page.Navigate, page.NavigateParams{URL: s.URL + "/" + address})
	tab.Until(`location.protocol === "http:" && document.readyState === "complete"`)
	return tab
}

// hear keeps errors, but for refusals and a lost server, which the page shows itself.
func (tab *Tab) hear(message chromedp.ConsoleMessage) {
	shown := message.Source == "network" &&
		(strings.Contains(message.URL, "/api/") || strings.Contains(message.Text, "ERR_CONNECTION_REFUSED"))
	if message.IsException() || message.Type == chromedp.ConsoleError && !shown {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		tab.errors = append(tab.errors, message.String()+" "+message.URL)
	}
}

func (tab *Tab) problems() string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return strings.Join(tab.errors, "\n")
}

// Close closes the tab, as the end of the test would.
func (tab *Tab) Close() { tab.close() }

// Do runs chromedp's own actions.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	run(tab, chromedp.Steps(actions...))
}

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, testrepo.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatalf("in the browser: %v", err)
	}
	return result
}

func call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	return run(tab, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	call(tab, network.Enable, network.EnableParams{}) // it is how chromedp knows that a load has ended
	tab.Do(chromedp.Reload())
}

// SetDark chooses the system's theme. Motion is always reduced, so that what
// a test aims at stays still.
func (tab *Tab) SetDark(dark bool) {
	tab.t.Helper()
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: theme(dark)},
		{Name: "prefers-reduced-motion", Value: "reduce"},
	}})
}

func theme(dark bool) string {
	if dark {
		return "dark"
	}
	return "light"
}

// Shot writes <name>-<screen>-<theme>.png in both themes, if
// ARBOR_TEST_SCREENSHOTS names a folder.
func (tab *Tab) Shot(name string) {
	tab.t.Helper()
	folder := os.Getenv("ARBOR_TEST_SCREENSHOTS")
	if folder == "" {
		return
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		tab.t.Fatalf("%v", err)
	}
	for _, dark := range []bool{!tab.Dark, tab.Dark} {
		tab.SetDark(dark)
		path := filepath.Join(folder, name+"-"+tab.Name+"-"+theme(dark)+".png")
		if err := os.WriteFile(path, run(tab, chromedp.CaptureScreenshot()), 0o644); err != nil {
			tab.t.Fatalf("%v", err)
		}
	}
}

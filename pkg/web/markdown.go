package web

import (
	"context"
	"html"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"git-arbor/pkg/internal/arbor"
)

type (
	markdownText struct {
		Text string `json:"text"`
	}
	markdownHTML struct {
		HTML string `json:"html"`
	}
)

func init() {
	route("POST /api/markdown", "Render markdown as the page shows it. This changes nothing",
		func(_ context.Context, _ *arbor.Repo, in markdownText) (markdownHTML, error) {
			return markdownHTML{renderMarkdown(in.Text)}, nil
		})
}

// renderMarkdown gives HTML that is safe to put in the page.
func renderMarkdown(source string) string { return renderPlanMarkdown("", source) }

// rendered spares rendering every todo again whenever one changes.
var rendered struct {
	sync.Mutex

	html map[[2]string]string // by task and source
	size int
}

// renderPlanMarkdown is renderMarkdown for a part of a task's plan, whose images can be shown.
func renderPlanMarkdown(task, source string) string {
	const mostKept = 4 << 20
	key := [2]string{task, source}
	rendered.Lock()
	result, known := rendered.html[key]
	rendered.Unlock()
	if known {
		return result
	}
	result = render(task, strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n"))
	rendered.Lock()
	defer rendered.Unlock()
	if rendered.size += len(source) + len(result); rendered.html == nil || rendered.size > mostKept {
		rendered.html, rendered.size = map[[2]string]string{}, len(source)+len(result)
	}
	rendered.html[key] = result
	return result
}

func render(task, source string) string {
	asTyped := func() string { return "<pre><code>" + html.EscapeString(source) + "</code></pre>\n" }
	if len(source) > maxMarkdown {
		return asTyped()
	}
	content := []byte(source)
	document := engine().Parser().Parse(text.NewReader(content))
	links, length := linksIn(document)
	if length > 2*maxMarkdown { // one long reference, used many times
		return asTyped()
	}
	for _, link := range links {
		tame(link, task, content)
	}
	var result strings.Builder
	_ = engine().Renderer().Render(&result, content, document)
	return result.String()
}

// linksIn lists the links and images, inner ones first, and measures where they lead.
func linksIn(document ast.Node) (links []ast.Node, length int) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			return ast.WalkContinue, nil
		}
		switch link := node.(type) {
		case *ast.AutoLink:
			links = append(links, link)
		case *ast.Link:
			links, length = append(links, link), length+len(link.Destination)+len(link.Title)
		case *ast.Image:
			links, length = append(links, link), length+len(link.Destination)+len(link.Title)
		}
		return ast.WalkContinue, nil
	})
	return links, length
}

// tame leaves only links that lead to the web or to a todo, and images from the plan.
func tame(node ast.Node, task string, content []byte) {
	switch link := node.(type) {
	case *ast.AutoLink:
		if link.AutoLinkType == ast.AutoLinkEmail || isWebLink(link.URL(content)) {
			opensElsewhere(link)
		} else {
			link.Parent().ReplaceChild(link.Parent(), link, ast.NewString(link.Label(content)))
		}
	case *ast.Link:
		if _, mention := link.AttributeString("data-todo"); mention {
			return
		} else if isWebLink(link.Destination) {
			opensElsewhere(link)
		} else {
			unwrap(link, nil)
		}
	case *ast.Image:
		switch {
		case isWebLink(link.Destination): // nothing is fetched from elsewhere
			plain := ast.NewLink()
			plain.Destination = link.Destination
			opensElsewhere(plain)
			unwrap(link, plain)
		case task != "":
			path := string(util.UnescapePunctuations(link.Destination))
			link.Destination = []byte("/api/tasks/" + url.PathEscape(task) + "/image?path=" + url.QueryEscape(path))
		default:
			unwrap(link, nil)
		}
	}
}

func isWebLink(destination []byte) bool {
	scheme, _, found := strings.Cut(strings.ToLower(string(destination)), ":")
	return found && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

func opensElsewhere(link ast.Node) {
	link.SetAttributeString("target", []byte("_blank"))
	link.SetAttributeString("rel", []byte("noopener noreferrer"))
}

// unwrap puts a node's children in its place, inside wrapper if there is one.
func unwrap(node, wrapper ast.Node) {
	parent := node.Parent()
	if image, ok := node.(*ast.Image); ok && !image.HasChildren() {
		image.AppendChild(image, ast.NewString(image.Destination))
	}
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		if wrapper != nil {
			wrapper.AppendChild(wrapper, child)
		} else {
			parent.InsertBefore(parent, node, child)
		}
	}
	if wrapper != nil {
		parent.InsertBefore(parent, node, wrapper)
	}
	parent.RemoveChild(parent, node)
}

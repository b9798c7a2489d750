package web

import (
	"bytes"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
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

// engine has no parser for HTML, so that tags stay text.
var engine = sync.OnceValue(func() goldmark.Markdown {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewRawHTMLParser()
	})
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(append(inlines, util.Prioritized(mentionParser{}, 999))...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	)
})

// renderMarkdown gives HTML that is safe to put in the page.
func renderMarkdown(source string) string { return renderPlanMarkdown("", source) }

// renderPlanMarkdown is renderMarkdown for a part of a task's plan, whose images can be shown.
func renderPlanMarkdown(task, source string) string {
	if source == "" {
		return ""
	}
	content := []byte(strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n"))
	document := engine().Parser().Parse(text.NewReader(content))
	var links []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); !entering && (kind == ast.KindLink || kind == ast.KindAutoLink || kind == ast.KindImage) {
			links = append(links, node)
		}
		return ast.WalkContinue, nil
	})
	for _, link := range links {
		tame(link, task, content)
	}
	var html bytes.Buffer
	_ = engine().Renderer().Render(&html, content, document)
	return html.String()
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

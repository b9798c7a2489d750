package web

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// mentionParser makes #7 a link to that todo, where backlog's Mentions would count it.
type mentionParser struct{}

func (mentionParser) Trigger() []byte { return []byte{'#'} }

func (mentionParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	end := 1
	for end < len(line) && '0' <= line[end] && line[end] <= '9' {
		end++
	}
	before := block.PrecendingCharacter()
	if end == 1 || end > 10 || line[1] == '0' || end < len(line) && inWord(rune(line[end])) ||
		inWord(before) || strings.ContainsRune(`&/#\`, before) || pc.IsInLinkLabel() {
		return nil
	}
	link := ast.NewLink()
	link.Destination = append([]byte("#todos/"), line[1:end]...)
	link.SetAttributeString("data-todo", line[1:end])
	link.AppendChild(link, ast.NewTextSegment(segment.WithStop(segment.Start+end)))
	block.Advance(end)
	return link
}

func inWord(r rune) bool {
	return r <= unicode.MaxASCII && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
}

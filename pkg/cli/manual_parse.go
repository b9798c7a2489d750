package cli

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// parseSections reads the markdown that a manual page may use: headings,
// paragraphs, code blocks and flat lists. Its opening is the description.
func parseSections(source []byte) ([]section, error) {
	sections := []section{{title: "Description"}}
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		var b block
		switch node.Kind() {
		case ast.KindHeading:
			sections = append(sections, section{title: proseOf(node, source)})
			continue
		case ast.KindParagraph:
			b.paragraph = proseOf(node, source)
		case ast.KindCodeBlock, ast.KindFencedCodeBlock:
			b.code = strings.TrimRight(string(node.Lines().Value(source)), "\n")
		case ast.KindList:
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				if item.ChildCount() != 1 {
					return nil, fmt.Errorf("a list item under %q is not one paragraph", sections[len(sections)-1].title)
				}
				b.bullets = append(b.bullets, proseOf(item.FirstChild(), source))
			}
		default:
			return nil, fmt.Errorf("a manual page cannot hold a %s", node.Kind())
		}
		last := &sections[len(sections)-1]
		last.blocks = append(last.blocks, b)
	}
	return sections, nil
}

// proseOf gives a node's text on one line, for each format to wrap its own way.
func proseOf(node ast.Node, source []byte) string {
	return strings.Join(strings.Fields(string(node.Lines().Value(source))), " ")
}

// mapSpans rewrites the text outside backticks with prose, and inside with code.
func mapSpans(text string, prose, code func(string) string) string {
	spans := strings.Split(text, "`")
	for i, span := range spans {
		if i%2 == 0 {
			spans[i] = prose(span)
		} else {
			spans[i] = code(span)
		}
	}
	return strings.Join(spans, "")
}

// wrap breaks text at spaces into lines of at most that many columns.
func wrap(text string, columns int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && displayWidth(lines[last])+1+displayWidth(word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

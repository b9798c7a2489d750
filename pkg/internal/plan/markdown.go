package plan

import (
	"bytes"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth bounds the nesting of blocks, since goldmark's time grows with its
// square. Anything deeper is paragraph text, where checkboxes are still found.
const maxDepth = 24

// document is a plan's block structure. Inline markup is left unparsed: nothing
// here depends on it, and hostile brackets make it take quadratic time.
type document struct {
	source   []byte
	starts   []int // the offset of each line
	root     ast.Node
	unclosed int // the line of a fence or comment that never ends, or 0
}

// decode gives src as UTF-8 without a byte order mark.
func decode(src []byte) string {
	// Neither transformer fails: bytes that are not text are kept or replaced.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	return string(decoded)
}

func plainNewlines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func parseDocument(decoded string) *document {
	d := &document{source: []byte(strings.TrimSuffix(plainNewlines(decoded), "\n") + "\n")}
	offset := 0
	for line := range bytes.Lines(d.source) {
		d.starts = append(d.starts, offset)
		offset += len(line)
	}
	// A line that no block can close on marks the end: a fence or comment that
	// takes it in was left open, and would hide every question after it.
	d.root = parseBlocks(append(d.source, "\n.\n"...), len(d.source))
	last := d.root.LastChild()
	d.root.RemoveChild(d.root, last)
	if last.Pos() < len(d.source) {
		d.unclosed = d.lineAt(last.Pos())
		d.root = parseBlocks(d.source, d.starts[d.unclosed-1])
	}
	return d
}

// parseBlocks opens no fence or comment from the offset literalsEnd onwards.
func parseBlocks(source []byte, literalsEnd int) ast.Node {
	shallow := func(_ text.Reader, pc parser.Context) bool { return len(pc.OpenedBlocks()) < maxDepth }
	early := func(reader text.Reader, _ parser.Context) bool {
		_, position := reader.Position()
		return position.Start < literalsEnd
	}
	// Other HTML, such as <details>, is shown to the reader with what it holds.
	comment := func(reader text.Reader, pc parser.Context) bool {
		line, _ := reader.PeekLine()
		return early(reader, pc) && bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--"))
	}
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(guarded{parser.NewListParser(), shallow}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(guarded{parser.NewFencedCodeBlockParser(), early}, 700),
		util.Prioritized(guarded{parser.NewBlockquoteParser(), shallow}, 800),
		util.Prioritized(guarded{parser.NewHTMLBlockParser(), comment}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)).Parse(text.NewReader(source))
}

// guarded is a block parser that opens a block only where allowed.
type guarded struct {
	parser.BlockParser
	allowed func(text.Reader, parser.Context) bool
}

func (g guarded) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if !g.allowed(reader, pc) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

// lineAt is the number, from 1, of the line that holds an offset.
func (d *document) lineAt(offset int) int { return sort.SearchInts(d.starts, offset+1) }

func (d *document) line(number int) string {
	rest := d.source[d.starts[number-1]:]
	return string(rest[:bytes.IndexByte(rest, '\n')])
}

// lastLine is the line before whatever follows the node.
func (d *document) lastLine(node ast.Node) int {
	for ; node != nil; node = node.Parent() {
		if following := node.NextSibling(); following != nil {
			return d.lineAt(following.Pos()) - 1
		}
	}
	return len(d.starts)
}

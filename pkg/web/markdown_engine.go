package web

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// On some text goldmark's time grows with the square of its length, and one
// pasted log would stall every page. Markup past these bounds stays as typed.
const (
	maxMarkdown = 256 << 10
	maxNesting  = 24
	maxScanned  = 30 << 20 // for each inline mark, the length of its block
	cellCost    = 600      // what a table's cell counts for
)

// engine has no parser for HTML, so that tags stay text.
var engine = sync.OnceValue(func() goldmark.Markdown {
	var blocks, inlines []util.PrioritizedValue
	for _, block := range parser.DefaultBlockParsers() {
		if block.Value == parser.NewListParser() || block.Value == parser.NewBlockquoteParser() {
			block.Value = shallow{block.Value.(parser.BlockParser)}
		}
		if block.Value != parser.NewHTMLBlockParser() {
			blocks = append(blocks, block)
		}
	}
	for rank, inline := range []parser.InlineParser{
		extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
		parser.NewEmphasisParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser(), mentionParser{},
	} {
		inlines = append(inlines, util.Prioritized(thriftyInline{inline}, rank))
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(inlines...),
			parser.WithParagraphTransformers(
				util.Prioritized(thriftyParagraph{parser.LinkReferenceParagraphTransformer, referencesCost}, 1),
				util.Prioritized(thriftyParagraph{extension.NewTableParagraphTransformer(), tableCost}, 2),
			),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		)),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 1),
			util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 1),
			// The page's policy forbids style attributes.
			util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 1),
		)),
	)
})

var spentKey = parser.NewContextKey()

// afford takes a cost from the document's budget, if that much is left.
func afford(pc parser.Context, cost int) bool {
	spent, _ := pc.Get(spentKey).(int)
	if spent+cost > maxScanned {
		return false
	}
	pc.Set(spentKey, spent+cost)
	return true
}

func lengthOf(block ast.Node) int {
	lines := block.Lines()
	if lines.Len() == 0 {
		return 0
	}
	return lines.At(lines.Len()-1).Stop - lines.At(0).Start
}

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

type thriftyInline struct{ parser.InlineParser }

func (t thriftyInline) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if block.Peek() != ' ' && !afford(pc, lengthOf(parent)) { // a space only asks whether a link follows
		return nil
	}
	return t.InlineParser.Parse(parent, block, pc)
}

func (t thriftyInline) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := t.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

type thriftyParagraph struct {
	parser.ParagraphTransformer

	cost func(paragraph []byte) int
}

func (t thriftyParagraph) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if afford(pc, t.cost(node.Lines().Value(reader.Source()))) {
		t.ParagraphTransformer.Transform(node, reader, pc)
	}
}

func referencesCost(paragraph []byte) int {
	return bytes.Count(paragraph, []byte("]:")) * len(paragraph)
}

// tableCost counts the cells that short rows are padded with too.
func tableCost(paragraph []byte) int {
	rows, columns := 0, 0
	for line := range bytes.Lines(paragraph) {
		rows, columns = rows+1, max(columns, bytes.Count(line, []byte("|")))
	}
	return rows*columns*cellCost + bytes.Count(paragraph, []byte(`\|`))*len(paragraph)
}

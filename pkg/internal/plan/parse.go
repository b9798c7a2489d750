package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// section is the first word of a heading, in lower case.
type section string

const (
	goal    section = "goal"
	files   section = "files"
	done    section = "done"
	next    section = "next"
	blocked section = "blocked"
)

func (s section) known() bool {
	return s == goal || s == files || s == done || s == next || s == blocked
}

// reader walks a document in order and gathers its Plan.
type reader struct {
	*document
	plan     Plan
	section  section // "" outside the known ones
	level    int     // of the heading that began the section
	headings int
	spans    []span // one for each question

	titleLine    int
	choiceLines  []int
	sectionLine  int
	blockedLines [][2]int // the first and last of each Blocked section
}

// Parse reads a plan. Any bytes are a plan, and the time taken is linear in
// their number. The result's lists are empty rather than nil.
func Parse(src []byte) Plan { return parse(decode(src)) }

func parse(decoded string) Plan { return read(decoded).plan }

func read(decoded string) *reader {
	r := &reader{document: parseDocument(decoded)}
	r.plan = Plan{Questions: []Question{}, hasContent: map[section]bool{}, unclosed: r.unclosed}
	r.readBlocks(r.root, false)
	r.enter("", 0, len(r.starts)+1)
	r.finishQuestions()
	r.plan.Files, r.plan.Images = distinct(r.plan.Files), distinct(r.plan.Images)
	return r
}

func (r *reader) readBlocks(parent ast.Node, quoted bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && !quoted && r.readHeading(heading) {
			continue
		}
		if r.section != "" && node.Kind() != ast.KindHTMLBlock {
			r.plan.hasContent[r.section] = true
		}
		switch node.Kind() {
		case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading:
			r.readText(node)
		case ast.KindFencedCodeBlock, ast.KindCodeBlock:
			if r.section == files {
				r.readText(node)
			}
		default:
			r.readBlocks(node, quoted || node.Kind() == ast.KindBlockquote)
		}
	}
}

// readHeading reports whether the heading began or ended a section.
func (r *reader) readHeading(heading *ast.Heading) bool {
	words := strings.TrimSpace(string(heading.Lines().Value(r.source)))
	name, line := sectionNamed(words), r.lineAt(heading.Pos())
	nested := heading.Parent() != r.root
	underlined := !nested && !strings.HasPrefix(strings.TrimSpace(r.line(line)), "#")
	if !nested {
		r.headings++
	}
	switch {
	case r.headings == 1 && heading.Level == 1 && !nested:
		// A task may be called "blocked": the title's section ends at any heading.
		r.plan.title = strings.Trim(words, "`*_")
		if !underlined {
			r.titleLine = line
		}
		if name == blocked {
			r.enter(name, 6, line)
		}
	case name == blocked && r.section != blocked:
		r.enter(name, heading.Level, line)
	case nested, r.section != "" && heading.Level > r.level:
		return false
	case underlined && name == "" && r.section == blocked:
		// Text with a rule under it, more likely than a heading.
		return false
	default:
		r.enter(name, heading.Level, line)
	}
	return true
}

// sectionNamed reads "Blocked", "**BLOCKED:**" and "2. Blocked on review" alike.
func sectionNamed(heading string) section {
	notLetter := func(c rune) bool { return !unicode.IsLetter(c) }
	word := strings.TrimLeftFunc(heading, notLetter)
	if end := strings.IndexFunc(word, func(c rune) bool { return notLetter(c) && c != '-' }); end >= 0 {
		word = word[:end]
	}
	if name := section(strings.ToLower(word)); name.known() {
		return name
	}
	return ""
}

func (r *reader) enter(name section, level, line int) {
	if r.section == blocked {
		r.plan.blockedEnd = line - 1
		r.blockedLines = append(r.blockedLines, [2]int{r.sectionLine, line - 1})
	}
	r.section, r.level, r.sectionLine = name, level, line
	if _, present := r.plan.hasContent[name]; !present {
		r.plan.hasContent[name] = false
	}
}

// readText looks at every line of a block, and not only at a list item's first:
// markdown folds an item that is numbered or indented oddly into the paragraph
// above it, where its author still sees a checkbox.
func (r *reader) readText(block ast.Node) {
	for i := range block.Lines().Len() {
		segment := block.Lines().At(i)
		text, line := strings.TrimSpace(string(segment.Value(r.source))), r.lineAt(segment.Start)
		var item ast.Node
		if i == 0 && block.PreviousSibling() == nil && block.Parent().Kind() == ast.KindListItem {
			item = block.Parent()
		}
		r.plan.Images = append(r.plan.Images, imagesIn(text)...)

		box, isBox := parseCheckbox(text)
		switch {
		case r.section == blocked && isBox:
			r.addQuestion(box, line, item)
		case r.section == blocked && item != nil:
			r.addChoice(text, line)
		case r.section == files && isBox:
			r.plan.Files = append(r.plan.Files, pathsIn(box.text, true)...)
		case r.section == files:
			r.plan.Files = append(r.plan.Files, pathsIn(text, item != nil)...)
		case (r.section == done || r.section == next) && isBox:
			r.countStep(box)
		}
	}
}

func (r *reader) countStep(box checkbox) {
	r.plan.Total++
	if box.checked {
		r.plan.Done++
	} else if r.section == next {
		r.plan.stepsLeft++
	}
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(append([]string{}, items...), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

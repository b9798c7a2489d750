package plan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
)

// arrow separates a question from its answer.
const arrow = "→"

var (
	checkboxPattern = pattern(`^(?:(?:[-*+>•]|\d+[.)])[\s\p{Zs}]*)*\[[\s\p{Zs}]*([xX]?)[\s\p{Zs}]*\]`)
	numberPattern   = pattern(`^(?:\*\*)?[Qq]?(\d{1,9})[.):](?:\*\*)?(?:[\s\p{Zs}]+|$)`)
	markerPattern   = pattern(`(\d{1,9})[.)]\s*$`)
	choicePattern   = pattern(`^(?:\(([a-zA-Z])\)|\[([a-zA-Z])\])\s+`)
)

// pattern compiles on first use, to keep start-up quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

type checkbox struct {
	checked bool
	text    string
}

func parseCheckbox(line string) (checkbox, bool) {
	match := checkboxPattern().FindStringSubmatch(line)
	if match == nil {
		return checkbox{}, false
	}
	box := checkbox{checked: match[1] != "", text: strings.TrimSpace(line[len(match[0]):])}
	isLink := box.checked && strings.HasPrefix(line[len(match[0]):], "(")
	return box, !isLink
}

// span is what the reader knows of a question before it has seen the rest.
type span struct {
	lastLine int // of the body
	marker   int // the number in "3. [ ] …", or 0
}

// addQuestion takes the list item that the line begins, or nil.
func (r *reader) addQuestion(box checkbox, line int, item ast.Node) {
	r.endBodyBefore(line)
	q := Question{Checked: box.checked, Line: line, Choices: []Choice{}}
	if match := numberPattern().FindStringSubmatch(box.text); match != nil {
		q.Number, _ = strconv.Atoi(match[1])
		box.text = box.text[len(match[0]):]
	}
	q.Text, q.Answer = splitAnswer(box.text)

	extent := span{lastLine: line}
	if item != nil {
		extent.lastLine = r.lastLine(item)
	}
	beforeBox, _, _ := strings.Cut(r.line(line), "[")
	if match := markerPattern().FindStringSubmatch(beforeBox); match != nil {
		extent.marker, _ = strconv.Atoi(match[1])
	}
	r.plan.Questions, r.spans = append(r.plan.Questions, q), append(r.spans, extent)
}

// splitAnswer lets a question hold arrows of its own, as in "Rename a → b?".
func splitAnswer(line string) (subject, answer string) {
	at := strings.Index(line, arrow)
	if afterMark := strings.Index(line, "? "+arrow); afterMark >= 0 {
		at = afterMark + len("? ")
	} else if at < 0 || strings.HasSuffix(line, "?") && !strings.HasSuffix(strings.TrimSpace(line[:at]), "?") {
		return line, ""
	}
	return strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+len(arrow):])
}

func (r *reader) addChoice(text string, line int) {
	match := choicePattern().FindStringSubmatch(text)
	if match == nil || len(r.spans) == 0 {
		return
	}
	r.endBodyBefore(line)
	r.choiceLines = append(r.choiceLines, line)
	q := &r.plan.Questions[len(r.spans)-1]
	q.Choices = append(q.Choices, Choice{Key: strings.ToLower(match[1] + match[2]), Text: text[len(match[0]):]})
	q.Multiple = q.Multiple || match[2] != ""
}

func (r *reader) endBodyBefore(line int) {
	if n := len(r.spans); n > 0 {
		r.spans[n-1].lastLine = min(r.spans[n-1].lastLine, line-1)
	}
}

// finishQuestions fills in bodies and missing numbers. Those are the lowest
// free ones, so that adding a question renumbers none.
func (r *reader) finishQuestions() {
	questions, taken := r.plan.Questions, map[int]bool{0: true}
	for _, q := range questions {
		taken[q.Number] = true
	}
	for i, extent := range r.spans {
		q := &questions[i]
		q.Body = r.dedented(q.Line+1, extent.lastLine)
		if q.Number == 0 && !taken[extent.marker] {
			q.Number, taken[extent.marker] = extent.marker, true
		}
	}
	free := 0
	for i, extent := range r.spans {
		if q := &questions[i]; q.Number == 0 {
			for taken[free] {
				free++
			}
			q.Number, q.unnumbered, taken[free] = free, extent.marker == 0, true
		}
	}
}

// dedented joins a range of lines, less the indentation of its first.
func (d *document) dedented(first, last int) string {
	var body strings.Builder
	indent := -1
	for number := first; number <= last; number++ {
		line := d.line(number)
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		if indent < 0 && depth < len(line) {
			indent = depth
		}
		body.WriteString(line[min(depth, max(indent, 0)):] + "\n")
	}
	return strings.TrimSpace(body.String())
}

package plan

import (
	"fmt"
	"strings"
)

// Template is a new task's plan. The goal is markdown made by Quote, or "".
func Template(task, goal string) []byte {
	if goal = strings.TrimRight(goal, "\n"); goal != "" {
		goal += "\n\n"
	}
	return fmt.Appendf(nil, "# %s\n\n## Goal\n\n%s## Files\n\n## Next\n\n- [ ] Write down the goal, the files to change and the steps\n", task, goal)
}

// Quote turns a person's text into markdown that still reads as they wrote it,
// but in which nothing is a section, a question or a step of the plan.
func Quote(text string) string {
	const heading = "## Blocked\n"
	quoted := prefixLines(text, "> ")
	return strings.TrimSuffix(escapeCheckboxes(heading+quoted, 1)[len(heading):], "\n")
}

// prefixLines ends every line with a newline, and gives "" for blank text.
func prefixLines(text, prefix string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimRight(strings.TrimLeft(plainNewlines(text), "\n"), " \t\n")) {
		if line == "\n" {
			out.WriteString(strings.TrimRight(prefix, " ") + "\n")
		} else {
			out.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return out.String()
}

// escapeCheckboxes makes plain text of every question after the given line.
func escapeCheckboxes(markdown string, after int) string {
	lines := strings.SplitAfter(markdown, "\n")
	for _, q := range parse(markdown).Questions {
		if q.Line > after {
			lines[q.Line-1] = strings.Replace(lines[q.Line-1], "[", `\[`, 1)
		}
	}
	return strings.Join(lines, "")
}

// oneLine makes text fit on a question's line, where an arrow has a meaning.
func oneLine(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), arrow, "->")
}

// AddQuestion adds one open question at the end of "## Blocked", making that
// section if need be, and returns its number. The subject and body may be any
// text; a body that ends in "- (a) …" lines offers those choices.
func AddQuestion(src []byte, subject, body string) (out []byte, number int) {
	file := openForEdit(src)
	for _, q := range file.Questions {
		number = max(number, q.Number)
	}
	number++

	after, item := file.blockedEnd, ""
	if after == 0 {
		after, item = len(file.lines), "## Blocked\n\n"
	}
	for after > 0 && strings.TrimSpace(file.lines[after-1]) == "" {
		after--
	}
	if n := len(file.Questions); after > 0 && (n == 0 || file.Questions[n-1].Line != after) {
		item = "\n" + item
	}
	item += file.formatQuestion(number, subject, body)
	if after < len(file.lines) && strings.TrimSpace(file.lines[after]) != "" {
		item += "\n"
	}
	file.insert(after, item)
	return file.bytes(), number
}

func (f *editable) formatQuestion(number int, subject, body string) string {
	line := fmt.Sprintf("- [ ] %d. %s\n", number, oneLine(subject))
	context, indent := "## Blocked\n", "  "
	if f.unclosed > 0 {
		// The new text must not close what the plan left open, or it would
		// turn itself, and the questions before it, into code.
		context, indent = "```\n"+context, "    "
	}
	item := line + prefixLines(body, indent)
	if f.unclosed > 0 {
		item = strings.ReplaceAll(item, "-->", `--\>`)
	}
	return escapeCheckboxes(context+item, strings.Count(context, "\n")+1)[len(context):]
}

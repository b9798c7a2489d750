package plan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// ErrNoQuestion is wrapped by the error for a number that no question has.
var ErrNoQuestion = errors.New("no such question")

const byteOrderMark = "\uFEFF"

// editable is a plan with its lines as they were saved, so that an edit leaves
// all other bytes alone. Only a plan in UTF-16 changes throughout: it becomes UTF-8.
type editable struct {
	Plan
	mark    string
	lines   []string // each with its own ending
	newline string
}

func openForEdit(src []byte) *editable {
	text := decode(src)
	f := &editable{Plan: parse(text), newline: "\n"}
	if bytes.HasPrefix(src, []byte(byteOrderMark)) {
		f.mark = byteOrderMark
	}
	if strings.Contains(text, "\r\n") {
		f.newline = "\r\n"
	}
	for text != "" {
		end := len(text)
		if at := strings.IndexAny(text, "\r\n"); at >= 0 {
			end = at + 1
			if strings.HasPrefix(text[at:], "\r\n") {
				end++
			}
		}
		f.lines, text = append(f.lines, text[:end]), text[end:]
	}
	return f
}

func (f *editable) bytes() []byte { return []byte(f.mark + strings.Join(f.lines, "")) }

func (f *editable) insert(afterLine int, text string) {
	if afterLine > 0 && !strings.HasSuffix(f.lines[afterLine-1], "\n") {
		text = "\n" + text
	}
	f.lines = slices.Insert(f.lines, afterLine, strings.ReplaceAll(text, "\n", f.newline))
}

// question prefers the open one, since agents reuse the numbers of settled questions.
func (p Plan) question(number int) (Question, error) {
	numbered := func(q Question) bool { return q.Number == number }
	open := slices.DeleteFunc(p.Open(), func(q Question) bool { return !numbered(q) })
	if len(open) > 1 {
		return Question{}, fmt.Errorf("the questions on lines %d and %d of %s are both number %d", open[0].Line, open[1].Line, FileName, number)
	}
	if len(open) == 1 {
		return open[0], nil
	}
	if i := slices.IndexFunc(p.Questions, numbered); i >= 0 {
		return p.Questions[i], nil
	}
	return Question{}, fmt.Errorf("%w: %s has no number %d under ## Blocked", ErrNoQuestion, FileName, number)
}

// Check checks off a question. One that is checked already stays as it is.
func Check(src []byte, number int) ([]byte, error) {
	file := openForEdit(src)
	q, err := file.question(number)
	if err != nil {
		return nil, err
	}
	if !q.Checked {
		before, box, _ := strings.Cut(file.lines[q.Line-1], "[")
		_, after, _ := strings.Cut(box, "]")
		if strings.HasPrefix(after, "(") {
			after = " " + after // or it would be a link
		}
		file.lines[q.Line-1] = before + "[x]" + after
	}
	return file.bytes(), nil
}

// Answer writes text after the arrow on an open question's line, in place of
// any earlier answer, and leaves the box unchecked. Text that only names
// choices ("b", "a, c") is spelt out.
func Answer(src []byte, number int, text string) ([]byte, error) {
	file := openForEdit(src)
	q, err := file.question(number)
	if err != nil {
		return nil, err
	}
	if q.Checked {
		return nil, fmt.Errorf("question %d is checked off already", number)
	}
	answer, err := q.spellOut(text)
	if err != nil {
		return nil, err
	}
	if answer = oneLine(answer); answer == "" {
		return nil, errors.New("the answer is empty")
	}
	if strings.HasSuffix(answer, "?") && !strings.HasSuffix(q.Text, "?") {
		answer = `"` + answer + `"` // or the whole line would read as the question
	}

	line := file.lines[q.Line-1]
	content := strings.TrimRightFunc(line, unicode.IsSpace)
	asked := strings.TrimRightFunc(strings.TrimSuffix(content, q.Answer), unicode.IsSpace)
	asked = strings.TrimRightFunc(strings.TrimSuffix(asked, arrow), unicode.IsSpace)
	file.lines[q.Line-1] = asked + " " + arrow + " " + answer + line[len(content):]
	return file.bytes(), nil
}

func (q Question) spellOut(text string) (string, error) {
	var keys []string
	for _, word := range strings.Fields(strings.ReplaceAll(strings.ToLower(text), ",", " ")) {
		key := strings.Trim(word, "()[].")
		if key == "and" && keys != nil {
			continue
		}
		if len(q.Choices) == 0 || len(key) != 1 || key[0] < 'a' || key[0] > 'z' {
			return text, nil
		}
		keys = append(keys, key)
	}
	var picked []string
	for _, key := range distinct(keys) {
		i := slices.IndexFunc(q.Choices, func(c Choice) bool { return c.Key == key })
		if i < 0 {
			return "", fmt.Errorf("question %d has no choice %s: its choices are %s", q.Number, key, q.choiceKeys())
		}
		picked = append(picked, fmt.Sprintf("%s (%s)", key, q.Choices[i].Text))
	}
	if len(picked) > 1 && !q.Multiple {
		return "", fmt.Errorf("question %d takes only one of %s", q.Number, q.choiceKeys())
	}
	return strings.Join(picked, ", "), nil
}

func (q Question) choiceKeys() string {
	keys := make([]string, len(q.Choices))
	for i, choice := range q.Choices {
		keys[i] = choice.Key
	}
	return strings.Join(keys, ", ")
}

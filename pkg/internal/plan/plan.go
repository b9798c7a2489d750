// Package plan reads, checks and edits ARBOR.md, the notes that an agent keeps
// at the root of its worktree. It works on bytes; only Rewrite touches a file.
//
// A missed open question is an unapproved landing, so wherever markdown can be
// read two ways, the reading that leaves a question open wins.
package plan

import (
	"fmt"
	"slices"
)

const (
	// FileName is the plan's name in a worktree.
	FileName = "ARBOR.md"
	// MaxSize is the largest plan, in bytes, that callers should read.
	MaxSize = 1 << 20
	// ReadyToMerge is the subject of the question that asks for a review.
	ReadyToMerge = "Ready to merge?"
)

// Plan is what a plan says.
type Plan struct {
	Questions []Question `json:"questions"`
	// Files are the paths under "## Files", each once.
	Files []string `json:"files"`
	// Done and Total count the checkboxes under "## Done" and "## Next".
	Done  int `json:"done"`
	Total int `json:"total"`
	// Images are the destinations of the plan's inline images, each once.
	Images []string `json:"images"`

	title      string
	hasContent map[section]bool // has an entry for each section that is present
	stepsLeft  int
	blockedEnd int // the last line of the last Blocked section, or 0
	unclosed   int // the line of a code fence or comment that never ends, or 0
}

// Question is a checkbox under "## Blocked".
type Question struct {
	// Number is as written. A question without one gets the lowest that is free.
	Number int `json:"number"`
	// Text is the question's line, without its box, number and answer.
	Text string `json:"text"`
	// Body is the markdown under that line, without the choices.
	Body    string `json:"body"`
	Checked bool   `json:"checked"`
	// Answer is what follows the arrow, or "".
	Answer  string   `json:"answer"`
	Choices []Choice `json:"choices"`
	// Multiple is true when any number of the choices may be picked.
	Multiple bool `json:"multiple"`
	// Line counts from 1.
	Line int `json:"line"`

	unnumbered bool
}

// Choice is one answer that a question offers.
type Choice struct {
	Key  string `json:"key"` // a lowercase letter
	Text string `json:"text"`
}

// Open lists the questions that are not checked off, answered or not.
func (p Plan) Open() []Question {
	open := append([]Question{}, p.Questions...)
	return slices.DeleteFunc(open, func(q Question) bool { return q.Checked })
}

// Problems lists the ways in which the plan departs from the expected shape.
// They are advice: none of them stops a command.
func (p Plan) Problems(task string, escalated bool) []string {
	problems := []string{}
	report := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }

	if p.title != task {
		report("the plan should start with the task's name: # %s", task)
	}
	if filled, present := p.hasContent[goal]; !present {
		report("there is no ## Goal: add one that says what finished looks like")
	} else if !filled {
		report("## Goal is empty: say what finished looks like")
	}
	if filled, present := p.hasContent[files]; present && !filled {
		report("## Files is empty: list the paths that the task will change")
	}
	if _, present := p.hasContent[next]; !present {
		report("there is no ## Next: list the remaining steps there as - [ ] items")
	} else if p.stepsLeft == 0 && !escalated {
		report("## Next has no unchecked step: add what remains, or merge")
	}
	if p.unclosed > 0 {
		report("the code fence or comment on line %d is never closed, so what follows it is read as text", p.unclosed)
	}

	open := p.Open()
	if escalated && len(p.Questions) == 0 {
		report("the task is escalated, but asks nothing: add - [ ] 1. <question> under ## Blocked")
	}
	if !escalated && len(open) > 0 {
		report("## Blocked has an unchecked question on line %d, but the task is not escalated: check it off or escalate", open[0].Line)
	}
	if i := slices.IndexFunc(open, func(q Question) bool { return q.unnumbered }); i >= 0 {
		report("the question on line %d has no number: write it as - [ ] %d. …", open[i].Line, open[i].Number)
	}
	lineOf := map[int]int{}
	for _, q := range open {
		if first, taken := lineOf[q.Number]; taken {
			report("the questions on lines %d and %d are both number %d", first, q.Line, q.Number)
			break
		}
		lineOf[q.Number] = q.Line
	}
	return problems
}

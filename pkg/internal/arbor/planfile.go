package arbor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/plan"
)

func planPath(rec *record) string { return filepath.Join(rec.Worktree, plan.FileName) }

// readPlan gives a task's plan, or nil if it has none.
func readPlan(rec *record) ([]byte, error) {
	source, err := readBounded(planPath(rec), plan.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if len(source) > plan.MaxSize {
		return nil, fmt.Errorf("%s is over 1 MB, which is too large to check for open questions", plan.FileName)
	}
	return source, err
}

// planOrBlocked reads the plan for a verb that must not pass an open question.
func planOrBlocked(rec *record) (plan.Plan, error) {
	source, err := readPlan(rec)
	if err != nil {
		return plan.Plan{}, Refuse(Blocked, "%v", err).Say("Nothing was changed. Mend %s, then try again.", planPath(rec))
	}
	return plan.Parse(source), nil
}

// blockedBy refuses because of a plan's open questions.
func blockedBy(rec *record, open []plan.Question) *Refusal {
	var lines []string
	for _, question := range open {
		lines = append(lines, fmt.Sprintf("line %d: %s", question.Line, question.Text))
	}
	refusal := Refuse(Blocked, "%s has %s unchecked under ## Blocked", rec.Task, Count(len(open), "question")).
		list(lines).With("questions", open).
		Say("Nothing was changed. Get each one answered, act on it, and check it off in %s.", planPath(rec))
	switch {
	case !slices.ContainsFunc(open, func(question plan.Question) bool { return question.Answer == "" }):
		return refusal.Next("git arbor show " + rec.Task)
	case rec.Status == Escalated:
		return refusal.Next("git arbor wait " + rec.Task + " --answered")
	}
	return refusal.Next("git arbor escalate <reason> --task " + rec.Task)
}

// checkedQuestions identifies the questions that are checked off.
func checkedQuestions(p plan.Plan) (checked []string) {
	for _, question := range p.Questions {
		if question.Checked && question.Number > 0 {
			checked = append(checked, fmt.Sprint(question.Number))
		} else if question.Checked {
			checked = append(checked, question.Text)
		}
	}
	return checked
}

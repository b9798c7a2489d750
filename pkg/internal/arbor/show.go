package arbor

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"git-arbor/pkg/internal/plan"
)

// Shown is one task in full.
type Shown struct {
	Task
	Feedback

	Slot         *int            `json:"slot"` // what its hooks get as ARBOR_SLOT
	Plan         *string         `json:"plan"`
	PlanProblems []string        `json:"planProblems"`
	Questions    []plan.Question `json:"questions"`
	Todos        []TodoRef       `json:"todos"`
}

// Show describes a task, or this one if name is "". It takes no lease.
func (r *Repo) Show(ctx context.Context, name string) (Shown, error) {
	shown := Shown{PlanProblems: []string{}, Questions: []plan.Question{}}
	name, err := r.taskName(name)
	if err != nil {
		return shown, err
	}
	rec, err := r.readRecord(name)
	if errors.Is(err, fs.ErrNotExist) {
		return shown, r.noSuchTask(name)
	} else if err != nil {
		shown.Task = r.unknownTask(name, err)
		rec = &record{Task: name, Worktree: filepath.Join(r.root, name)}
	} else if shown.Task, err = r.describeOne(ctx, rec); err != nil {
		return shown, err
	}

	if slot, err := r.slotOf(ctx, name); err == nil {
		shown.Slot = &slot
	}
	shown.Todos = r.heldRefs(name)
	shown.Feedback = r.feedback(ctx, shown.Task)

	source, err := readPlan(rec)
	shown.Progress = progressOf(source)
	if err != nil {
		shown.PlanProblems = append(shown.PlanProblems, err.Error())
	} else if source != nil {
		parsed := plan.Parse(source)
		shown.Plan = new(string(source))
		shown.PlanProblems = append(shown.PlanProblems, parsed.Problems(name, rec.Status == Escalated)...)
		shown.Questions = append(shown.Questions, parsed.Questions...)
	}
	return shown, nil
}

package arbor

import "context"

// Retry gives an escalated task a fresh merge budget. Only an escalated task
// qualifies, so that a person has looked before an agent tries again.
func (r *Repo) Retry(ctx context.Context, name string) (Task, error) {
	name, err := r.taskName(name)
	if err != nil {
		return Task{}, err
	}
	var rec *record
	err = r.logged(ctx, "retry", name, func(*LogEntry) error {
		if rec, err = r.task(name); err != nil {
			return err
		}
		return r.update(ctx, rec, func(rec *record) error {
			if rec.Status != Escalated {
				return Refuse(Usage, "%s is %s, not escalated: only a task that was handed to a person gets a new budget", name, rec.Status).
					With("status", rec.Status).Next("git arbor escalate <reason> --task " + name)
			}
			rec.Status, rec.MergeAttempts = Working, 0
			return nil
		})
	})
	if err != nil {
		return Task{}, err
	}
	return r.describeOne(ctx, rec)
}

package runner

import (
	"sync"

	"git-arbor/pkg/internal/arbor"
)

// maxStrikes is how many tasks in a row may meet the same fault in something
// that every task needs, before the runner stops rather than park the rest.
const maxStrikes = 3

// strikes tells a task's own trouble from everyone's.
type strikes struct {
	mu   sync.Mutex
	runs map[string]streak
}

type streak struct {
	fault string
	tasks map[string]bool
}

// add notes that a task was parked by a fault in what, and returns the
// refusal to stop with once that has happened too often.
func (s *strikes) add(what, fault, task, explanation string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runs == nil {
		s.runs = map[string]streak{}
	}
	if s.runs[what].fault != fault {
		s.runs[what] = streak{fault: fault, tasks: map[string]bool{}}
	}
	if s.runs[what].tasks[task] = true; len(s.runs[what].tasks) < maxStrikes {
		return nil
	}
	return arbor.Refuse(arbor.Usage, "%s failed in the same way (%s) for %d tasks in a row, so the runner stopped", what, fault, maxStrikes).
		Say("%s", explanation).Say("Those tasks are parked, and the others carry on at the next start.").
		For(task).With("fault", fault).Next("git arbor inbox", "git arbor run")
}

// clear notes that what has just worked.
func (s *strikes) clear(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.runs, what)
}

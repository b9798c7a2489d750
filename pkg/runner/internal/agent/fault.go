package agent

import "fmt"

// FaultKind is how an agent went wrong. The words are stored in threads.
type FaultKind string

// The kinds of fault.
const (
	Missing  FaultKind = "missing"
	Login    FaultKind = "login"
	Crash    FaultKind = "crash"
	Hang     FaultKind = "hang"
	Flood    FaultKind = "flood"
	Nonsense FaultKind = "nonsense"
	Failure  FaultKind = "error" // it answered a request with an error
)

// Fault is a failure that is the agent's, not the runner's.
type Fault struct {
	Kind FaultKind
	Text string // completes a sentence that starts with the agent's name

	// Early says that the agent had not yet been told of the task, so the
	// same would have happened to any other.
	Early bool
}

func (f *Fault) Error() string { return f.Text }

func fault(kind FaultKind, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Text: fmt.Sprintf(format, args...)}
}

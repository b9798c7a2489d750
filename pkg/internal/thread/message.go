// Package thread holds the conversations of `git arbor run`: their typed
// messages, how they are kept, and the pure rules that turn a replayed thread
// into the next step.
package thread

import (
	"strings"
	"time"
)

// Kind says what a message means. The kinds alone drive a task.
type Kind string

// The kinds of message. A reader skips those it does not know.
const (
	Opened     Kind = "opened"      // the task's card; written before the task exists
	Created    Kind = "created"     // the task exists, with TaskID
	Briefing   Kind = "briefing"    // advice that every run of the task gets
	RunStarted Kind = "run_started" // an agent is about to start
	RunEnded   Kind = "run_ended"
	Handoff    Kind = "handoff"
	Question   Kind = "question" // asked in the middle of a run
	Answer     Kind = "answer"
	Decision   Kind = "decision"
	Split      Kind = "split"      // every child of the last decision has a thread
	Outcome    Kind = "outcome"    // how another task ended
	Setback    Kind = "setback"    // a refusal that an agent can mend
	Delivery   Kind = "delivery"   // the pull request's state
	Escalation Kind = "escalation" // a person is needed
	Parked     Kind = "parked"     // the escalation is in the inbox
	Reply      Kind = "reply"      // a person's words
	Approval   Kind = "approval"
	Retry      Kind = "retry"   // go on as before, with a fresh budget
	Resumed    Kind = "resumed" // the task has left the inbox
	TodoAdded  Kind = "todo"
	Finished   Kind = "finished"
	Request    Kind = "request" // for the product orchestrator to settle
	StageSet   Kind = "stage"   // the product orchestrator changed a stage
)

// Action is what a decision, a request or a stage change asks for.
type Action string

// The actions of a task's orchestrator.
const (
	ActRoute      Action = "route"
	ActSplit      Action = "split"
	ActMerge      Action = "merge"
	ActAwaitPR    Action = "await_pr"
	ActDone       Action = "done"
	ActEscalate   Action = "escalate"
	ActAskProduct Action = "ask_product"
	ActAnswer     Action = "answer"
)

// The actions of the product orchestrator, beside ActAnswer and ActEscalate.
const (
	ActBrief  Action = "brief"
	ActAccept Action = "accept"
	ActReject Action = "reject"
	ActRemove Action = "remove"
)

// Who a message is from.
const (
	FromPerson       = "person"
	FromRunner       = "runner"
	FromStage        = "stage"
	FromOrchestrator = "orchestrator"
	FromProduct      = "product"
)

// The results of a run, a delivery and a task.
const (
	ResultOK      = "ok"
	ResultFailed  = "failed"
	ResultOpen    = "open"
	ResultClosed  = "closed"
	ResultMerged  = "merged"
	ResultDone    = "done"
	ResultRemoved = "removed"
	ResultStopped = "stopped" // an escalation that also stopped the runner
)

// ReasonReview marks an escalation that asks for an approval.
const ReasonReview = "review"

// MaxText is the most bytes that a person or an agent may put in one message.
const MaxText = 64 << 10

// Message is one line of a thread.
type Message struct {
	Seq  int       `json:"seq"`
	At   time.Time `json:"at"`
	Kind Kind      `json:"kind"`
	From string    `json:"from"`
	Text string    `json:"text,omitempty"`

	Run      string    `json:"run,omitempty"`
	Agent    string    `json:"agent,omitempty"`
	Stage    string    `json:"stage,omitempty"`
	Action   Action    `json:"action,omitempty"`
	Result   string    `json:"result,omitempty"`
	Reason   string    `json:"reason,omitempty"` // a refusal's reason or an agent's fault
	Subject  string    `json:"subject,omitempty"`
	Todo     int       `json:"todo,omitempty"`
	Lane     int       `json:"lane,omitempty"`
	Task     string    `json:"task,omitempty"` // the other task that this is about: a parent, a child, an asker
	TaskID   string    `json:"taskId,omitempty"`
	Ref      int       `json:"ref,omitempty"`      // the message in Task's thread that caused this one
	Settles  int       `json:"settles,omitempty"`  // the request in this thread that this one answers
	Question int       `json:"question,omitempty"` // its number in the plan
	Depth    int       `json:"depth,omitempty"`    // how many splits lie above the task
	Position int       `json:"position,omitempty"`
	Discard  bool      `json:"discard,omitempty"`
	Subtasks []Subtask `json:"subtasks,omitempty"`
}

// Subtask is one child of a split. Its name is fixed with the decision, so
// that a restart opens the same children.
type Subtask struct {
	Task    string `json:"task"`
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
	Stage   string `json:"stage,omitempty"`
}

// Speaker names the sender for a reader: a stage goes by its own name.
func (m Message) Speaker() string {
	if m.From == FromStage {
		return m.Stage
	}
	return m.From
}

// Clip shortens text that the runner quotes to what a message may hold.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size-len("…")], "") + "…"
}

// OpenRuns lists the runs that started and have not ended.
func OpenRuns(messages []Message) []Message {
	var open []Message
	ended := map[string]bool{}
	for _, m := range messages {
		if m.Kind == RunEnded {
			ended[m.Run] = true
		}
	}
	for _, m := range messages {
		if m.Kind == RunStarted && !ended[m.Run] {
			open = append(open, m)
		}
	}
	return open
}

// Find returns the message of that kind that message ref of another task's
// thread caused. It is what makes writing to a second thread safe to repeat.
func Find(messages []Message, kind Kind, task string, ref int) (Message, bool) {
	for _, m := range messages {
		if m.Kind == kind && m.Task == task && m.Ref == ref {
			return m, true
		}
	}
	return Message{}, false
}

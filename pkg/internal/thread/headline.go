package thread

import (
	"fmt"
	"strings"
)

// Headline says in a few words what a message is. Its text follows it in a
// terminal, on the page and in an agent's prompt.
func (m Message) Headline() string {
	switch m.Kind {
	case Opened:
		if m.Task != "" {
			return fmt.Sprintf("opened a subtask of %s: %s", m.Task, m.Subject)
		}
		return fmt.Sprintf("took todo %d: %s", m.Todo, m.Subject)
	case RunStarted:
		return fmt.Sprintf("started %s (run %s)", m.Agent, m.Run)
	case RunEnded:
		if m.Result == ResultFailed {
			return fmt.Sprintf("run %s failed (%s)", m.Run, m.Reason)
		}
		return fmt.Sprintf("run %s ended", m.Run)
	case Decision:
		return m.decisionHeadline()
	case Request:
		return m.requestHeadline()
	case Outcome:
		return fmt.Sprintf("%s finished: %s", m.Task, m.Result)
	case Setback:
		return fmt.Sprintf("could not finish (%s)", m.Reason)
	case Delivery:
		return "the pull request is " + m.Result
	case TodoAdded:
		return fmt.Sprintf("added todo %d: %s", m.Todo, m.Subject)
	case Finished:
		return "finished: " + m.Result
	case StageSet:
		if m.Action == ActRemove {
			return "removed the stage " + m.Stage
		}
		return fmt.Sprintf("set the stage %s, run by %s", m.Stage, m.Agent)
	}
	if words, known := plainHeadlines[m.Kind]; known {
		return words
	}
	return string(m.Kind)
}

var plainHeadlines = map[Kind]string{
	Created: "made the worktree", Briefing: "briefed the task", Handoff: "handed off", Question: "asked",
	Answer: "answered", Split: "waits for the subtasks", Escalation: "needs a person", Parked: "parked the task",
	Reply: "replied", Approval: "approved", Retry: "tries again", Resumed: "reopened the task",
}

func (m Message) decisionHeadline() string {
	headline := "decided: " + string(m.Action)
	switch {
	case m.Action == ActRoute:
		headline += " to " + m.Stage
	case m.Action == ActSplit:
		children := make([]string, len(m.Subtasks))
		for i, child := range m.Subtasks {
			children[i] = fmt.Sprintf("%s (%s)", child.Task, child.Subject)
		}
		headline += " into " + strings.Join(children, ", ")
	case m.Task != "":
		headline += " for " + m.Task
	}
	return headline
}

func (m Message) requestHeadline() string {
	headline := "asks to finish with " + string(m.Action)
	switch m.Action {
	case ActBrief:
		headline = "asks for a briefing"
	case ActAnswer:
		headline = "asks"
	}
	if m.Task != "" {
		headline += fmt.Sprintf(" for %s (%s)", m.Task, m.Subject)
	}
	return headline
}

// Bookkeeping reports whether a message only records the runner's own steps,
// and so tells a reader nothing.
func (m Message) Bookkeeping() bool {
	switch m.Kind {
	case Created, Split, Parked, Resumed:
		return true
	case RunEnded:
		return m.Result != ResultFailed
	}
	return false
}

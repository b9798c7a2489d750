package thread

import (
	"fmt"
	"slices"
)

// MaxVisits is how many times a task may pass through a stage or an
// orchestrator's detour before a person has to look at it.
const MaxVisits = 20

// Step is what a task needs next.
type Step string

// The steps. Those that start with Await need nothing of the runner until
// something outside happens.
const (
	StepCreate    Step = "create"
	StepWork      Step = "work"
	StepDecide    Step = "decide"
	StepRequest   Step = "request" // write State.Request to the thread
	StepConsult   Step = "consult" // have the product orchestrator settle it
	StepSplit     Step = "split"
	StepMerge     Step = "merge"
	StepDeliver   Step = "deliver"
	StepDone      Step = "done"
	StepEscalate  Step = "escalate" // write State.Escalation to the thread
	StepPark      Step = "park"     // put it in the inbox
	StepResume    Step = "resume"
	StepClose     Step = "close"
	AwaitPerson   Step = "await_person"
	AwaitChildren Step = "await_children"
	AwaitDelivery Step = "await_delivery"
)

// Rules is the part of the configuration that decides where a task goes.
type Rules struct {
	Stages       []string
	Orchestrator bool
	Product      bool
}

// State is all that a thread's messages amount to.
type State struct {
	Next       Step
	Card       Message // the opened message
	TaskID     string
	Stage      string
	Ending     Message // the decision being carried out
	Request    Message
	Escalation Message
	Question   int      // the plan's question that the runner wrote for Escalation
	Children   []string // those that have not ended
	Reply      string   // a person's latest words
	Finish     Message
	Visits     int // since a person last replied
	Setbacks   int // likewise

	rules   Rules
	briefed bool
	unheard bool // a person has said something that no run has been told
	ran     bool // a stage has handed off
	after   Step // what an escalation cut short
}

// Replay folds a task's thread into its state. It reads nothing else, so a
// runner that starts again arrives where the last one stopped.
func Replay(messages []Message, rules Rules) State {
	s := State{rules: rules}
	for _, m := range messages {
		s.apply(m)
	}
	switch {
	case s.Next == StepWork && !slices.Contains(rules.Stages, s.Stage):
		s.propose(fmt.Sprintf("The stage %q is not configured any more. A reply starts again from the first stage.", s.Stage))
	case s.Visits >= MaxVisits && s.wantsAnotherVisit():
		s.propose(fmt.Sprintf("The task has had %d visits and is not finished. A reply allows as many again.", MaxVisits))
	}
	return s
}

func (s *State) wantsAnotherVisit() bool {
	return s.Next == StepWork || s.Next == StepSplit || s.Next == StepRequest && s.Request.Action == ActAnswer ||
		s.Next == StepDecide && s.Visits > MaxVisits // the last visit still gets its decision
}

func (s *State) propose(escalation string) {
	s.Next, s.Escalation = StepEscalate, Message{Kind: Escalation, From: FromRunner, Text: escalation}
}

func (s *State) apply(m Message) {
	if s.Next == StepClose && m.Kind != Opened {
		return
	}
	switch m.Kind {
	case Opened:
		*s = State{rules: s.rules, Card: m, Stage: m.Stage, Next: StepCreate}
	case Briefing:
		s.briefed = true
	case Created:
		s.TaskID = m.TaskID
		s.begin()
	case RunStarted:
		if m.Action != ActAnswer && m.From != FromProduct {
			s.unheard = false
		}
	case Handoff:
		s.handedOff(m)
	case Decision:
		s.decided(m)
	case Request:
		if s.rules.Product { // otherwise it has been turned off since
			s.Request, s.Next = m, StepConsult
		}
	case Split:
		s.Visits++
		s.Next = AwaitChildren
		s.hearChildren()
	case Outcome:
		s.Children = slices.DeleteFunc(s.Children, func(child string) bool { return child == m.Task })
		s.hearChildren()
	case Setback:
		s.Setbacks++
		s.detour()
	case Delivery:
		s.Next = AwaitDelivery
		if m.Result != ResultOpen || s.unheard {
			s.detour()
		}
	case Finished:
		s.Finish, s.Next = m, StepClose
	default:
		s.applyPersonal(m)
	}
}

// applyPersonal follows a task into the inbox and out of it.
func (s *State) applyPersonal(m Message) {
	switch m.Kind {
	case Escalation:
		s.escalate(m)
	case Parked:
		s.Question, s.Next = m.Question, AwaitPerson
		if s.unheard {
			s.Next = StepResume
		}
	case Reply:
		s.Reply, s.unheard, s.Visits, s.Setbacks = m.Text, true, 0, 0
		if s.Next == AwaitPerson {
			s.Next = StepResume
		} else if s.Next == AwaitDelivery || s.Landing() {
			s.reconsider()
		}
	case Approval, Retry:
		s.Visits, s.Setbacks = 0, 0
		if s.Next == AwaitPerson {
			s.Next = StepResume
		}
	case Resumed:
		s.resume()
	}
}

func (s *State) escalate(m Message) {
	s.after, s.Escalation, s.Next = s.Next, m, StepPark
}

// resume goes back to what was cut short, except that a person's words are
// always heard by an agent before anything lands.
func (s *State) resume() {
	s.Next = s.after
	switch s.after {
	case StepMerge, StepDeliver, StepDone, StepSplit, AwaitDelivery:
		if s.unheard {
			s.reconsider()
		}
	case StepWork:
		if !slices.Contains(s.rules.Stages, s.Stage) {
			s.Stage = s.firstStage()
		}
	case StepConsult:
		s.request(s.Request.Action, s.Request.Text) // the old one was settled by the escalation
		if s.unheard {
			s.Request.Text += "\n\nA person has replied: " + s.Reply
		}
	case AwaitChildren:
		s.hearChildren()
	}
	s.unheard = false
}

func (s *State) firstStage() string {
	if len(s.rules.Stages) == 0 {
		return ""
	}
	return s.rules.Stages[0]
}

// overseen reports whether the product orchestrator has a say. Children land
// on their parent, whose completion it judges.
func (s *State) overseen() bool { return s.rules.Product && s.Card.Task == "" }

func (s *State) begin() {
	if s.Stage == "" {
		s.Stage = s.firstStage()
	}
	s.Next = StepWork
	if s.overseen() && !s.briefed {
		s.request(ActBrief, s.Card.Text)
	}
}

func (s *State) request(action Action, text string) {
	s.Next, s.Request = StepRequest, Message{Kind: Request, From: FromRunner, Action: action, Subject: s.Card.Subject, Text: text}
}

// reconsider gives the task back to whoever can change its course.
func (s *State) reconsider() {
	s.Next = StepWork
	if s.rules.Orchestrator && s.ran {
		s.Next = StepDecide
	}
}

func (s *State) hearChildren() {
	if s.Next == AwaitChildren && len(s.Children) == 0 {
		s.reconsider()
	}
}

func (s *State) handedOff(m Message) {
	s.Visits++
	s.Stage, s.ran = m.Stage, true
	following := slices.Index(s.rules.Stages, m.Stage) + 1
	switch {
	case s.rules.Orchestrator:
		s.Next = StepDecide
	case following < len(s.rules.Stages):
		s.Stage, s.Next = s.rules.Stages[following], StepWork
	default:
		s.complete(Message{Action: ActMerge, Text: m.Text})
	}
}

func (s *State) decided(m Message) {
	switch m.Action {
	case ActRoute:
		s.Stage, s.Next = m.Stage, StepWork
	case ActSplit:
		s.Ending, s.Next, s.Children = m, StepSplit, nil
		for _, subtask := range m.Subtasks {
			s.Children = append(s.Children, subtask.Task)
		}
	case ActMerge, ActAwaitPR, ActDone:
		s.complete(m)
	case ActEscalate:
		s.escalate(m)
	case ActAskProduct:
		if s.rules.Product {
			s.request(ActAnswer, m.Text)
		}
	case ActBrief:
		s.briefed = true
		s.begin()
	case ActAccept:
		s.land()
	case ActAnswer, ActReject:
		s.detour()
	}
}

// detour counts a return to the orchestrator as a visit, so that one which
// never routes to a stage still cannot go round for ever.
func (s *State) detour() {
	if s.reconsider(); s.Next == StepDecide {
		s.Visits++
	}
}

func (s *State) complete(ending Message) {
	s.Ending = ending
	if s.overseen() && !s.unheard {
		s.request(ending.Action, ending.Text)
		return
	}
	s.land()
}

func (s *State) land() {
	switch {
	case s.unheard:
		s.reconsider()
	case s.Ending.Action == ActAwaitPR:
		s.Next = StepDeliver
	case s.Ending.Action == ActDone:
		s.Next = StepDone
	default:
		s.Next = StepMerge
	}
}

// Landing reports whether the agents are through, and only the task's ending is left.
func (s State) Landing() bool {
	return s.Next == StepMerge || s.Next == StepDeliver || s.Next == StepDone
}

// Waiting reports whether only something from outside can move the task.
func (s State) Waiting() bool {
	return s.Next == AwaitPerson || s.Next == AwaitChildren || s.Next == AwaitDelivery
}

// Status is the word for a state that people see.
func (s State) Status() string {
	switch s.Next {
	case StepClose:
		return s.Finish.Result
	case StepEscalate, StepPark, AwaitPerson:
		return "parked"
	case AwaitChildren:
		return "waiting"
	case AwaitDelivery:
		return "delivered"
	}
	return "open"
}

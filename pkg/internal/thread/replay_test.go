package thread

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	plain        = Rules{Stages: []string{"build", "check"}}
	orchestrated = Rules{Stages: plain.Stages, Orchestrator: true}
	overseen     = Rules{Stages: plain.Stages, Orchestrator: true, Product: true}
	productOnly  = Rules{Stages: []string{"build"}, Product: true}
)

// story reads words such as "handoff:build decision:route:check" as messages.
func story(words string) (messages []Message) {
	for word := range strings.FieldsSeq(words) {
		parts := append(strings.Split(word, ":"), "", "")
		m := Message{Kind: Kind(parts[0])}
		switch m.Kind {
		case Handoff:
			m.Stage = parts[1]
		case Opened, Outcome:
			m.Task = parts[1]
		case Delivery, Finished:
			m.Result = parts[1]
		default:
			m.Action, m.Stage = Action(parts[1]), parts[2]
		}
		if m.Action == ActSplit {
			m.Subtasks = []Subtask{{Task: "a"}, {Task: "b"}}
		}
		messages = append(messages, m)
	}
	return messages
}

func TestNextStep(t *testing.T) {
	const built = "opened created handoff:build "
	const briefed = "opened briefing created handoff:build "
	const parked = "escalation parked "
	for _, c := range []struct {
		rules Rules
		story string
		next  Step
		stage string
	}{
		{plain, "opened", StepCreate, ""},
		{plain, "opened created", StepWork, "build"},
		{plain, "opened created run_started run_ended", StepWork, "build"},
		{plain, built, StepWork, "check"},
		{plain, built + "handoff:check", StepMerge, "check"},
		{plain, built + "handoff:check setback", StepWork, "check"},
		{plain, built + "escalation", StepPark, "check"},
		{plain, built + parked, AwaitPerson, "check"},
		{plain, built + parked + "reply", StepResume, "check"},
		{plain, built + parked + "reply resumed", StepWork, "check"},
		{plain, built + "escalation reply parked", StepResume, "check"},
		{plain, built + "handoff:check " + parked + "approval resumed", StepMerge, "check"},
		{plain, built + "handoff:check " + parked + "reply resumed", StepWork, "check"},
		{plain, built + "run_started reply handoff:check", StepWork, "check"},
		{plain, built + "reply run_started handoff:check", StepMerge, "check"},
		{plain, built + "handoff:check reply", StepWork, "check"},
		{plain, built + "finished:merged reply", StepClose, "check"},
		{plain, built + "finished:removed opened created", StepWork, "build"},
		{plain, built + "a_later_kind", StepWork, "check"},
		{orchestrated, built, StepDecide, "build"},
		{orchestrated, built + "decision:route:check", StepWork, "check"},
		{orchestrated, built + "decision:route:gone", StepEscalate, "gone"},
		{orchestrated, built + "decision:route:gone " + parked + "reply resumed", StepWork, "build"},
		{orchestrated, built + "decision:merge setback", StepDecide, "build"},
		{orchestrated, built + "decision:done", StepDone, "build"},
		{orchestrated, built + "decision:await_pr", StepDeliver, "build"},
		{orchestrated, built + "decision:await_pr delivery:open", AwaitDelivery, "build"},
		{orchestrated, built + "decision:await_pr delivery:open reply", StepDecide, "build"},
		{orchestrated, built + "decision:await_pr delivery:open delivery:closed", StepDecide, "build"},
		{orchestrated, built + "decision:escalate parked reply resumed", StepDecide, "build"},
		{orchestrated, built + "decision:split", StepSplit, "build"},
		{orchestrated, built + "decision:split split outcome:b", AwaitChildren, "build"},
		{orchestrated, built + "decision:split split outcome:b outcome:a", StepDecide, "build"},
		{orchestrated, built + "decision:split outcome:b outcome:a split", StepDecide, "build"},
		{overseen, "opened created", StepRequest, "build"},
		{overseen, "opened created request:brief", StepConsult, "build"},
		{overseen, "opened created request:brief decision:brief", StepWork, "build"},
		{overseen, "opened:parent created handoff:build decision:merge", StepMerge, "build"},
		{overseen, briefed + "decision:done", StepRequest, "build"},
		{overseen, briefed + "decision:done request:done decision:accept", StepDone, "build"},
		{overseen, briefed + "decision:merge request:merge decision:reject", StepDecide, "build"},
		{overseen, briefed + "decision:merge request:merge decision:escalate parked reply resumed", StepRequest, "build"},
		{overseen, briefed + "decision:ask_product request:answer decision:answer", StepDecide, "build"},
		{productOnly, briefed + "request:merge decision:accept", StepMerge, "build"},
		{productOnly, briefed + "request:merge decision:reject", StepWork, "build"},
		// The product orchestrator was turned off while the task waited for it.
		{plain, briefed + "handoff:check request:merge", StepMerge, "check"},
	} {
		if s := Replay(story(c.story), c.rules); s.Next != c.next || s.Stage != c.stage {
			t.Errorf("%s: next is %s in %q, want %s in %q", c.story, s.Next, s.Stage, c.next, c.stage)
		}
	}
}

func TestVisitsAreCappedUntilAPersonReplies(t *testing.T) {
	const visit = "handoff:build decision:route:build "
	almost := "opened created " + strings.Repeat(visit, MaxVisits-1)
	for words, want := range map[string]Step{
		almost:                                  StepWork,
		almost + "handoff:build":                StepDecide,
		almost + "handoff:build decision:merge": StepMerge,
		almost + visit:                          StepEscalate,
		almost + visit + "escalation parked reply resumed": StepWork,
	} {
		if got := Replay(story(words), orchestrated).Next; got != want {
			t.Errorf("after …%s: next is %s, want %s", strings.TrimPrefix(words, almost), got, want)
		}
	}
}

// Whatever the agents choose, a task stops by itself, and under a product
// orchestrator it lands only straight after an acceptance.
func TestEveryCourseEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SampledFrom([]Rules{plain, orchestrated, overseen, productOnly}).Draw(t, "rules")
		choices := rapid.SliceOfN(rapid.IntRange(0, 59), 1, 5).Draw(t, "choices") // repeated, so as to loop
		messages := story("opened created")
		for turn := range 20 * MaxVisits {
			s := Replay(messages, rules)
			landing := slices.Contains([]Step{StepMerge, StepDone, StepDeliver}, s.Next)
			if last := messages[len(messages)-1]; landing && rules.Product && last.Action != ActAccept {
				t.Fatalf("%s follows %+v", s.Next, last)
			}
			options := map[Step][]string{
				StepWork:    {"handoff:" + s.Stage},
				StepDecide:  {"decision:route:build", "decision:split", "decision:merge", "decision:done", "decision:await_pr"},
				StepRequest: {"request:" + string(s.Request.Action)},
				StepConsult: {"decision:accept", "decision:reject"},
				StepSplit:   {"split outcome:a outcome:b"},
				StepMerge:   {"setback"},
				StepDone:    {"setback"},
				StepDeliver: {"setback", "delivery:open delivery:closed"},
			}[s.Next]
			if s.Next == StepEscalate {
				return
			} else if s.Next == StepDecide && rules.Product {
				options = append(options, "decision:ask_product")
			} else if s.Next == StepConsult && (s.Request.Action == ActBrief || s.Request.Action == ActAnswer) {
				options = []string{"decision:" + string(s.Request.Action)}
			}
			messages = append(messages, story(options[choices[turn%len(choices)]%len(options)])...)
		}
		t.Fatalf("still going after %d messages", len(messages))
	})
}

func TestAdjustStages(t *testing.T) {
	stages := AdjustStages([]Stage{{Name: "build"}, {Name: "check", Prompt: "old"}, {Name: "docs"}}, []Message{
		{Kind: StageSet, Stage: "triage", Position: 1},
		{Kind: StageSet, Stage: "check", Text: "new"},
		{Kind: StageSet, Stage: "build", Action: ActRemove},
		{Kind: StageSet, Stage: "last", Position: 99},
	})
	if want := []Stage{{Name: "triage"}, {Name: "check", Prompt: "new"}, {Name: "docs"}, {Name: "last"}}; !slices.Equal(stages, want) {
		t.Errorf("stages are %v, want %v", stages, want)
	}
}

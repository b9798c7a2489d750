package train

import (
	"reflect"
	"testing"
)

// line makes a queue for main, whose tip is "0". A ticket with no Onto and a
// state past Building is built on the one before it.
func line(jobs, batch int, tickets ...Ticket) *Queue {
	q, onto := &Queue{Tips: map[string]string{"main": "0"}}, "0"
	for i, t := range tickets {
		t.ID, t.Jobs, t.Batch, t.Gate = string(rune('a'+i)), jobs, batch, "gate"
		if t.Base == "" {
			t.Base = "main"
		}
		if t.State != Waiting && t.State != Aside && t.Onto == "" {
			t.Onto, t.Candidate, onto = onto, t.ID, t.ID
		}
		q.Join(t)
	}
	return q
}

func TestDecide(t *testing.T) {
	built, gating, waiting := Ticket{State: Built}, Ticket{State: Gating}, Ticket{State: Waiting}
	for name, c := range map[string]struct {
		queue *Queue
		want  []Step
	}{
		"serial landing builds nothing ahead of its turn": {line(1, 1, gating, waiting), []Step{{}, {}}},
		"the next builds on the candidate ahead":          {line(2, 1, gating, waiting, waiting), []Step{{}, {Do: Build, Onto: "a"}, {}}},
		"slots go front first":                            {line(2, 1, gating, built, built), []Step{{}, {Do: RunGate, From: "a"}, {}}},
		"a pass waits for those ahead":                    {line(2, 1, gating, Ticket{State: Passed}), []Step{{}, {}}},
		"a failure on unlanded work is not blamed, and stops the gates behind it": {
			line(4, 1, gating, Ticket{State: Failed}, gating), []Step{{}, {}, {Do: StopGate}},
		},
		"a crowded failure steps aside": {line(4, 1, Ticket{State: Failed, Crowded: true}), []Step{{Do: StepAside}}},
		"a batch gates its deepest candidate": {
			line(1, 3, built, built, built, built), []Step{{}, {}, {Do: RunGate, From: "0", Covers: []string{"a", "b"}}, {}},
		},
		"a batch waits for a candidate that is being built": {line(1, 3, built, waiting), []Step{{}, {Do: Build, Onto: "a"}}},
		"a failed batch is bisected": {
			line(1, 4, built, built, built, Ticket{State: Failed, Covers: []string{"a", "b", "c"}}),
			[]Step{{}, {Do: RunGate, From: "0", Covers: []string{"a"}}, {}, {}},
		},
		"a batch lands in one move once all have confirmed": {
			line(1, 2, Ticket{State: Built, Confirmed: true}, Ticket{State: Passed, Covers: []string{"a"}}), []Step{{}, {Do: Land, From: "0"}},
		},
		"a child holds still while its parent merges": {
			line(4, 1, Ticket{State: Gating, Branch: "task/a"}, Ticket{State: Gating, Base: "task/a"}), []Step{{}, {Do: StopGate}},
		},
		"a rerun alone waits for every other gate, and lets none start": {
			line(4, 1, Ticket{State: Built, Alone: true}, Ticket{State: Gating, Trial: true}, Ticket{State: Built, Trial: true}), []Step{{}, {}, {}},
		},
		"a trial takes a slot like any gate": {line(1, 1, gating, Ticket{State: Built, Trial: true}), []Step{{}, {}}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Decide(c.queue); !reflect.DeepEqual(got, c.want) {
				t.Errorf("got  %+v\nwant %+v", got, c.want)
			}
		})
	}
}

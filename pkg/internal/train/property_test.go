package train

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	_ = flag.Set("rapid.checks", "3000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func drawWorld(t *rapid.T) *world {
	w := &world{
		t: t, tip: "root", passed: map[string]bool{},
		jobs:       rapid.SampledFrom([]int{1, 2, 4, 8}).Draw(t, "gateJobs"),
		batch:      rapid.SampledFrom([]int{1, 1, 2, 3, 8}).Draw(t, "gateBatch"),
		gate:       rapid.SampledFrom([]string{"gate", "gate", "gate", ""}).Draw(t, "gate"),
		sharesPort: rapid.Bool().Draw(t, "gates share a port"),
	}
	names := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i"}[:rapid.IntRange(1, 9).Draw(t, "tasks")]
	for _, name := range names {
		r := &rider{name: name}
		other := rapid.SampledFrom(names).Draw(t, "other")
		switch flaw := rapid.IntRange(0, 8).Draw(t, "flaw"); {
		case flaw == 1:
			r.bad = true
		case flaw == 2 && other != name:
			r.breaks = other
		case flaw == 3 && other != name:
			r.conflicts = other
		}
		w.riders = append(w.riders, r)
	}
	return w
}

// run plays the world to its end. The world itself fails the test if a base
// moves to what did not pass, a task lands twice, or anyone is wrongly blamed.
func (w *world) run(faults int) {
	for steps := 0; ; steps++ {
		moves := w.moves()
		if len(moves) == 0 {
			return
		} else if steps > 5000 {
			w.t.Fatalf("the queue is still busy: %+v", w.q)
		}
		if faults == 0 || rapid.IntRange(0, 9).Draw(w.t, "fault") != 5 {
			moves[rapid.IntRange(0, len(moves)-1).Draw(w.t, "move")]()
			continue
		}
		faults--
		switch victim := rapid.SampledFrom(w.riders).Draw(w.t, "victim"); {
		case victim.id == "" || victim.answer != "" || victim.dead:
			w.tip = w.commit(w.tip, "outsider")
		case rapid.Bool().Draw(w.t, "killed"):
			w.die(victim)
		case victim.doing.Do != Land && !descends(w.tip, victim.candidate) && (!w.q.Ticket(victim.id).Confirmed || !w.q.Landing("main")):
			w.answer(victim, "timed out")
		}
	}
}

func TestEveryoneIsAnsweredTruly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		w.run(rapid.IntRange(0, 6).Draw(t, "faults"))
		for _, r := range w.riders {
			if r.answer == "" {
				t.Fatalf("%s waits for ever: %+v", r.name, w.q)
			} else if has(w.tip, r.name) != (r.answer == "landed") {
				t.Fatalf("%s was told %q, and the base is %q", r.name, r.answer, w.tip)
			}
		}
		if len(w.q.Tickets)+len(w.q.Tips) > 0 {
			t.Fatalf("the queue is not empty: %+v", w.q)
		}
	})
}

func TestGoodWorkLandsInArrivalOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		w.sharesPort = false
		for _, r := range w.riders {
			*r = rider{name: r.name}
			w.join(r)
		}
		w.run(0)
		for i, r := range w.riders {
			if r.answer != "landed" || i > 0 && !descends(r.candidate, w.riders[i-1].candidate) {
				t.Fatalf("%s was told %q, and the base is %q", r.name, r.answer, w.tip)
			}
		}
	})
}

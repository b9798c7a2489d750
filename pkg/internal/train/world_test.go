package train

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// world plays the processes around a queue, one random step at a time. A commit
// is the list of changes in it, such as "root a#1 b#4": each rebase makes a new one.
type world struct {
	t *rapid.T
	q Queue

	jobs, batch int
	gate        string
	sharesPort  bool // gates that overlap may fail for that alone
	tip         string
	serial      int
	passed      map[string]bool
	riders      []*rider
}

type rider struct {
	name      string
	bad       bool   // fails any gate that contains it
	breaks    string // fails any gate that also contains this task
	conflicts string // does not apply on top of this task

	id         string // of its ticket, once it has joined
	doing      Step
	candidate  string
	overlapped bool
	dead       bool
	answer     string
}

func has(commit, task string) bool { return task != "" && strings.Contains(commit, " "+task+"#") }

func descends(commit, from string) bool { return strings.HasPrefix(commit+" ", from+" ") }

func (w *world) commit(onto, task string) string {
	w.serial++
	return fmt.Sprintf("%s %s#%d", onto, task, w.serial)
}

func (w *world) broken(commit string) bool {
	return slices.ContainsFunc(w.riders, func(r *rider) bool { return has(commit, r.name) && (r.bad || has(commit, r.breaks)) })
}

func (w *world) gating() (gating []*rider) {
	for _, r := range w.riders {
		if r.doing.Do == RunGate && !r.dead {
			gating = append(gating, r)
		}
	}
	return gating
}

func (w *world) observe() {
	if !w.q.Landing("main") {
		w.q.Observe("main", w.tip)
	}
}

func (w *world) join(r *rider) {
	if descends(w.tip, r.candidate) && r.candidate != "" { // it died after landing
		r.answer = "landed"
		return
	}
	w.serial++
	r.id, r.candidate = fmt.Sprint(r.name, w.serial), ""
	w.q.Join(Ticket{ID: r.id, Task: r.name, Base: "main", Gate: w.gate, State: Waiting, Jobs: w.jobs, Batch: w.batch, MaxMoves: 3})
	w.consult(r)
}

func (w *world) answer(r *rider, answer string) {
	w.q.Leave(r.id)
	r.answer, r.doing = answer, Step{}
}

// consult is a ticket's look at the queue, which is atomic with the news before it.
func (w *world) consult(r *rider) {
	w.observe()
	step := w.q.StepOf(r.id)
	w.q.Begin(r.id, step)
	switch step.Do {
	case Build, Land, Confirm:
		r.doing = step
	case StopGate:
		r.doing = Step{}
		w.q.Stopped(r.id)
		w.consult(r)
	case RunGate:
		others := w.gating()
		if len(others) >= w.jobs {
			w.t.Fatalf("%d gates run already, and gateJobs is %d", len(others), w.jobs)
		}
		r.doing, r.overlapped = step, len(others) > 0
		for _, other := range others {
			if other.overlapped = true; w.q.Ticket(other.id).Alone || w.q.Ticket(r.id).Alone {
				w.t.Fatalf("%s and %s gate together, and one must run alone", r.name, other.name)
			}
		}
		if len(step.Covers) >= w.batch {
			w.t.Fatalf("one gate covers %d more, and gateBatch is %d", len(step.Covers), w.batch)
		}
	case StepAside:
		w.consult(r)
	case Blame:
		if onto := w.q.Ticket(r.id).Onto; onto != w.tip || !w.broken(r.candidate) {
			w.t.Fatalf("%s is blamed for %q on %q; the base is %q", r.name, r.candidate, onto, w.tip)
		}
		w.answer(r, "failed")
	case Done:
		if !descends(w.tip, r.candidate) {
			w.t.Fatalf("%s is told that %q landed, and the base is %q", r.name, r.candidate, w.tip)
		}
		w.answer(r, "landed")
	case GiveUp:
		w.answer(r, "gave up")
	case Stranded:
		w.t.Fatalf("%s is stranded, and its base exists", r.name)
	case Wait:
	}
}

// finish ends what a rider was doing.
func (w *world) finish(r *rider) {
	step := r.doing
	r.doing = Step{}
	switch step.Do {
	case Build:
		switch {
		case step.Real && r.candidate != "" && descends(step.Onto, r.candidate):
			w.q.FoundLanded(r.id)
		case has(step.Onto, r.conflicts) && step.Real:
			if !descends(w.tip, step.Onto) {
				w.t.Fatalf("%s is blamed for a conflict with %q, which is not on the base %q", r.name, step.Onto, w.tip)
			}
			w.answer(r, "conflict")
			return
		case has(step.Onto, r.conflicts):
			r.candidate = ""
			w.q.Conflicted(r.id)
		default:
			r.candidate = w.commit(step.Onto, r.name)
			w.q.Built(r.id, r.candidate, false)
		}
	case RunGate:
		passed := !w.broken(r.candidate) && (!w.sharesPort || !r.overlapped || rapid.Bool().Draw(w.t, "got the port"))
		w.passed[r.candidate] = passed
		w.q.Gated(r.id, passed)
	case Confirm:
		w.q.Confirmed(r.id)
	case Land:
		if w.move(r, step) {
			w.q.Landed(r.id)
		} else {
			w.q.Missed(r.id)
		}
	default:
	}
	w.consult(r)
}

// move is the compare-and-swap on the base, held to promises 1 and 2.
func (w *world) move(r *rider, step Step) bool {
	if w.tip != step.From {
		return false
	}
	if w.gate != "" && !w.passed[r.candidate] || !descends(r.candidate, w.tip) {
		w.t.Fatalf("the base moves from %q to %q, which did not pass or is not built on it", w.tip, r.candidate)
	}
	for _, other := range w.riders {
		taken := has(r.candidate, other.name) && !has(w.tip, other.name)
		if strings.Count(r.candidate, " "+other.name+"#") > 1 {
			w.t.Fatalf("%s lands twice in %q", other.name, r.candidate)
		} else if taken && other != r && other.answer != "" {
			w.t.Fatalf("%s lands %s, which was told %q", r.name, other.name, other.answer)
		}
	}
	w.tip = r.candidate
	return true
}

// die kills a rider. A move of the base that it had begun may still go through.
func (w *world) die(r *rider) {
	if r.doing.Do == Land && rapid.Bool().Draw(w.t, "its move goes through") {
		w.move(r, r.doing)
	}
	r.dead, r.doing = true, Step{}
}

func (w *world) reap(r *rider) {
	if w.q.Ticket(r.id).State == Landing {
		w.q.Observe("main", w.tip)
	}
	w.q.Leave(r.id)
	r.id, r.dead = "", false
}

// moves lists what can happen next without a fault.
func (w *world) moves() (moves []func()) {
	for _, r := range w.riders {
		switch {
		case r.answer != "":
		case r.dead:
			moves = append(moves, func() { w.reap(r) })
		case r.id == "":
			// A rerun while another's move may be taking its old candidate along would find out when it built.
			if !w.q.Landing("main") || r.candidate == "" {
				moves = append(moves, func() { w.join(r) })
			}
		case r.doing.Do != Wait:
			moves = append(moves, func() { w.finish(r) })
			if r.doing.Do == RunGate && w.q.StepOf(r.id).Do != Wait {
				moves = append(moves, func() { w.consult(r) })
			}
		case w.q.StepOf(r.id).Do != Wait, !w.q.Landing("main") && w.q.Tips["main"] != w.tip:
			moves = append(moves, func() { w.consult(r) })
		}
	}
	return moves
}

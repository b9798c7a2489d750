package train

import "slices"

// Action is what a ticket does next.
type Action int

// The actions. A ticket that is building, gating or landing waits for itself.
const (
	Wait      Action = iota
	Build            // rebase its own commits onto Step.Onto
	RunGate          // on its candidate, for the range from Step.From
	StopGate         // what it gates can no longer land
	StepAside        // its gate failed beside others: go to the back, and run it again alone
	Confirm          // another's pass covers it: check its worktree, and stay
	Land             // move the base from Step.From to its candidate
	Blame            // its own gate failed on the real base, with no other running
	Done             // it has landed, or its trial passed
	Stranded         // its base is gone
	GiveUp           // the base keeps moving from outside
)

// Step is an action and what it needs.
type Step struct {
	Do     Action
	Onto   string
	Real   bool // Onto is the base's own tip
	From   string
	Covers []string
}

// Decide gives each ticket's next step, in the queue's order.
func Decide(q *Queue) []Step {
	if len(q.Tickets) == 0 {
		return nil
	}
	// The front ticket's limits hold for all, so that every process decides alike.
	d := decision{q: q, steps: make([]Step, len(q.Tickets)), jobs: max(1, q.Tickets[0].Jobs), batch: max(1, q.Tickets[0].Batch)}
	lines := map[string][]int{}
	for i := range q.Tickets {
		lines[q.Tickets[i].line()] = append(lines[q.Tickets[i].line()], i)
	}
	for _, line := range lines {
		d.decideLine(line)
	}
	d.grantGates()
	return d.steps
}

type decision struct {
	q           *Queue
	steps       []Step
	jobs, batch int
	wishes      []wish
}

// wish is a gate that would run if there were room.
type wish struct {
	index int
	step  Step
}

func (d *decision) decideLine(line []int) {
	first := &d.q.Tickets[line[0]]
	tip := d.q.Tips[first.Base]
	if first.Trial {
		tip = first.Onto
	}
	// A base that is itself a task on its way to landing must hold still.
	frozen := !first.Trial && slices.ContainsFunc(d.q.Tickets, func(t Ticket) bool { return t.Branch == first.Base })
	moving := d.q.Landing(first.line())

	var train []int
	for _, i := range line {
		switch t := &d.q.Tickets[i]; {
		case t.State == Landed:
			d.steps[i].Do = Done
		case t.State == Building || t.State == Landing:
			if t.inTrain() {
				train = append(train, i)
			}
		case frozen:
			d.halt(i, Wait)
		case tip == "":
			d.halt(i, Stranded)
		case t.MaxMoves > 0 && t.Moves >= t.MaxMoves && !moving:
			d.halt(i, GiveUp)
			train = append(train, i)
		case t.State == Aside && len(train) == 0 && !moving:
			d.steps[i] = Step{Do: Build, Onto: tip, Real: true}
		case t.State != Aside:
			train = append(train, i)
		}
	}
	if frozen || tip == "" {
		return
	}
	// While the base moves, those up to the mover hold still and the rest carry on.
	if at := slices.IndexFunc(train, func(i int) bool { return d.q.Tickets[i].State == Landing }); at >= 0 {
		tip, train = d.q.Tickets[train[at]].Candidate, train[at+1:]
	}
	chain, growing := d.link(train, tip, !moving)
	if !moving {
		d.decideFront(chain)
	}
	d.wishForGates(chain, growing, !moving)
}

// halt has a ticket stop its gate, if it runs one, and then do something else.
func (d *decision) halt(i int, then Action) {
	if d.q.Tickets[i].State == Gating {
		then = StopGate
	}
	d.steps[i].Do = then
}

// link finds the chain: the tickets whose candidates follow on from tip, each
// on the last. The first that does not rebuilds, and those behind it wait.
// growing says that the chain is about to get longer.
func (d *decision) link(train []int, tip string, tipIsReal bool) (chain []int, growing bool) {
	onto := tip
	for depth, i := range train {
		t := &d.q.Tickets[i]
		if d.steps[i].Do != Wait {
			break
		}
		if t.builtOn(onto) {
			chain, onto = append(chain, i), t.Candidate
			// Either it or one ahead is about to leave, so nothing behind it would last.
			if t.State == Failed || t.Alone && t.State != Passed {
				break
			}
			continue
		}
		front := depth == 0 && tipIsReal
		// Building deeper than the gates can reach is work that a failure would waste.
		if growing = front || !t.Alone && depth+count(!tipIsReal) < d.jobs*d.batch; growing && t.State != Building {
			d.steps[i] = Step{Do: Build, Onto: onto, Real: front}
		}
		break
	}
	for _, i := range train[len(chain):] {
		if d.q.Tickets[i].State == Gating {
			d.steps[i] = Step{Do: StopGate}
		}
	}
	return chain, growing
}

// decideFront lands, blames or steps aside the front of a chain that starts at the real base.
func (d *decision) decideFront(chain []int) {
	if len(chain) == 0 {
		return
	}
	switch front := &d.q.Tickets[chain[0]]; {
	case front.State == Failed && front.Crowded:
		d.steps[chain[0]].Do = StepAside
	case front.State == Failed:
		d.steps[chain[0]].Do = Blame
	case front.State == Passed && front.Trial:
		d.steps[chain[0]].Do = Done
	case front.State == Passed:
		d.steps[chain[0]] = Step{Do: Land, From: front.Onto}
	case front.State == Built:
		d.landBatch(chain)
	}
}

// landBatch lands the front tickets in one move if a pass covers them, once each has confirmed.
func (d *decision) landBatch(chain []int) {
	at := slices.IndexFunc(chain, func(i int) bool { return d.q.Tickets[i].State != Built })
	if at < 0 || d.q.Tickets[chain[at]].State != Passed {
		return
	}
	lander := &d.q.Tickets[chain[at]]
	if slices.ContainsFunc(chain[:at], func(i int) bool { return !slices.Contains(lander.Covers, d.q.Tickets[i].ID) }) {
		return
	}
	ready := true
	for _, i := range chain[:at] {
		if !d.q.Tickets[i].Confirmed {
			d.steps[i].Do, ready = Confirm, false
		}
	}
	if ready {
		d.steps[chain[at]] = Step{Do: Land, From: d.q.Tickets[chain[0]].Onto}
	}
}

// wishForGates cuts the chain's ungated stretches into batches, and wishes for
// a gate on the deepest candidate of each.
func (d *decision) wishForGates(chain []int, growing, tipIsReal bool) {
	var run []int
	flush := func(size int) {
		for batch := range slices.Chunk(run, max(1, min(size, d.batch))) {
			step := Step{Do: RunGate, From: d.q.Tickets[batch[0]].Onto}
			for _, i := range batch[:len(batch)-1] {
				step.Covers = append(step.Covers, d.q.Tickets[i].ID)
			}
			d.wishes = append(d.wishes, wish{index: batch[len(batch)-1], step: step})
		}
		run = nil
	}
	// covered counts the tickets at the end of the run that t's gate took in.
	covered := func(t *Ticket) (n int) {
		for n < len(run) && slices.Contains(t.Covers, d.q.Tickets[run[len(run)-1-n]].ID) {
			n++
		}
		return n
	}
	for depth, i := range chain {
		switch t := &d.q.Tickets[i]; {
		case t.State == Built && t.Alone:
			flush(d.batch)
			if depth == 0 && tipIsReal {
				run = []int{i}
				flush(1)
			}
		case t.State == Built:
			if len(run) > 0 && d.q.Tickets[run[0]].Gate != t.Gate {
				flush(d.batch)
			}
			run = append(run, i)
		case t.State == Failed && covered(t) > 0:
			flush((len(run) + 1) / 2) // bisect
		case t.State == Failed:
			flush(d.batch)
		default:
			run = run[:len(run)-covered(t)]
			flush(d.batch)
		}
	}
	if growing { // a moment's wait lets one gate take in more
		run = run[:len(run)-len(run)%d.batch]
	}
	flush(d.batch)
}

// grantGates gives the free slots to the wishes, front first. A gate that must
// run alone lets the running ones end, and lets no other start.
func (d *decision) grantGates() {
	slices.SortFunc(d.wishes, func(a, b wish) int { return a.index - b.index })
	running := 0
	for _, t := range d.q.Tickets {
		if t.State == Gating && t.Alone {
			return
		}
		running += count(t.State == Gating)
	}
	if at := slices.IndexFunc(d.wishes, func(w wish) bool { return d.q.Tickets[w.index].Alone }); at >= 0 {
		if running == 0 {
			d.steps[d.wishes[at].index] = d.wishes[at].step
		}
		return
	}
	for _, w := range d.wishes[:max(0, min(len(d.wishes), d.jobs-running))] {
		d.steps[w.index] = w.step
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// StepOf is one ticket's part of Decide.
func (q *Queue) StepOf(id string) Step {
	return Decide(q)[slices.IndexFunc(q.Tickets, func(t Ticket) bool { return t.ID == id })]
}

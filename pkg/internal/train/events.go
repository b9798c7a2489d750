package train

import "slices"

// Join puts a ticket at the back.
func (q *Queue) Join(t Ticket) { q.Tickets = append(q.Tickets, t) }

// Leave takes a ticket out. Those that built on it will be told to rebuild.
func (q *Queue) Leave(id string) {
	q.Tickets = slices.DeleteFunc(q.Tickets, func(t Ticket) bool { return t.ID == id })
	for base := range q.Tips {
		if !slices.ContainsFunc(q.Tickets, func(t Ticket) bool { return t.Base == base }) {
			delete(q.Tips, base)
		}
	}
}

// Observe notes where a base really is; "" if it is gone.
func (q *Queue) Observe(base, tip string) {
	known, seen := q.Tips[base]
	if q.Tips == nil {
		q.Tips = map[string]string{}
	}
	if q.Tips[base] = tip; !seen || known == tip {
		return
	}
	for _, t := range q.Tickets {
		if t.Base == base && t.State == Landing && t.Candidate == tip {
			q.Landed(t.ID) // it died before it could say so
			return
		}
	}
	for i := range q.Tickets {
		if t := &q.Tickets[i]; t.line() == base && t.Onto != "" && t.State != Landed {
			t.Moves++
		}
	}
}

// Begin notes that a ticket is taking a step.
func (q *Queue) Begin(id string, step Step) {
	t := q.Ticket(id)
	switch step.Do {
	case Build:
		t.Detour = t.State == Aside
		t.State, t.Onto, t.Candidate, t.Covers, t.Confirmed = Building, step.Onto, "", nil, false
	case RunGate:
		t.Covers, t.Crowded = step.Covers, false
		for i := range q.Tickets {
			switch other := &q.Tickets[i]; {
			case other.State == Gating:
				other.Crowded, t.Crowded = true, true
			case other.ID == id || slices.Contains(step.Covers, other.ID):
				other.Confirmed = false // much can happen in a worktree during a gate
			}
		}
		t.State = Gating
	case StepAside:
		t.State, t.Alone, t.Crowded, t.Covers = Built, true, false, nil
		q.toBack(id)
	case Land:
		t.State = Landing
	default:
	}
}

// Built notes a ticket's candidate. vouched says that it passed this gate before.
func (q *Queue) Built(id, candidate string, vouched bool) {
	t := q.Ticket(id)
	t.State, t.Candidate = Built, candidate
	if vouched || t.Gate == "" || candidate == t.Onto {
		t.State = Passed
	}
	if t.Detour {
		t.Detour = false
		q.toBack(id)
	}
}

// Conflicted notes that a ticket does not apply, or cannot be gated, on unlanded work.
func (q *Queue) Conflicted(id string) {
	t := q.Ticket(id)
	t.State, t.Onto, t.Covers = Aside, "", nil
}

// Gated notes how a ticket's gate ended.
func (q *Queue) Gated(id string, passed bool) {
	if t := q.Ticket(id); passed {
		t.State = Passed
	} else {
		t.State = Failed
	}
}

// Stopped notes that a ticket's gate was stopped, and frees its slot.
func (q *Queue) Stopped(id string) {
	t := q.Ticket(id)
	t.State, t.Covers = Built, nil
}

// Confirmed notes that a covered ticket is still as it was gated.
func (q *Queue) Confirmed(id string) { q.Ticket(id).Confirmed = true }

// Missed notes that a landing found the base somewhere else.
func (q *Queue) Missed(id string) { q.Ticket(id).State = Passed }

// Landed notes that the base is now a ticket's candidate, and so holds all that it covered.
func (q *Queue) Landed(id string) {
	lander := q.Ticket(id)
	q.Tips[lander.Base] = lander.Candidate
	for i := range q.Tickets {
		t := &q.Tickets[i]
		if t.ID == id || t.Confirmed && slices.Contains(lander.Covers, t.ID) {
			t.State = Landed
		} else if t.line() == lander.line() {
			t.Moves = 0
		}
	}
}

// FoundLanded notes that a ticket's candidate turned out to be on the base already.
func (q *Queue) FoundLanded(id string) { q.Ticket(id).State = Landed }

func (q *Queue) toBack(id string) {
	t := *q.Ticket(id)
	q.Tickets = append(slices.DeleteFunc(q.Tickets, func(t Ticket) bool { return t.ID == id }), t)
}

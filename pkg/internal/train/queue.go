// Package train is the landing queue. Each waiting merge is a ticket, and does
// its own work; Decide, a pure function of the queue, says what that is. The
// methods that record what happened are pure too. Only Board touches the disk.
package train

import (
	"slices"
	"time"
)

// State is how far a ticket has got.
type State string

// The states of a ticket.
const (
	Waiting  State = "waiting"  // for its turn to build
	Building State = "building" // rebasing onto Onto
	Built    State = "built"    // waiting for a gate
	Gating   State = "gating"
	Passed   State = "passed"
	Failed   State = "failed" // its gate did; whose fault that is shows when it is first in line
	Aside    State = "aside"  // it conflicts with unlanded work, and waits for that to land or leave
	Landing  State = "landing"
	Landed   State = "landed" // it stays until its branch is gone, so that nothing lands on that
)

// Ticket is one waiting merge.
type Ticket struct {
	ID     string `json:"id"`
	Task   string `json:"task"`
	Lock   string `json:"lock"`  // the ticket lives for as long as this lock
	Token  string `json:"token"` // is held with this token
	Base   string `json:"base"`
	Branch string `json:"branch,omitempty"`
	Gate   string `json:"gate,omitempty"`  // stands for its gate's commands; "" if it has none
	Trial  bool   `json:"trial,omitempty"` // it only wants a gate, and lands nothing

	Jobs     int `json:"jobs"`
	Batch    int `json:"batch"`
	MaxMoves int `json:"maxMoves"`

	JoinedAt time.Time `json:"joinedAt"`
	Since    time.Time `json:"since"` // when it entered its state

	State     State    `json:"state"`
	Onto      string   `json:"onto,omitempty"`
	Candidate string   `json:"candidate,omitempty"`
	Covers    []string `json:"covers,omitempty"`    // the tickets ahead that its gate also vouches for
	Confirmed bool     `json:"confirmed,omitempty"` // covered, and its worktree is as it was
	Crowded   bool     `json:"crowded,omitempty"`   // another gate ran beside its gate
	Alone     bool     `json:"alone,omitempty"`     // its gate must run with no other
	Detour    bool     `json:"detour,omitempty"`    // back from Aside, it tries the real base outside the train
	Moves     int      `json:"moves,omitempty"`     // outside moves of the base, in a row
}

// Queue is every ticket of a repository, in order, and the tips of their bases as last seen.
type Queue struct {
	Tips    map[string]string `json:"tips"`
	Tickets []Ticket          `json:"tickets"`
}

// Ticket finds a ticket by id, or gives nil. The pointer is good until tickets join, leave or move.
func (q *Queue) Ticket(id string) *Ticket {
	if i := slices.IndexFunc(q.Tickets, func(t Ticket) bool { return t.ID == id }); i >= 0 {
		return &q.Tickets[i]
	}
	return nil
}

// Merging reports whether the holder of a lock's token has a ticket to land.
func (q *Queue) Merging(token string) bool {
	return slices.ContainsFunc(q.Tickets, func(t Ticket) bool { return t.Token == token && !t.Trial })
}

// Landing reports whether a base is being moved right now.
func (q *Queue) Landing(base string) bool {
	return slices.ContainsFunc(q.Tickets, func(t Ticket) bool { return t.Base == base && t.State == Landing })
}

// Ahead lists the tickets in the train in front of one, front first.
func (q *Queue) Ahead(id string) (ahead []Ticket) {
	mine := q.Ticket(id)
	for _, t := range q.Tickets {
		if mine == nil || t.ID == id {
			break
		}
		if t.line() == mine.line() && t.inTrain() {
			ahead = append(ahead, t)
		}
	}
	return ahead
}

// line is what a ticket queues for. A trial is in a line of its own.
func (t *Ticket) line() string {
	if t.Trial {
		return ":" + t.ID
	}
	return t.Base
}

// inTrain reports whether those behind build on this ticket and land after it.
func (t *Ticket) inTrain() bool { return t.State != Aside && t.State != Landed && !t.Detour }

// builtOn reports whether the ticket has a candidate on top of commit.
func (t *Ticket) builtOn(commit string) bool { return t.Candidate != "" && t.Onto == commit }

package review

import (
	"slices"
	"time"
)

// Approval is a person's yes to one exact commit.
type Approval struct {
	Commit string `json:"commit"`
	// Fork is the commit that the task's own commits stood on at the time.
	Fork string `json:"fork"`
	Stamp
	// Rebased lists what git-arbor's own clean rebases have made of Commit.
	Rebased []string `json:"rebased,omitempty"`
	// Withdrawn is set by a request for changes.
	Withdrawn *Stamp `json:"withdrawn,omitempty"`
}

// Covers says whether the approval stands for a task whose head is this commit.
func (a *Approval) Covers(head string) bool {
	return a != nil && a.Withdrawn == nil && (head == a.Commit || slices.Contains(a.Rebased, head))
}

// Record is all that review keeps about one task.
type Record struct {
	// Approval is the latest one, whether or not it still stands.
	Approval *Approval `json:"approval,omitempty"`
	Notes    []Note    `json:"notes,omitempty"`
	// Wanted is when a landing was first refused for want of an approval that
	// has had no verdict since.
	Wanted time.Time `json:"wanted,omitzero"`
	// Responded is when a person last gave an answer or a verdict.
	Responded time.Time `json:"responded,omitzero"`
	// Announced holds the inbox items that have been noticed, and since when each has waited.
	Announced map[string]time.Time `json:"announced,omitempty"`
}

// Approve replaces any earlier approval.
func (r *Record) Approve(commit, fork string, stamp Stamp) {
	r.Approval = &Approval{Commit: commit, Fork: fork, Stamp: stamp}
	r.Wanted, r.Responded = time.Time{}, stamp.At
}

// RequestChanges withdraws the approval. It stays on record as the point that
// later changes are compared with.
func (r *Record) RequestChanges(stamp Stamp) {
	if r.Approval != nil && r.Approval.Withdrawn == nil {
		r.Approval.Withdrawn = &stamp
	}
	r.Wanted, r.Responded = time.Time{}, stamp.At
}

// Carry extends an approval of one commit to the result of its clean rebase.
// The first stays approved, because a failed gate puts the branch back there.
func (r *Record) Carry(from, to string) {
	if r.Approval.Covers(from) && !r.Approval.Covers(to) {
		r.Approval.Rebased = append(r.Approval.Rebased, to)
	}
}

// AddNote appends a note under the next number.
func (r *Record) AddNote(anchor Anchor, code, text string, stamp Stamp) Note {
	note := Note{ID: len(r.Notes) + 1, Anchor: anchor, Code: code, Text: text, Stamp: stamp, Replies: []Reply{}}
	r.Notes = append(r.Notes, note)
	return note
}

// Note finds a note by its number, or returns nil.
func (r *Record) Note(id int) *Note {
	if id < 1 || id > len(r.Notes) {
		return nil
	}
	return &r.Notes[id-1]
}

// NoteEvents counts notes, replies and resolutions.
func (r *Record) NoteEvents() int {
	events := len(r.Notes)
	for _, note := range r.Notes {
		if events += len(note.Replies); note.Resolution != nil {
			events++
		}
	}
	return events
}

// Commits lists the commits that the record needs git to keep.
func (r *Record) Commits() (commits []string) {
	if r.Approval != nil {
		commits = append(commits, r.Approval.Commit)
	}
	for _, note := range r.Notes {
		commits = append(commits, note.Commit)
	}
	return commits
}

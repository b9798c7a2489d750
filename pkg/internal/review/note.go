package review

import (
	"errors"
	"slices"
	"time"
)

// Stamp says who did something, and when.
type Stamp struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Anchor is a line of a file as one commit has it.
type Anchor struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Commit string `json:"commit"`
}

// Reply is a further remark under a note.
type Reply struct {
	Text string `json:"text"`
	Stamp
}

// Note is a remark on a line, as it was written. It gains replies and a
// resolution, and nothing in it is ever changed or taken away.
type Note struct {
	ID int `json:"id"`
	Anchor
	// Code is the line itself, which keeps an outdated note intelligible.
	Code string `json:"code"`
	Text string `json:"text"`
	Stamp
	Replies    []Reply `json:"replies"`
	Resolution *Stamp  `json:"resolution"`
}

// PlacedNote is a note as seen from a later commit. Path and Line say where its
// line is now or, when it is outdated, where it was written.
type PlacedNote struct {
	Note
	OriginalPath string `json:"originalPath"`
	OriginalLine int    `json:"originalLine"`
	Outdated     bool   `json:"outdated"`
	Resolved     bool   `json:"resolved"`
}

// ErrCommitGone is a History's answer about a commit that git no longer has.
var ErrCommitGone = errors.New("the commit is gone")

// History tells how earlier commits differ from the one that notes are placed on.
type History struct {
	ChangesSince func(commit string) ([]Change, error)
	Hunks        func(oldBlob, newBlob string) ([]Hunk, error)
}

// Place follows each note's line through the diff from the note's commit. A line
// that the diff removes or rewrites leaves its note outdated, even if the same
// text appears elsewhere. Each diff is asked for once.
func Place(notes []Note, history History) ([]PlacedNote, error) {
	follow := follower{history, map[string][]Change{}, map[[2]string][]Hunk{}}
	placed := make([]PlacedNote, len(notes))
	for i, note := range notes {
		path, line, err := follow.anchor(note.Anchor)
		if err != nil && !errors.Is(err, ErrCommitGone) && !errors.Is(err, ErrBinary) {
			return nil, err
		}
		placed[i] = PlacedNote{note, note.Path, note.Line, line == 0, note.Resolution != nil}
		if line != 0 {
			placed[i].Path, placed[i].Line = path, line
		}
	}
	return placed, nil
}

type follower struct {
	history History
	changes map[string][]Change
	hunks   map[[2]string][]Hunk
}

// anchor returns where the anchored line is now; its number is zero if it is gone.
func (f follower) anchor(anchor Anchor) (path string, line int, err error) {
	changes, known := f.changes[anchor.Commit]
	if !known {
		if changes, err = f.history.ChangesSince(anchor.Commit); err != nil {
			return "", 0, err
		}
		f.changes[anchor.Commit] = changes
	}
	at := slices.IndexFunc(changes, func(c Change) bool { return c.OldPath == anchor.Path })
	if at < 0 {
		return anchor.Path, anchor.Line, nil
	}
	before, after := changes[at].Blobs()
	if before == "" || after == "" {
		return "", 0, nil
	}
	hunks, known := f.hunks[[2]string{before, after}]
	if !known && before != after {
		if hunks, err = f.history.Hunks(before, after); err != nil {
			return "", 0, err
		}
		f.hunks[[2]string{before, after}] = hunks
	}
	return changes[at].Path, MapLine(hunks, anchor.Line), nil
}

// MapLine gives the new number of an old line, or zero if the diff removes it.
// The hunks need their context lines: those place a pure insertion.
func MapLine(hunks []Hunk, old int) int {
	shift := 0
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			switch {
			case line.Old == old:
				return line.New
			case line.Old > old:
				return old + shift
			case line.Kind == AddedLine:
				shift++
			case line.Kind == RemovedLine:
				shift--
			}
		}
	}
	return old + shift
}

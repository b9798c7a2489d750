package arbor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/review"
)

const (
	maxNotes = 2000 // of one task, replies and resolutions included
	// maxQuotedLine bounds the copy that a note keeps of its line.
	maxQuotedLine = 500
)

// Note is a note as seen from one commit of its task.
type Note = review.PlacedNote

// NoteRequest leaves a note on a line.
type NoteRequest struct {
	Task   string
	Path   string // from the root of the repository
	Line   int
	Commit string // the commit that Line counts in; "" is the task's head
	Text   string
	Author string // "" is the user's git identity
}

// AddNote anchors a note to a line as it was committed.
func (r *Repo) AddNote(ctx context.Context, req NoteRequest) (Note, error) {
	if err := checkRemark("a note", req.Text); err != nil {
		return Note{}, err
	}
	var placed Note
	err := r.reviewing(ctx, "note add", req.Task, func(rec *record, entry *LogEntry) error {
		anchor, code, err := r.findLine(ctx, rec, req)
		if err != nil {
			return err
		}
		entry.Commit, entry.Detail = anchor.Commit, fmt.Sprintf("%s:%d", anchor.Path, anchor.Line)
		stamp := r.stamp(ctx, req.Author)
		placed, err = r.updateNote(ctx, rec, anchor.Commit, func(reviewed *review.Record) (review.Note, error) {
			return reviewed.AddNote(anchor, code, req.Text, stamp), roomForNotes(reviewed)
		})
		return err
	})
	return placed, err
}

// findLine checks that the line exists, and reads it.
func (r *Repo) findLine(ctx context.Context, rec *record, req NoteRequest) (anchor review.Anchor, code string, err error) {
	anchor = review.Anchor{Path: r.fromRoot(rec, req.Path), Line: req.Line}
	if anchor.Commit, err = r.commitOf(ctx, rec, req.Commit); err != nil {
		return anchor, "", err
	}
	if !filepath.IsLocal(anchor.Path) {
		return anchor, "", Refuse(NotFound, "%q is not a path in the repository", req.Path).With("path", req.Path)
	}
	content, found, err := r.git.FileAt(ctx, anchor.Commit, anchor.Path)
	if err != nil {
		return anchor, "", err
	} else if !found {
		return anchor, "", Refuse(NotFound, "%s has no file %s at %s", rec.Task, anchor.Path, git.Short(anchor.Commit)).
			Say("A note goes on a committed file, named from the root of the repository.").
			With("path", anchor.Path).Next("git arbor diff " + rec.Task + " --stat")
	} else if review.IsBinary(content) {
		return anchor, "", Refuse(Usage, "%s is binary, so it has no lines", anchor.Path).With("path", anchor.Path)
	}
	lines := 0
	for line := range strings.Lines(string(content)) {
		if lines++; lines == req.Line {
			return anchor, strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), maxQuotedLine)], "\r\n"), "\uFFFD"), nil
		}
	}
	return anchor, "", Refuse(NotFound, "%s has no line %d: at %s it has %s", anchor.Path, req.Line, git.Short(anchor.Commit), Count(lines, "line")).
		With("path", anchor.Path)
}

// fromRoot accepts a path as git's revisions do, from the root unless it starts
// with ./ or ../, and also an absolute one in the task's worktree or the main tree.
func (r *Repo) fromRoot(rec *record, path string) string {
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path = filepath.Join(r.dir, path)
	}
	if filepath.IsAbs(path) {
		path = filepath.Join(git.RealPath(filepath.Dir(path)), filepath.Base(path))
		for _, root := range []string{git.RealPath(rec.Worktree), r.git.Here, r.git.Main} {
			if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
				return inside
			}
		}
	}
	return filepath.Clean(path)
}

// commitOf is the commit that revision names, or the task's head for "".
func (r *Repo) commitOf(ctx context.Context, rec *record, revision string) (string, error) {
	if revision == "" {
		return r.reviewedHead(ctx, rec)
	}
	commit, err := r.git.ExpandCommit(ctx, revision)
	if commit == "" && err == nil {
		err = Refuse(NotFound, "there is no commit %q", revision)
	}
	return commit, err
}

func roomForNotes(reviewed *review.Record) error {
	if reviewed.NoteEvents() > maxNotes {
		return Refuse(Usage, "a task holds at most %d notes, replies and resolutions", maxNotes)
	}
	return nil
}

// ReplyRequest adds to a note's thread.
type ReplyRequest struct {
	Task   string
	ID     int
	Text   string
	Author string
}

// ReplyToNote appends a reply. A resolved note stays resolved.
func (r *Repo) ReplyToNote(ctx context.Context, req ReplyRequest) (Note, error) {
	if err := checkRemark("a reply", req.Text); err != nil {
		return Note{}, err
	}
	stamp := r.stamp(ctx, req.Author)
	return r.addToNote(ctx, "note reply", req.Task, req.ID, func(reviewed *review.Record, note *review.Note) error {
		note.Replies = append(note.Replies, review.Reply{Text: req.Text, Stamp: stamp})
		return roomForNotes(reviewed)
	})
}

// ResolveRequest marks a note as dealt with.
type ResolveRequest struct {
	Task   string
	ID     int
	Author string
}

// ResolveNote resolves a note. Resolving it again changes nothing.
func (r *Repo) ResolveNote(ctx context.Context, req ResolveRequest) (Note, error) {
	stamp := r.stamp(ctx, req.Author)
	return r.addToNote(ctx, "note resolve", req.Task, req.ID, func(_ *review.Record, note *review.Note) error {
		if note.Resolution == nil {
			note.Resolution = &stamp
		}
		return nil
	})
}

func (r *Repo) addToNote(ctx context.Context, action, task string, id int, add func(*review.Record, *review.Note) error) (placed Note, err error) {
	err = r.reviewing(ctx, action, task, func(rec *record, entry *LogEntry) error {
		entry.Detail = fmt.Sprint("note ", id)
		placed, err = r.updateNote(ctx, rec, "", func(reviewed *review.Record) (review.Note, error) {
			note := reviewed.Note(id)
			if note == nil {
				return review.Note{}, Refuse(NotFound, "%s has no note %d: it has %s", rec.Task, id, Count(len(reviewed.Notes), "note")).
					Next("git arbor note list " + rec.Task)
			}
			err := add(reviewed, note)
			return *note, err
		})
		return err
	})
	return placed, err
}

// updateNote is updateReview for a change to one note, which it then places.
func (r *Repo) updateNote(ctx context.Context, rec *record, pin string, change func(*review.Record) (review.Note, error)) (Note, error) {
	head, err := r.reviewedHead(ctx, rec)
	if err != nil {
		return Note{}, err
	}
	var note review.Note
	if err := r.updateReview(ctx, rec, pin, func(reviewed *review.Record) (err error) {
		note, err = change(reviewed)
		return err
	}); err != nil {
		return Note{}, err
	}
	placed, err := r.placeNotes(ctx, []review.Note{note}, head)
	if err != nil {
		return Note{}, err
	}
	return placed[0], nil
}

// NotesRequest asks for a task's notes.
type NotesRequest struct {
	Task string
	Open bool   // only those that are not resolved
	Head string // the commit to place them on; "" is the task's head
}

// Notes lists a task's notes, oldest first, each where its line is now.
func (r *Repo) Notes(ctx context.Context, req NotesRequest) ([]Note, error) {
	rec, reviewed, err := r.taskAndReview(req.Task)
	if err != nil {
		return nil, err
	}
	head, err := r.commitOf(ctx, rec, req.Head)
	if err != nil {
		return nil, err
	}
	if req.Open {
		return r.placeNotes(ctx, unresolved(reviewed), head)
	}
	return r.placeNotes(ctx, reviewed.Notes, head)
}

func unresolved(reviewed *review.Record) []review.Note {
	return slices.DeleteFunc(slices.Clone(reviewed.Notes), func(note review.Note) bool { return note.Resolution != nil })
}

func (r *Repo) placeNotes(ctx context.Context, notes []review.Note, head string) ([]Note, error) {
	return review.Place(notes, review.History{
		ChangesSince: func(commit string) ([]review.Change, error) {
			if commit == head {
				return nil, nil
			}
			changes, err := r.changesBetween(ctx, git.Span{From: commit, To: head}, false)
			if err != nil && ctx.Err() == nil && !r.git.HasCommit(ctx, commit) {
				return nil, review.ErrCommitGone
			}
			return changes, err
		},
		Hunks: func(before, after string) ([]review.Hunk, error) {
			patch, err := r.git.BlobDiff(ctx, before, after)
			hunks, parseErr := review.ParseHunks(patch)
			return hunks, errors.Join(err, parseErr)
		},
	})
}

// Feedback is what reviewers have said of a task, for show and claim.
type Feedback struct {
	Approval *Approval `json:"approval"`
	Notes    []Note    `json:"notes"` // the open ones
}

// feedback never fails: a task can be shown and claimed without it.
func (r *Repo) feedback(ctx context.Context, task Task) Feedback {
	feedback := Feedback{Notes: []Note{}}
	if task.rec == nil || task.Head == nil {
		return feedback
	}
	reviewed, readErr := r.readReview(task.rec)
	head := task.rec.ownTip(*task.Head)
	notes, err := r.placeNotes(ctx, unresolved(reviewed), head)
	if err := errors.Join(readErr, err); err != nil {
		warn(ctx, "could not read the notes: %v", err)
	}
	return Feedback{approvalAt(reviewed, head), append(feedback.Notes, notes...)}
}

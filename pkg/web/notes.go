package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

type (
	notesQuery struct {
		Task string `json:"task"`
		Open bool   `json:"open,omitempty"`
		Head string `json:"head,omitempty"`
	}
	newNote struct {
		Task   string `json:"task"`
		Path   string `json:"path"`
		Line   int    `json:"line"`
		Commit string `json:"commit,omitempty"`
		Text   string `json:"text"`
	}
	noteNumber struct {
		Task string `json:"task"`
		ID   int    `json:"id"`
	}
	noteReply struct {
		Task string `json:"task"`
		ID   int    `json:"id"`
		Text string `json:"text"`
	}
)

func init() {
	route("GET /api/tasks/{task}/notes", "List a task's notes, each where its line is at the head",
		func(ctx context.Context, repo *arbor.Repo, in notesQuery) ([]arbor.Note, error) {
			return repo.Notes(ctx, arbor.NotesRequest(in))
		})
	manageRoute("POST /api/tasks/{task}/notes", "Leave a note on a line, counted in the head unless a commit is given",
		func(ctx context.Context, repo *arbor.Repo, in newNote) (arbor.Note, error) {
			return repo.AddNote(ctx, arbor.NoteRequest{Task: in.Task, Path: in.Path, Line: in.Line, Commit: in.Commit, Text: in.Text})
		}).creates()
	manageRoute("POST /api/tasks/{task}/notes/{id}/replies", "Reply to a note",
		func(ctx context.Context, repo *arbor.Repo, in noteReply) (arbor.Note, error) {
			return repo.ReplyToNote(ctx, arbor.ReplyRequest{Task: in.Task, ID: in.ID, Text: in.Text})
		}).creates()
	manageRoute("POST /api/tasks/{task}/notes/{id}/resolve", "Mark a note as dealt with",
		func(ctx context.Context, repo *arbor.Repo, in noteNumber) (arbor.Note, error) {
			return repo.ResolveNote(ctx, arbor.ResolveRequest{Task: in.Task, ID: in.ID})
		})
}

package mcp

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

// agent signs what is written here, which would otherwise carry the person's git identity.
const agent = "agent"

// maxPatch leaves an agent room to think about what it has read.
const maxPatch = 100 << 10

func init() {
	offer("diff", reads, "Read what a task's commits change: the files, and their patch.", diff)
	offer("note_list", reads, "List the review notes on a task, each where its line is now.", noteList)
	offer("note_add", changes, "Leave a review note on a committed line of a task.", noteAdd)
	offer("note_reply", changes, "Reply to a review note.", noteReply)
	offer("note_resolve", changes, "Mark a review note as dealt with.", noteResolve)
	offer("inbox", reads, "List what waits for a person: questions, reviews, escalations and spent budgets.",
		func(ctx context.Context, repo *arbor.Repo, _ struct{}) ([]arbor.InboxItem, error) {
			return repo.Inbox(ctx)
		})
}

func diff(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument

	SinceApproval bool   `json:"sinceApproval,omitempty" jsonschema:"Only what changed since the last approval"`
	Stat          bool   `json:"stat,omitempty" jsonschema:"Leave the patch out"`
	Path          string `json:"path,omitempty" jsonschema:"Only this file, as when the whole patch came back truncated"`
},
) (any, error) {
	request := arbor.DiffRequest{Task: in.Task, SinceApproval: in.SinceApproval}
	if in.Stat {
		return repo.Diff(ctx, request)
	}
	return repo.Patch(ctx, arbor.PatchRequest{DiffRequest: request, Path: in.Path, Limit: maxPatch})
}

func noteList(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument

	Open bool `json:"open,omitempty" jsonschema:"Leave out the resolved ones"`
},
) ([]arbor.Note, error) {
	return repo.Notes(ctx, arbor.NotesRequest{Task: in.Task, Open: in.Open})
}

func noteAdd(ctx context.Context, repo *arbor.Repo, in struct {
	taskArgument

	Path string `json:"path" jsonschema:"The file, from the root of the repository"`
	Line int    `json:"line" jsonschema:"Its line at the task's head, counted from 1"`
	Text string `json:"text" jsonschema:"The note"`
},
) (arbor.Note, error) {
	return repo.AddNote(ctx, arbor.NoteRequest{Task: in.Task, Path: in.Path, Line: in.Line, Text: in.Text, Author: agent})
}

type noteArgument struct {
	taskArgument

	ID int `json:"id" jsonschema:"The note's number"`
}

func noteReply(ctx context.Context, repo *arbor.Repo, in struct {
	noteArgument

	Text string `json:"text" jsonschema:"The reply"`
},
) (arbor.Note, error) {
	return repo.ReplyToNote(ctx, arbor.ReplyRequest{Task: in.Task, ID: in.ID, Text: in.Text, Author: agent})
}

func noteResolve(ctx context.Context, repo *arbor.Repo, in noteArgument) (arbor.Note, error) {
	return repo.ResolveNote(ctx, arbor.ResolveRequest{Task: in.Task, ID: in.ID, Author: agent})
}

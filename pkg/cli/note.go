package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/git"
)

func init() {
	registerFamily(command{name: "note", group: groupReview, rank: 6, summary: "Leave and resolve notes on a task's lines"})
	register[noteAddCommand](command{name: "note add", group: groupReview, rank: 1, summary: "Leave a note on a line"})
	register[noteListCommand](command{name: "note list", group: groupReview, rank: 2, summary: "List a task's notes, where their lines are now"})
	register[noteReplyCommand](command{name: "note reply", group: groupReview, rank: 3, summary: "Reply to a note"})
	register[noteResolveCommand](command{name: "note resolve", group: groupReview, rank: 4, summary: "Mark a note as dealt with"})
}

type noteAddCommand struct {
	Commit string `long:"commit" value-name:"commit" description:"The commit that the line is counted in, if not the task's head"`
	Args   struct {
		Task  string `positional-arg-name:"task" required:"yes" description:"The task"`
		Place string `positional-arg-name:"path:line" required:"yes" description:"A committed file and a line of it, such as src/auth.go:42"`
		Text  string `positional-arg-name:"text" required:"yes" description:"The note"`
	} `positional-args:"yes"`
}

func (c *noteAddCommand) run(ctx context.Context, in *invocation) error {
	colon := strings.LastIndexByte(c.Args.Place, ':')
	line, err := strconv.Atoi(c.Args.Place[colon+1:])
	if colon < 1 || err != nil {
		return arbor.Refuse(arbor.Usage, "%q is not a path and a line, such as src/auth.go:42", c.Args.Place)
	}
	note, err := in.repo.AddNote(ctx, arbor.NoteRequest{
		Task: c.Args.Task, Path: c.Args.Place[:colon], Line: line, Commit: c.Commit, Text: c.Args.Text,
	})
	return printNoteResult(in, note, err)
}

type noteListCommand struct {
	Open bool `long:"open" description:"Leave out the resolved ones"`
	Args struct {
		Task string `positional-arg-name:"task" description:"The task; by default, the one you are in"`
	} `positional-args:"yes"`
}

func (c *noteListCommand) run(ctx context.Context, in *invocation) error {
	notes, err := in.repo.Notes(ctx, arbor.NotesRequest{Task: c.Args.Task, Open: c.Open})
	if err != nil {
		return err
	}
	return in.print(notes, func(out *printer) {
		if len(notes) == 0 {
			out.line("no notes")
		}
		for _, note := range notes {
			writeNote(out, note)
		}
	})
}

type noteReplyCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" required:"yes" description:"The task"`
		ID   int    `positional-arg-name:"id" required:"yes" description:"The note's number"`
		Text string `positional-arg-name:"text" required:"yes" description:"The reply"`
	} `positional-args:"yes"`
}

func (c *noteReplyCommand) run(ctx context.Context, in *invocation) error {
	note, err := in.repo.ReplyToNote(ctx, arbor.ReplyRequest{Task: c.Args.Task, ID: c.Args.ID, Text: c.Args.Text})
	return printNoteResult(in, note, err)
}

type noteResolveCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" required:"yes" description:"The task"`
		ID   int    `positional-arg-name:"id" required:"yes" description:"The note's number"`
	} `positional-args:"yes"`
}

func (c *noteResolveCommand) run(ctx context.Context, in *invocation) error {
	note, err := in.repo.ResolveNote(ctx, arbor.ResolveRequest{Task: c.Args.Task, ID: c.Args.ID})
	return printNoteResult(in, note, err)
}

func printNoteResult(in *invocation, note arbor.Note, err error) error {
	if err != nil {
		return err
	}
	return in.print(note, func(out *printer) { writeNote(out, note) })
}

func writeNote(out *printer, note arbor.Note) {
	state := out.dim("")
	if note.Resolved {
		state = out.green(" (resolved)")
	} else if note.Outdated {
		state = out.yellow(" (outdated: the line has changed)")
	}
	out.line("note %d on %s%s", note.ID, out.bold(fmt.Sprintf("%s:%d", note.Path, note.Line)), state)
	body := out.indented()
	body.line("%s", out.dim("| "+strings.TrimSpace(note.Code)))
	body.block(signed(note.By, note.Text))
	for _, reply := range note.Replies {
		body.block(signed(reply.By, reply.Text))
	}
}

// signed puts a name, without its address, before text.
func signed(by, text string) string {
	name, _, _ := strings.Cut(by, " <")
	return name + ": " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}

// writeFeedback is the part of show and claim that tells what reviewers have said.
func writeFeedback(out *printer, task string, feedback arbor.Feedback) {
	if approval := feedback.Approval; approval != nil {
		since := map[arbor.ApprovalState]string{
			arbor.ApprovalOutdated: ", but the task has changed since", arbor.ApprovalWithdrawn: ", but changes were requested since",
		}
		out.line("")
		out.line("approved at %s by %s%s", git.Short(approval.Commit), approval.By, out.yellow(since[approval.State]))
	}
	if len(feedback.Notes) == 0 {
		return
	}
	out.line("")
	out.line("%s %s", out.bold(arbor.Count(len(feedback.Notes), "open note")), out.dim("(git arbor note resolve "+task+" <id>)"))
	for _, note := range feedback.Notes {
		writeNote(out.indented(), note)
	}
}

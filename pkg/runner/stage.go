package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

// work runs the task's present stage.
func (j *job) work(ctx context.Context, messages []thread.Message) error {
	stage, _ := j.crew.Stage(j.state.Stage)
	return (&run{
		job: j, in: j.name, tools: stageTools, unsettled: parkFor,
		started: thread.Message{From: thread.FromStage, Stage: stage.Name, Agent: stage.Agent},
		prompt:  stagePrompt(stage, j.at, j.state.Card, messages),
	}).perform(ctx)
}

type handoffArgs struct {
	Summary string `json:"summary" jsonschema:"what you did and what is left, for whoever takes the task next"`
}

type questionArgs struct {
	Question string `json:"question"`
}

type todoArgs struct {
	Subject   string `json:"subject" jsonschema:"one line"`
	Detail    string `json:"detail,omitempty" jsonschema:"markdown"`
	BlockedBy []int  `json:"blockedBy,omitempty" jsonschema:"todos that must land first"`
	Lane      string `json:"lane,omitempty" jsonschema:"a lane's number or name"`
}

type syncArgs struct {
	Check bool `json:"check,omitempty" jsonschema:"also run the gate, which spends no merge attempt"`
}

type noteArgs struct {
	Path string `json:"path" jsonschema:"a committed file, from the worktree's root"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

type noteRef struct {
	ID int `json:"id"`
}

type noteReplyArgs struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

func stageTools(r *run, s *toolServer) {
	offer(s, handoffTool, "End your work on this stage. Commit first, and call this once.",
		func(ctx context.Context, args handoffArgs) (string, error) {
			if err := required("summary", args.Summary); err != nil {
				return "", err
			}
			return r.settle(ctx, thread.Message{Kind: thread.Handoff, Text: args.Summary})
		})
	offer(s, "ask_orchestrator", "Ask a question that you cannot settle yourself, and wait for the answer.", r.askOrchestrator)
	offer(s, "todo_add", "Put work that is outside this task on the backlog.",
		func(ctx context.Context, args todoArgs) (string, error) { return r.addTodo(ctx, args, "") })
	offer(s, "sync", "Rebase this task onto its base as it is now, which is what the gate sees. Commit first.", r.sync)
	offer(s, "note_list", "List the review notes on this task's changes.",
		func(ctx context.Context, _ struct{}) (string, error) {
			return asJSON(r.repo.Notes(ctx, arbor.NotesRequest{Task: r.name}))
		})
	offer(s, "note_add", "Leave a review note on a line.", r.addNote)
	offer(s, "note_reply", "Reply to a review note.", func(ctx context.Context, args noteReplyArgs) (string, error) {
		return asJSON(r.repo.ReplyToNote(ctx, arbor.ReplyRequest{Task: r.name, ID: args.ID, Text: args.Text, Author: r.started.Stage}))
	})
	offer(s, "note_resolve", "Mark a review note as dealt with.", func(ctx context.Context, args noteRef) (string, error) {
		return asJSON(r.repo.ResolveNote(ctx, arbor.ResolveRequest{Task: r.name, ID: args.ID, Author: r.started.Stage}))
	})
}

func asJSON[T any](result T, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(result)
	return string(text), err
}

// sync stands in for the command, which the runner's lease refuses to an agent.
func (r *run) sync(ctx context.Context, args syncArgs) (string, error) {
	synced, err := r.repo.Sync(ctx, arbor.SyncRequest{Task: r.name, Check: args.Check})
	if err != nil {
		return "", errors.New(arbor.AsRefusal(err).Message) // without the commands to run next
	}
	return asJSON(synced, nil)
}

// askOrchestrator runs the nearest orchestrator while the stage waits.
func (r *run) askOrchestrator(ctx context.Context, args questionArgs) (string, error) {
	const orStop = " Use your own judgement, or end your turn without a hand-off, and your question goes to a person."
	if err := required("question", args.Question); err != nil {
		return "", err
	} else if r.answered.question == args.Question { // its client gave up waiting, and it asks again
		return r.answered.answer, nil
	}
	question, err := r.say(ctx, thread.Message{Kind: thread.Question, Text: args.Question})
	if err != nil {
		return "", err
	}
	r.question = args.Question
	if r.crew.Orchestrator == nil && r.crew.Product == nil {
		return "There is no orchestrator to ask." + orStop, nil
	}
	defer r.doing(r.started.Speaker())
	answer, err := r.answer(ctx, question)
	if err != nil {
		return "", err
	} else if answer == "" {
		return "The orchestrator could not answer." + orStop, nil
	}
	r.question, r.answered.question, r.answered.answer = "", args.Question, answer
	return answer, nil
}

// addTodo gives the todo that is there already when a run that was cut short
// is repeated, whether or not its thread got to hear of it.
func (r *run) addTodo(ctx context.Context, args todoArgs, briefing string) (string, error) {
	messages, err := r.runner.threads.Read(r.in)
	if err != nil {
		return "", err
	}
	added := thread.Message{Kind: thread.TodoAdded, Subject: strings.TrimSpace(args.Subject), Text: briefing, Ref: r.started.Ref}
	if at := slices.IndexFunc(messages, func(m thread.Message) bool {
		return m.Kind == added.Kind && m.Subject == added.Subject && m.Ref == added.Ref
	}); at >= 0 {
		return fmt.Sprintf("That is already todo %d.", messages[at].Todo), nil
	}
	todos, err := r.repo.TodoList(ctx, arbor.TodoListRequest{})
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(todos, func(t arbor.Todo) bool {
		return t.Subject == added.Subject && strings.TrimSpace(t.Detail) == strings.TrimSpace(args.Detail)
	}); at >= 0 {
		added.Todo = todos[at].ID
	} else {
		todo, err := r.repo.TodoAdd(ctx, arbor.TodoAddRequest{
			Subject: args.Subject, Detail: args.Detail, BlockedBy: args.BlockedBy, From: r.name,
			Placement: arbor.Placement{Lane: arbor.LaneRef(args.Lane)},
		})
		if err != nil {
			return "", err
		}
		added.Todo = todo.ID
	}
	_, err = r.say(ctx, added)
	return fmt.Sprintf("Added todo %d.", added.Todo), err
}

// addNote is as safe to repeat as addTodo.
func (r *run) addNote(ctx context.Context, args noteArgs) (string, error) {
	notes, err := r.repo.Notes(ctx, arbor.NotesRequest{Task: r.name})
	if err != nil {
		return "", err
	}
	for _, note := range notes {
		if !note.Resolved && note.Path == args.Path && note.Line == args.Line && note.Text == strings.TrimSpace(args.Text) {
			return asJSON(note, nil)
		}
	}
	return asJSON(r.repo.AddNote(ctx, arbor.NoteRequest{Task: r.name, Path: args.Path, Line: args.Line, Text: args.Text, Author: r.started.Stage}))
}

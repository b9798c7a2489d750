package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/thread"
)

// relay takes the task's request to the product orchestrator, and brings back what it said.
func (j *job) relay(ctx context.Context) error {
	request := j.state.Request
	actions := []thread.Action{thread.ActAccept, thread.ActReject, thread.ActEscalate}
	if request.Action == thread.ActBrief || request.Action == thread.ActAnswer {
		actions = []thread.Action{request.Action, thread.ActEscalate}
	}
	settled, err := j.consult(ctx, request, actions)
	if err != nil {
		return err
	}
	return j.post(ctx, thread.Message{
		Kind: settled.Kind, From: settled.From, Action: settled.Action, Text: settled.Text, Reason: settled.Reason, Result: settled.Result,
	})
}

// consult copies a message of the task's into the product thread, and returns
// what settled it there: a decision, or an escalation if the run failed. A
// request that was settled before a restart is not put again.
func (j *job) consult(ctx context.Context, asked thread.Message, actions []thread.Action) (settled thread.Message, err error) {
	err = j.inProductTurn(ctx, func(product []thread.Message) error {
		request, found := thread.Find(product, thread.Request, j.name, asked.Seq)
		if !found {
			request, err = j.postTo(ctx, thread.Product, thread.Message{
				Kind: thread.Request, From: thread.FromRunner, Task: j.name, Ref: asked.Seq, Action: asked.Action, Subject: j.state.Card.Subject, Text: asked.Text,
			})
			if err != nil {
				return err
			}
		}
		settled, err = j.settleRequest(ctx, product, request, actions)
		return err
	})
	return settled, err
}

// answerPerson settles the oldest thing that a person asked.
func (j *job) answerPerson(ctx context.Context) error {
	return j.inProductTurn(ctx, func(product []thread.Message) error {
		request, pending := thread.PendingAsk(product)
		if !pending { // another runner had the turn first
			return nil
		}
		_, err := j.settleRequest(ctx, product, request, []thread.Action{thread.ActAnswer})
		return err
	})
}

func (j *job) inProductTurn(ctx context.Context, turn func(product []thread.Message) error) error {
	j.doing("waiting for the product orchestrator")
	lock, err := j.runner.threads.AwaitProduct(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := j.failCutRuns(ctx, thread.Product); err != nil {
		return err
	}
	if j.crew, err = j.repo.Crew(); err != nil { // the last turn may have changed the stages
		return stopping{err}
	} else if j.crew.Product == nil {
		return stopping{errors.New("the product orchestrator was taken out of arbor.toml while it had work; start the runner again")}
	}
	product, err := j.runner.threads.Read(thread.Product)
	if err != nil {
		return err
	}
	return turn(product)
}

func (j *job) settleRequest(ctx context.Context, product []thread.Message, request thread.Message, actions []thread.Action) (thread.Message, error) {
	if settled, done := thread.Settlement(product, request.Seq); done {
		return settled, nil
	}
	var failure thread.Message
	r := &run{
		job: j, in: thread.Product, started: thread.Message{From: thread.FromProduct, Agent: j.crew.Product.Agent, Ref: request.Seq},
		prompt: productPrompt(j.crew.Product.Prompt, product, request, j.crew.Stages, slices.Sorted(maps.Keys(j.crew.Agents)), actions),
		tools:  func(r *run, s *toolServer) { productTools(r, s, request, actions) },
		unsettled: func(why thread.Message) []thread.Message {
			failure = why
			if request.From == thread.FromPerson && why.Result == thread.ResultStopped {
				return nil // it is put again at the next start
			}
			failure.Task, failure.Settles = request.Task, request.Seq
			return parkFor(failure)
		},
	}
	if err := r.perform(ctx); err != nil || r.settlement == nil {
		return failure, err
	}
	return *r.settlement, nil
}

type verdictArgs struct {
	Action string `json:"action"`
	Text   string `json:"text,omitempty" jsonschema:"the briefing, feedback, question or answer"`
}

type briefedTodoArgs struct {
	todoArgs

	Briefing string `json:"briefing" jsonschema:"what the task's agents should know: conventions, related work, pitfalls"`
}

type stageArgs struct {
	Name     string `json:"name"`
	Agent    string `json:"agent,omitempty" jsonschema:"a configured agent; needed for a new stage"`
	Prompt   string `json:"prompt,omitempty" jsonschema:"its standing instructions"`
	Position int    `json:"position,omitempty" jsonschema:"its place from 1; a new stage goes last by default"`
}

type stageRef struct {
	Name string `json:"name"`
}

func productTools(r *run, s *toolServer, request thread.Message, actions []thread.Action) {
	offer(s, decideTool, decideDescription(actions), func(ctx context.Context, args verdictArgs) (string, error) {
		if err := checkAction(thread.Action(args.Action), args.Text, actions); err != nil {
			return "", err
		}
		return r.settle(ctx, thread.Message{Kind: thread.Decision, Action: thread.Action(args.Action), Text: args.Text, Task: request.Task, Settles: request.Seq})
	})
	offer(s, "todo_add", "Add a todo, which a runner then works as a task.", func(ctx context.Context, args briefedTodoArgs) (string, error) {
		if len(args.Briefing) > thread.MaxText {
			return "", fmt.Errorf("a briefing is at most %d KB: put the rest in the detail", thread.MaxText>>10)
		}
		// No runner takes the todo before its briefing is in the thread.
		intake, err := r.runner.threads.LockIntake(ctx)
		if err != nil {
			return "", err
		}
		defer intake.Release()
		return r.addTodo(ctx, args.todoArgs, args.Briefing)
	})
	offer(s, "stage_set", "Add a stage, or change one's agent, prompt or place.", r.setStage)
	offer(s, "stage_remove", "Take a stage away.", func(ctx context.Context, args stageRef) (string, error) {
		if err := r.checkStage(args.Name); err != nil {
			return "", err
		} else if len(r.crew.Stages) == 1 {
			return "", errors.New("the last stage cannot be removed")
		}
		return r.changeStage(ctx, thread.Message{Stage: args.Name, Action: thread.ActRemove})
	})
}

// setStage can choose among the configured agents, but never name a program to run.
func (r *run) setStage(ctx context.Context, args stageArgs) (string, error) {
	if name, err := backlog.Subject(args.Name); err != nil || name != args.Name {
		return "", errors.New("a stage's name is one short line")
	}
	old, _ := r.crew.Stage(args.Name)
	change := thread.Message{Stage: args.Name, Agent: cmp.Or(args.Agent, old.Agent), Text: cmp.Or(args.Prompt, old.Prompt), Position: args.Position}
	if _, configured := r.crew.Agents[change.Agent]; !configured {
		return "", fmt.Errorf("there is no agent %q; the agents are %v", change.Agent, slices.Sorted(maps.Keys(r.crew.Agents)))
	}
	return r.changeStage(ctx, change)
}

func (r *run) changeStage(ctx context.Context, change thread.Message) (string, error) {
	change.Kind = thread.StageSet
	if _, err := r.say(ctx, change); err != nil {
		return "", err
	}
	r.crew.Stages = thread.AdjustStages(r.crew.Stages, []thread.Message{change})
	return fmt.Sprintf("The stages are now %v.", r.crew.Rules().Stages), nil
}

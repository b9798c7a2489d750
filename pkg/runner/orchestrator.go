package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/thread"
)

// How far splitting may go: every subtask has an orchestrator and visits of its own.
const (
	maxSubtasks = 10
	maxDepth    = 3
)

type decideArgs struct {
	Action   string        `json:"action"`
	Text     string        `json:"text,omitempty" jsonschema:"the briefing, question, answer or summary that goes with the action"`
	Stage    string        `json:"stage,omitempty" jsonschema:"for route"`
	Subtasks []subtaskArgs `json:"subtasks,omitempty" jsonschema:"for split"`
	Discard  bool          `json:"discard,omitempty" jsonschema:"for done: drop work that has not landed"`
}

type subtaskArgs struct {
	Subject string `json:"subject" jsonschema:"one line"`
	Detail  string `json:"detail,omitempty"`
	Stage   string `json:"stage,omitempty" jsonschema:"where it starts; the first stage by default"`
}

// decide has the orchestrator say what happens next.
func (j *job) decide(ctx context.Context, messages []thread.Message) error {
	actions := []thread.Action{thread.ActRoute, thread.ActMerge, thread.ActDone, thread.ActEscalate}
	if j.state.Card.Depth < maxDepth {
		actions = append(actions, thread.ActSplit)
	}
	if j.state.Card.Task == "" && len(j.repo.Config().Deliver) > 0 {
		actions = append(actions, thread.ActAwaitPR)
	}
	if j.crew.Product != nil {
		actions = append(actions, thread.ActAskProduct)
	}
	r := j.orchestratorRun(messages, actions)
	r.unsettled = parkFor
	return r.perform(ctx)
}

// answer gets a stage's question answered in the middle of its run, or gives "".
func (j *job) answer(ctx context.Context, question thread.Message) (string, error) {
	if j.crew.Orchestrator == nil {
		question.Action = thread.ActAnswer
		settled, err := j.consult(ctx, question, []thread.Action{thread.ActAnswer})
		if err != nil || settled.Kind != thread.Decision {
			return "", err
		}
		return settled.Text, j.post(ctx, thread.Message{Kind: thread.Answer, From: thread.FromProduct, Text: settled.Text})
	}
	messages, err := j.runner.threads.Read(j.name)
	if err != nil {
		return "", err
	}
	r := j.orchestratorRun(messages, []thread.Action{thread.ActAnswer})
	r.started.Action, r.unsettled = thread.ActAnswer, func(thread.Message) []thread.Message { return nil }
	if err := r.perform(ctx); err != nil || r.settlement == nil {
		return "", err
	}
	return r.settlement.Text, nil
}

func (j *job) orchestratorRun(messages []thread.Message, actions []thread.Action) *run {
	role := j.crew.Orchestrator
	return &run{
		job: j, in: j.name, started: thread.Message{From: thread.FromOrchestrator, Agent: role.Agent},
		prompt: orchestratorPrompt(role.Prompt, j.at, j.state, messages, j.crew.Stages, actions),
		tools: func(r *run, s *toolServer) {
			offer(s, decideTool, decideDescription(actions), func(ctx context.Context, args decideArgs) (string, error) {
				decision, err := r.vet(ctx, args, actions, messages)
				if err != nil {
					return "", err
				}
				return r.settle(ctx, decision)
			})
		},
	}
}

func decideDescription(actions []thread.Action) string {
	return fmt.Sprintf("Record your decision, once. The action is one of %v.", actions)
}

func checkAction(action thread.Action, text string, offered []thread.Action) error {
	switch {
	case !slices.Contains(offered, action):
		return fmt.Errorf("%q is not open to you here; the action is one of %v", action, offered)
	case slices.Contains([]thread.Action{thread.ActEscalate, thread.ActAskProduct, thread.ActAnswer, thread.ActReject, thread.ActBrief}, action):
		return required("text", text)
	}
	return nil
}

// vet refuses a decision that could not be carried out, while its author can still change it.
func (r *run) vet(ctx context.Context, args decideArgs, offered []thread.Action, messages []thread.Message) (m thread.Message, err error) {
	m = thread.Message{Kind: thread.Decision, Action: thread.Action(args.Action), Text: args.Text}
	if err := checkAction(m.Action, m.Text, offered); err != nil {
		return m, err
	}
	switch m.Action {
	case thread.ActAnswer:
		m.Kind, m.Action = thread.Answer, ""
	case thread.ActRoute:
		m.Stage, err = args.Stage, r.checkStage(args.Stage)
	case thread.ActSplit:
		m.Subtasks, err = r.subtasks(ctx, args.Subtasks, messages)
	case thread.ActDone:
		var unlanded string
		if unlanded, err = r.unlanded(ctx); unlanded != "" && !args.Discard {
			err = errors.New(wouldDiscard(unlanded))
		}
		m.Discard = args.Discard
	}
	return m, err
}

func (j *job) checkStage(name string) error {
	if _, found := j.crew.Stage(name); found {
		return nil
	}
	return fmt.Errorf("there is no stage %q; the stages are %s", name, strings.Join(j.crew.Rules().Stages, ", "))
}

func (r *run) subtasks(ctx context.Context, wanted []subtaskArgs, messages []thread.Message) (subtasks []thread.Subtask, err error) {
	if len(wanted) == 0 || len(wanted) > maxSubtasks {
		return nil, fmt.Errorf("a split takes from 1 to %d subtasks", maxSubtasks)
	}
	if claimed, err := r.repo.Claim(ctx, r.name); err != nil {
		return nil, err
	} else if len(claimed.Uncommitted) > 0 || claimed.Operation != nil {
		return nil, errors.New("subtasks start from this task's commits and land in its worktree, which has unfinished work; route it to a stage to commit that first")
	}
	number := 0
	for _, m := range messages {
		number += len(m.Subtasks)
	}
	for _, child := range wanted {
		if child.Subject, err = backlog.Subject(child.Subject); err != nil {
			return nil, err
		} else if len(child.Detail) > thread.MaxText {
			return nil, fmt.Errorf("a subtask's detail is at most %d KB", thread.MaxText>>10)
		} else if err := r.checkStage(child.Stage); err != nil && child.Stage != "" {
			return nil, err
		}
		number++
		subtasks = append(subtasks, thread.Subtask{Task: fmt.Sprintf("%s-part%d", r.name, number), Subject: child.Subject, Detail: child.Detail, Stage: child.Stage})
	}
	return subtasks, nil
}

package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/proc"
	"git-arbor/pkg/internal/thread"
	"git-arbor/pkg/runner/internal/agent"
)

// Why a run failed, beside an agent's faults.
const (
	interrupted = "interrupted"
	unfinished  = "unfinished" // it ended without its hand-off or decision
	toolless    = "no_tools"   // and never started the tool server
)

// run is one turn of one agent, in a role.
type run struct {
	*job

	in      string         // the thread that it belongs to
	started thread.Message // says who runs, and for what
	prompt  string
	tools   func(*run, *toolServer)
	// unsettled gives what to record if the run ends without its hand-off or decision.
	unsettled func(why thread.Message) []thread.Message

	settlement *thread.Message
	question   string // asked with nobody there to answer
	answered   struct{ question, answer string }
}

func runEnded(started thread.Message, failure, text string) thread.Message {
	ended := thread.Message{Kind: thread.RunEnded, From: started.From, Stage: started.Stage, Run: started.Run, Result: thread.ResultOK, Text: text}
	if failure != "" {
		ended.Result, ended.Reason = thread.ResultFailed, failure
	}
	return ended
}

// perform carries the run out. Its end and what follows from that are one
// write, so that a restart neither loses a fault nor meets it twice.
func (r *run) perform(ctx context.Context) error {
	r.started.Kind, r.started.Run = thread.RunStarted, strings.ToLower(rand.Text()[:12])
	r.doing(r.started.Speaker())
	if _, err := r.postTo(ctx, r.in, r.started); err != nil {
		return err
	}
	result, connected, err := r.converse(ctx)
	fault, faulty := errors.AsType[*agent.Fault](err)
	if err != nil && !faulty {
		_, postErr := r.postTo(ctx, r.in, runEnded(r.started, interrupted, "The run was stopped: "+err.Error()))
		return errors.Join(stopping{err}, postErr)
	}
	var ending []thread.Message
	switch {
	case faulty && r.settlement != nil: // what it handed over stands
		ending = append(ending, runEnded(r.started, string(fault.Kind), r.blame(fault.Text)))
	case faulty:
		ending = r.fail(string(fault.Kind), r.blame(fault.Text), fault.Early && (fault.Kind == agent.Missing || fault.Kind == agent.Login))
	case r.settlement != nil:
		r.runner.strikes.clear(r.agentName())
		ending = append(ending, runEnded(r.started, "", ""))
	case !connected:
		ending = r.fail(toolless, r.lastQuestion(result)+"\n\n"+r.blame("never started the MCP server that holds its tools."), false)
	default:
		ending = r.fail(unfinished, r.lastQuestion(result), false)
	}
	_, err = r.postTo(ctx, r.in, ending...)
	return err
}

func (r *run) agentName() string { return "the agent " + r.started.Agent }

func (r *run) blame(fault string) string {
	return fmt.Sprintf("The agent %s %s", r.started.Agent, fault)
}

// lastQuestion takes a run that just stopped to be asking something.
func (r *run) lastQuestion(result agent.Result) string {
	switch {
	case r.question != "":
		return r.question
	case result.LastWords != "" && result.StopReason == "end_turn":
		return result.LastWords
	}
	tool := decideTool
	if r.started.From == thread.FromStage {
		tool = handoffTool
	}
	return r.blame(fmt.Sprintf("stopped (%s) without calling %s. How should it go on?\n%s", result.StopReason, tool, result.LastWords))
}

// fail gives the messages for a run that settled nothing, and weighs whether
// the same would happen to every task. certain says that it would happen to
// every run of this agent.
func (r *run) fail(reason, text string, certain bool) []thread.Message {
	why := escalation(reason, text)
	if reason == unfinished {
		why.From, why.Stage = r.started.From, r.started.Stage
		r.runner.strikes.clear(r.agentName())
	} else if r.crew.Needs(r.started.Agent) && certain {
		why.Result = thread.ResultStopped
		r.fatal = arbor.Refuse(arbor.Usage, "%s", text).With("fault", reason).With("agent", r.started.Agent).
			Say("Every task needs this agent, so the runner stopped. Its tasks carry on at the next start.").Next("git arbor run")
	} else if r.crew.Needs(r.started.Agent) {
		r.strike(r.agentName(), reason, text)
	}
	following := r.unsettled(why)
	if len(following) > 0 {
		text = ""
	}
	return append([]thread.Message{runEnded(r.started, reason, text)}, following...)
}

func (r *run) converse(ctx context.Context) (result agent.Result, connected bool, err error) {
	transcript, err := r.runner.threads.Record(r.started.Run)
	if err != nil {
		return result, false, err
	}
	defer transcript.Close()
	tools, stop, err := serveTools(ctx, r.started.Run, r.runner.Version, func(s *toolServer) { r.tools(r, s) })
	if err != nil {
		return result, false, err
	}
	defer stop()
	settings := r.crew.Agents[r.started.Agent]
	result, err = agent.Run(ctx, agent.Turn{
		Command: r.command(settings.Command), Prompt: r.prompt, Version: r.runner.Version,
		Tools:   append(slices.Clip(r.runner.Tools), tools.socket),
		Timeout: settings.Timeout(), IdleTimeout: settings.IdleTimeout(), Busy: tools.busy.Load,
		Record: func(kind, text string) {
			transcript.Add(kind, text)
			if kind == "tool" && !strings.HasPrefix(text, " ") {
				r.runner.report(Event{Task: r.name, Detail: thread.Clip(text, 200)})
			}
		},
	})
	return result, tools.connected.Load(), err
}

func (r *run) command(args []string) proc.Command {
	command := proc.Command{Args: args, Dir: r.repo.MainTree(), Env: []string{
		"ARBOR_TRUNK=" + r.repo.Trunk(), "ARBOR_ROLE=" + r.started.From, "ARBOR_STAGE=" + r.started.Stage, "GIT_EDITOR=true",
	}}
	author := "product"
	if r.name != thread.Product {
		author, command.Dir = r.name, r.at.worktree
		command.Env = append(command.Env, r.repo.TaskEnv(r.name)...)
	}
	name, email := arbor.Identity(author)
	command.Env = append(command.Env,
		"GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email, "GIT_COMMITTER_NAME="+name, "GIT_COMMITTER_EMAIL="+email)
	return command
}

// say adds a message from the run's agent to its thread.
func (r *run) say(ctx context.Context, m thread.Message) (thread.Message, error) {
	if len(m.Text) > thread.MaxText {
		return m, fmt.Errorf("the text is over %d KB: keep detail in the worktree, and name the file", thread.MaxText>>10)
	}
	m.From, m.Run = r.started.From, r.started.Run
	if m.From == thread.FromStage {
		m.Stage = r.started.Stage
	}
	return r.postTo(ctx, r.in, m)
}

// settle records the run's hand-off or decision, which stands from then on.
func (r *run) settle(ctx context.Context, m thread.Message) (string, error) {
	if r.settlement != nil {
		return "", errors.New("this run has already been settled; end your turn")
	}
	m, err := r.say(ctx, m)
	if err == nil {
		r.settlement = &m
	}
	return "Recorded. End your turn now.", err
}

func parkFor(why thread.Message) []thread.Message { return []thread.Message{why} }

func required(name, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s must not be empty", name)
	}
	return nil
}

package runner

import (
	"fmt"
	"slices"
	"strings"

	"git-arbor/pkg/internal/thread"
)

// replayRoom is how many bytes of a thread go into a prompt, newest first.
const replayRoom = 200 << 10

// place is where a task's agents work.
type place struct{ task, worktree, branch, base string }

type prompt struct{ strings.Builder }

func (p *prompt) section(title, body string) {
	if body = strings.TrimSpace(body); body != "" {
		fmt.Fprintf(p, "# %s\n\n%s\n\n", title, body)
	}
}

func (p *prompt) card(at place, card thread.Message) {
	origin := fmt.Sprintf("It comes from todo %d.", card.Todo)
	if card.Task != "" {
		origin = fmt.Sprintf("It is one part of the task %s.", card.Task)
	}
	p.section("Task: "+card.Subject, fmt.Sprintf("The task is named %s. %s Its worktree is %s, on the branch %s, and it lands on %s.\n\n%s",
		at.task, origin, at.worktree, at.branch, at.base, card.Text))
}

func (p *prompt) stages(stages []thread.Stage) {
	var list strings.Builder
	for _, stage := range stages {
		fmt.Fprintf(&list, "- %s (agent %s): %.300s\n", stage.Name, stage.Agent, strings.Join(strings.Fields(stage.Prompt), " "))
	}
	p.section("Stages", list.String())
}

// replay writes messages for an agent to read. Their text is quoted, so that
// nothing in one can pass for another message or for an instruction.
func replay(messages []thread.Message) string {
	var entries []string
	room := replayRoom
	for _, m := range slices.Backward(messages) {
		if m.Bookkeeping() || m.Kind == thread.RunStarted || m.Kind == thread.Opened {
			continue
		}
		entry := fmt.Sprintf("[%d] %s %s\n", m.Seq, m.Speaker(), m.Headline())
		if text := strings.TrimSpace(m.Text); text != "" {
			entry += "> " + strings.ReplaceAll(text, "\n", "\n> ")
		}
		if room -= len(entry); room < 0 {
			entries = append(entries, "(Earlier messages are left out. `git arbor thread` prints them.)")
			break
		}
		entries = append(entries, strings.TrimSpace(entry))
	}
	slices.Reverse(entries)
	return strings.Join(entries, "\n\n")
}

// briefing picks what a stage needs from the thread: the advice and the
// person's words that stand for the whole task, and what has happened since
// the last hand-off.
func briefing(messages []thread.Message) (picked []thread.Message) {
	var recent []thread.Message
	for _, m := range messages {
		switch m.Kind {
		case thread.Opened:
			picked, recent = nil, nil
		case thread.Handoff:
			picked, recent = append(picked, slices.DeleteFunc(recent, passing)...), nil
		}
		recent = append(recent, m)
	}
	return append(picked, recent...)
}

func passing(m thread.Message) bool {
	return m.Kind != thread.Briefing && m.Kind != thread.Reply && m.Kind != thread.Escalation && (m.Kind != thread.Decision || m.Action != thread.ActBrief)
}

const stageRules = `- Work only in this worktree, and commit what you change: uncommitted work cannot land. ARBOR.md holds the task's plan and its attachments' paths, and is not committed.
- Do not merge, push, switch branches or use git stash, and leave git arbor's add, claim, sync, merge, escalate, wait and remove to the runner.
- The gate runs on your commits rebased onto the base. If it failed and you cannot see why, call the sync tool to get the base's newer commits.
- If a rebase is in progress, resolve its conflicts, git add them, and run git rebase --continue before anything else.
- If an earlier run was cut short, see what it left with git status and git log, and do not do that part again.
- Deal with the open review notes (note_list), and resolve each one that you have dealt with.
- Put what is worth doing but outside this task on the backlog with todo_add.
- End by calling the handoff tool with a summary of what you did and what is left.
- If you cannot go on, ask with ask_orchestrator. If you stop without a hand-off, your last message goes to a person as your question.`

func stagePrompt(stage thread.Stage, at place, card thread.Message, messages []thread.Message) string {
	var p prompt
	p.section("Your stage: "+stage.Name, stage.Prompt+"\n\n"+stageRules)
	p.card(at, card)
	p.section("Briefing", replay(briefing(messages)))
	return p.String()
}

// meanings explain each action where a run is offered it.
var meanings = map[thread.Action]string{
	thread.ActRoute:      "send the task to `stage`, with `text` as that agent's briefing",
	thread.ActSplit:      "break it into `subtasks`, which start from this task's branch, run side by side and land on it; you decide again on their outcomes",
	thread.ActMerge:      "rebase, run the gate and land; a conflict or a failed gate comes back to you",
	thread.ActAwaitPR:    "run the gate, push the branch and open a pull request; you decide again if it is closed",
	thread.ActDone:       "finish with nothing to land; unlanded work is dropped only with `discard`",
	thread.ActAskProduct: "put the question in `text` to the product orchestrator, or ask it for a stage that is missing",
	thread.ActEscalate:   "only a person can settle this; `text` is your question to them",
	thread.ActAnswer:     "`text` is your answer",
	thread.ActBrief:      "`text` is what the task's agents should know: conventions, related work, pitfalls",
	thread.ActAccept:     "the work is complete; accepting lands it",
	thread.ActReject:     "send it back, with `text` saying what is missing",
}

func (p *prompt) decision(matter string, actions []thread.Action) {
	var list strings.Builder
	for _, action := range actions {
		fmt.Fprintf(&list, "- %s: %s\n", action, meanings[action])
	}
	p.section("Your decision", matter+"\n\nYou may read the worktree and its history, but change no files. Call the decide tool once, with one of these actions:\n\n"+list.String())
}

func orchestratorPrompt(instructions string, at place, state thread.State, messages []thread.Message, stages []thread.Stage, actions []thread.Action) string {
	var p prompt
	p.section("You orchestrate one task", instructions)
	p.card(at, state.Card)
	p.stages(stages)
	p.section("The thread so far", replay(messages))
	matter := fmt.Sprintf("Decide what happens next. A hand-off is a proposal. The task has used %d of its %d visits.", state.Visits, thread.MaxVisits)
	if actions[0] == thread.ActAnswer {
		matter = "A stage is waiting, in the middle of its run, for the answer to the last question above."
	}
	p.decision(matter, actions)
	return p.String()
}

func productPrompt(instructions string, product []thread.Message, request thread.Message, stages []thread.Stage, agents []string, actions []thread.Action) string {
	var p prompt
	p.section("You oversee the whole repository", instructions+"\n\nYou can add todos (todo_add), which are then worked as tasks, and change the stages (stage_set, stage_remove). The agents are: "+strings.Join(agents, ", ")+".")
	p.stages(stages)
	p.section("The product thread so far", replay(slices.DeleteFunc(slices.Clone(product), func(m thread.Message) bool { return m.Seq == request.Seq })))
	p.section("The request", replay([]thread.Message{request}))
	matter := "Act on what the person asked, then answer them."
	if request.Task != "" {
		matter = fmt.Sprintf("You are in the worktree of %s. `git arbor thread %[1]s` prints its thread and `git arbor diff %[1]s` its changes.", request.Task)
	}
	p.decision(matter, actions)
	return p.String()
}

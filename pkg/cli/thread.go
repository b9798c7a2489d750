package cli

import (
	"context"
	"time"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/thread"
)

func init() {
	register[threadCommand](command{name: "thread", group: groupAgents, rank: 11, summary: "Show what the runner's agents said about a task"})
	register[replyCommand](command{name: "reply", group: groupAgents, rank: 12, summary: "Write to a task's thread, and reopen it if it is parked"})
	register[askCommand](command{name: "ask", group: groupAgents, rank: 13, summary: "Write to the product orchestrator"})
}

type threadCommand struct {
	List bool   `long:"list" description:"List the threads that are kept"`
	Run  string `long:"run" value-name:"id" description:"Show that run's transcript"`
	Args struct {
		Task string `positional-arg-name:"task" description:"The task; by default this worktree's, and elsewhere the product thread"`
	} `positional-args:"yes"`
}

func (c *threadCommand) run(ctx context.Context, in *invocation) error {
	switch {
	case c.List && (c.Run != "" || c.Args.Task != ""):
		return arbor.Refuse(arbor.Usage, "--list takes no task and no --run")
	case c.List:
		return listThreads(ctx, in)
	case c.Run != "":
		return showTranscript(ctx, in, c.Run)
	}
	shown, err := in.repo.Thread(ctx, c.Args.Task)
	if err != nil {
		return err
	}
	return in.print(shown, func(out *printer) {
		if shown.Task != nil {
			out.line("%s %s", out.bold(*shown.Task), shown.Status)
		} else if len(shown.Messages) == 0 {
			out.line("the product thread is empty; for the tasks' threads: git arbor thread --list")
		}
		for _, m := range shown.Messages {
			if !m.Bookkeeping() {
				out.line("%s %s", out.dim(m.At.Local().Format(time.DateTime)), headline(out, m))
				out.indented().indented().block(m.Text)
			}
		}
	})
}

func headline(out *printer, m thread.Message) styled {
	text := m.Speaker() + " " + m.Headline()
	switch {
	case m.Result == thread.ResultFailed || m.Kind == thread.Setback:
		return out.red(text)
	case m.Kind == thread.Escalation || m.Action == thread.ActEscalate:
		return out.yellow(text)
	case m.Kind == thread.Finished:
		return out.green(text)
	case m.Kind == thread.RunStarted:
		return out.dim(text)
	}
	return out.cyan(text)
}

func listThreads(ctx context.Context, in *invocation) error {
	threads, err := in.repo.Threads(ctx)
	if err != nil {
		return err
	}
	return in.print(threads, func(out *printer) {
		var rows [][]any
		for _, t := range threads {
			name, age := "(product)", ""
			if t.Task != nil {
				name = *t.Task
			}
			if t.UpdatedAt != nil {
				age = arbor.Age(*t.UpdatedAt)
			}
			rows = append(rows, []any{name, t.Status, age, t.Subject + t.Problem})
		}
		if len(rows) == 0 {
			out.line("no threads; git arbor run starts one for each todo that it takes")
			return
		}
		out.table([]string{"TASK", "STATUS", "WHEN", "SUBJECT"}, rows)
	})
}

func showTranscript(ctx context.Context, in *invocation, run string) error {
	transcript, err := in.repo.Transcript(ctx, run, 0)
	if err != nil {
		return err
	}
	return in.print(transcript, func(out *printer) {
		for _, entry := range transcript.Entries {
			out.line("%s", out.dim(entry.Kind))
			out.indented().block(entry.Text)
		}
	})
}

type replyCommand struct {
	Args struct {
		Task string `positional-arg-name:"task" required:"yes" description:"A task that the runner started"`
		Text string `positional-arg-name:"text" required:"yes" description:"What its agents should know"`
	} `positional-args:"yes"`
}

func (c *replyCommand) run(ctx context.Context, in *invocation) error {
	sent, err := in.repo.Reply(ctx, c.Args.Task, c.Args.Text)
	if err != nil {
		return err
	}
	return in.print(sent, func(out *printer) {
		switch {
		case sent.Reopened:
			out.line("reopened %s; git arbor run carries on with your reply", out.bold(c.Args.Task))
		case sent.Landing:
			out.line("added to the thread of %s, which is already landing; if it lands, no agent reads this", out.bold(c.Args.Task))
		default:
			out.line("added to the thread of %s; its next run reads it", out.bold(c.Args.Task))
		}
	})
}

type askCommand struct {
	Args struct {
		Text string `positional-arg-name:"text" required:"yes" description:"A question, or work that you want"`
	} `positional-args:"yes"`
}

func (c *askCommand) run(ctx context.Context, in *invocation) error {
	sent, err := in.repo.AskProduct(ctx, c.Args.Text)
	if err != nil {
		return err
	}
	return in.print(sent, func(out *printer) {
		out.line("added to the product thread; git arbor run has it answered")
		out.line("  read the answer: git arbor thread")
	})
}

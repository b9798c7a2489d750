package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"git-arbor/pkg/testrepo"
)

const commitAndHandOff = `echo done >"$ARBOR_TASK" && git add . && git commit -qm "$ARBOR_TASK" && call handoff '{"summary": "done"}'`

func init() {
	register("runner", "git arbor run takes todos through scripted agents", func(b *bench) {
		// The agents' own time, the checkouts and the landings are all counted, so these bound the overhead from above.
		const detail = "%s for %d todos, the agents' time included"
		many, few := b.size(100, 8), b.size(20, 2)
		took, megabytes := workBacklog(b, many, 8)
		b.atMost("8 agents, each task", took.Seconds()/float64(many), 0.5, "s", fmt.Sprintf(detail, short(took), many))
		b.atMost("8 agents, the runner's peak memory", megabytes, 100, "MB", "")
		took, _ = workBacklog(b, few, 1)
		b.atMost("1 agent, each task", took.Seconds()/float64(few), 0.5, "s", fmt.Sprintf(detail, short(took), few))
	})
}

func workBacklog(b *bench, todos, agents int) (took time.Duration, megabytes float64) {
	self, err := os.Executable()
	if err != nil {
		b.Fatalf("%v", err)
	}
	p := b.project(ours, "")
	p.Write("../agent.sh", commitAndHandOff)
	p.Commit("arbor.toml", fmt.Sprintf("[agents.a]\ncommand = [%q, '-agent', %q]\n[[stages]]\nname = 'build'\nagent = 'a'\n", self, p.Path("../agent.sh")))
	for i := range todos {
		p.Arbor("todo", "add", fmt.Sprint("todo ", i))
	}
	var running *testrepo.Process
	took = timed(func() {
		running = p.Start("git-arbor", "run", "--agents", strconv.Itoa(agents))
		for running.Running() && !strings.Contains(running.Stderr(), "nothing can move") {
			time.Sleep(10 * time.Millisecond)
		}
	})
	if landed := strings.Count(p.Git("log", "--format=%s"), "todo-"); landed != todos {
		b.Fatalf("%d of %d todos landed:\n%s", landed, todos, running.Stderr())
	}
	if megabytes, _, err = footprint(running.Pid, time.Millisecond); err != nil {
		b.Fatalf("%v", err)
	}
	running.Signal(syscall.SIGTERM)
	running.Wait()
	return took, megabytes
}

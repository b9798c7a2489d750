package main

import (
	"runtime"
	"strings"
	"time"

	"git-arbor/pkg/testrepo"
)

func init() {
	register("waiting", "a merge that waits in the queue", func(b *bench) {
		if runtime.GOOS != "linux" {
			b.note("left out", "needs /proc")
			return
		}
		p := b.project(ours, `touch "$HOME/gating"; until test -e "$HOME/pass"; do sleep 0.2; done`)
		p.Config("gateJobs", "1")
		p.addTasks(0, 2)
		home := p.In("../home")

		first := p.Start("git-arbor", "merge", taskName(0))
		testrepo.Await(b, "the first gate", func() bool { return testrepo.Exists(home.Path("gating")) })
		waiter := p.Start("git-arbor", "merge", taskName(1))
		testrepo.Await(b, "the second ticket", func() bool { return strings.Contains(p.Arbor("queue", "--json"), taskName(1)) })
		time.Sleep(time.Second) // its rebase is work, not waiting

		span := time.Duration(b.size(10, 1)) * time.Second
		megabytes, percent, err := footprint(waiter.Pid, span)
		if err != nil {
			b.Fatalf("%v", err)
		}
		home.Write("pass", "")
		p.succeed(first)
		p.succeed(waiter)
		b.atMost("peak memory", megabytes, 30, "MB", "")
		b.atMost("processor time", percent, 1, "% of a core", "over "+short(span))
	})
}

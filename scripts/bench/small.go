package main

import "time"

func init() {
	register("small", "single commands in a small repository", func(b *bench) {
		runs := b.size(21, 2)
		b.faster("path", 4, func(tool *tool) time.Duration {
			p := b.project(tool, "")
			p.addTasks(0, 1)
			return median(runs, func(int) time.Duration { return p.time(p.Repo, "path", taskName(0)) })
		})
		b.faster("add", 1.5, func(tool *tool) time.Duration {
			p := b.project(tool, "")
			return median(runs, func(run int) time.Duration { return p.time(p.Repo, "add", taskName(run)) })
		})
		b.faster("a lone merge, after trunk has moved", 1, func(tool *tool) time.Duration {
			p := b.project(tool, "")
			return median(runs, func(run int) time.Duration {
				p.addTasks(run, run+1)
				p.Commit("trunk.txt", taskName(run))
				return p.time(p.tree(taskName(run)), "merge")
			})
		})
	})
}

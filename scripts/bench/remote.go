package main

import (
	"fmt"
	"path/filepath"
	"time"

	"git-arbor/pkg/testrepo"
)

func init() {
	register("remote", "four clones with four agents each land on one remote", func(b *bench) {
		const clones, agents = 4, 4
		length := time.Duration(b.size(1000, 100)) * time.Millisecond
		seed, scratch := testrepo.New(b), testrepo.TempDir(b)
		origin := filepath.Join(scratch, "origin.git")
		seed.Git("clone", "-q", "--bare", ".", origin)
		var projects []project
		for c := range clones {
			p := project{seed.In(filepath.Join(scratch, fmt.Sprint(c), "repo")), ours, b}
			seed.Git("clone", "-q", origin, p.Dir)
			p.Config("remote", "origin")
			p.Config("preMerge", fmt.Sprintf("sleep %g", length.Seconds()))
			p.addTasks(c*agents, (c+1)*agents)
			projects = append(projects, p)
		}
		elapsed := timed(func() {
			var merges []*testrepo.Process
			for i := range clones * agents {
				p := projects[i/agents]
				merges = append(merges, p.start(p.Repo, "merge", taskName(i)))
			}
			for _, merge := range merges {
				projects[0].succeed(merge)
			}
		})
		b.note("16 agents on 4 clones, all landed", "%.1f gate lengths (%s)", ratio(elapsed, length), versus(elapsed, "gate", length))
	})
}

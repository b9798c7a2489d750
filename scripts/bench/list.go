package main

import (
	"fmt"
	"time"
)

func init() {
	register("list", "list, just after trunk has moved", func(b *bench) {
		few, many := b.size(100, 5), b.size(1000, 15)
		list := func(p project) time.Duration {
			return median(b.size(7, 1), func(int) time.Duration {
				p.Commit("trunk.txt", time.Now().String())
				return p.time(p.Repo, "list", "--json")
			})
		}
		projects := map[*tool]project{}
		ofFew := b.faster(fmt.Sprint(few, " tasks"), 10, func(tool *tool) time.Duration {
			projects[tool] = b.project(tool, "")
			projects[tool].addTasks(0, few)
			return list(projects[tool])
		})
		projects[ours].addTasks(few, many)
		ofMany := list(projects[ours])
		b.atMost(fmt.Sprint(many, " tasks"), ratio(ofMany, ofFew), float64(many/few), fmt.Sprint("× the time of ", few), versus(ofMany, "against", ofFew))
	})
}

package main

import (
	"fmt"
	"time"
)

func init() {
	register("crowd", "many agents merge at once, with no gate", func(b *bench) {
		few, many := b.size(32, 3), b.size(100, 6)
		land := func(tool *tool, agents int) time.Duration {
			p := b.project(tool, "")
			p.addTasks(0, agents)
			return p.mergeAtOnce(agents, "")
		}
		eachOfFew := b.faster(fmt.Sprint(few, " agents"), 3, func(tool *tool) time.Duration { return land(tool, few) }) / time.Duration(few)
		eachOfMany := land(ours, many) / time.Duration(many)
		b.atMost(fmt.Sprint(many, " agents, each"), ratio(eachOfMany, eachOfFew), 2, fmt.Sprint("× the cost at ", few), versus(eachOfMany, "against", eachOfFew))
	})
}

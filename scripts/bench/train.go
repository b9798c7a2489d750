package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"
)

func init() {
	register("train", "eight agents merge at once, through a gate", func(b *bench) {
		sleepingGate(b)
		busyGate(b)
	})
}

const trainAgents = 8

func sleepingGate(b *bench) {
	length := time.Duration(b.size(2000, 200)) * time.Millisecond
	// The bad task's file fails every candidate that contains it.
	gateFor := func(bad string) string { return fmt.Sprintf("sleep %g; test ! -e %s.txt", length.Seconds(), bad) }
	rows := []struct {
		work, jobs, bad string
		target          float64
	}{
		{work: "sleeping gate, defaults", target: 2.5},
		{work: "sleeping gate, gateJobs = 8", jobs: "8", target: 1.5},
		{work: "sleeping gate, gateJobs = 8, one task bad", jobs: "8", bad: taskName(2), target: 4},
	}
	for _, row := range rows {
		p := b.project(ours, gateFor(row.bad))
		if row.jobs != "" {
			p.Config("gateJobs", row.jobs)
		}
		p.addTasks(0, trainAgents)
		elapsed := p.mergeAtOnce(trainAgents, row.bad)
		b.atMost(row.work, ratio(elapsed, length), row.target, "gate lengths", versus(elapsed, "gate", length))
	}
	if peer := b.peer(); peer != nil && !b.quick {
		p := b.project(peer, gateFor(""))
		p.addTasks(0, trainAgents)
		b.note("sleeping gate, arbor", "%.2f gate lengths", ratio(p.mergeAtOnce(trainAgents, ""), length))
	}
}

func busyGate(b *bench) {
	self, err := os.Executable()
	if err != nil {
		b.Fatalf("%v", err)
	}
	const trial = 200
	wanted := time.Duration(b.size(2000, 200)) * time.Millisecond
	rounds := max(1, int(trial*ratio(wanted, timed(func() { burn(trial) }))))

	gate := fmt.Sprintf(`"$BENCH" -burn %d`, rounds)
	p := b.project(ours, gate)
	p.Repo = p.With("BENCH=" + self)
	p.Config("gateJobs", "1")
	p.Config("gateBatch", "8")
	p.addTasks(0, trainAgents)
	length := median(b.size(3, 1), func(int) time.Duration { return timed(func() { p.Must("sh", "-c", gate) }) })
	elapsed := p.mergeAtOnce(trainAgents, "")
	b.atMost("CPU-bound gate, gateJobs = 1, gateBatch = 8", ratio(elapsed, length), 2.5, "gate lengths", versus(elapsed, "gate", length))
}

// burn does a fixed amount of work on every core, as a real test suite does.
func burn(rounds int) {
	var cores sync.WaitGroup
	for range runtime.NumCPU() {
		cores.Go(func() {
			block := make([]byte, 1<<20)
			for range rounds {
				sum := sha256.Sum256(block)
				copy(block, sum[:])
			}
		})
	}
	cores.Wait()
}

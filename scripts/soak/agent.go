package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"time"

	"git-arbor/pkg/testrepo"
)

const (
	sharedLanding = "tasks landed that edit one shared file"
	// mostSteps is about how many steps each command has.
	mostAddSteps, mostMergeSteps, mostRemoveSteps = 8, 20, 10
	// mostRuns ends a command that keeps asking to be run again.
	mostRuns = 100
)

// agent does as the manual tells agents to, and fails on any answer that its
// task has not earned.
type agent struct {
	*world
	*crowd
	id     int
	random *rand.Rand
}

func (a *agent) run() {
	for round := 0; !a.broken.Load(); round++ {
		kind := []string{"bad", "port", "port", "shared", "restored"}
		kind = append(kind, slices.Repeat([]string{"plain"}, 10)...)
		a.story = nil
		chosen := kind[a.random.IntN(len(kind))]
		if chosen != "bad" && a.toLand.Add(-1) < 0 {
			return
		}
		a.do(chosen, fmt.Sprintf("%s-%d-%d", chosen, a.id, round))
	}
}

func (a *agent) do(kind, task string) {
	commits := []string{task + ".1", task + ".2"}[:1+a.random.IntN(2)]
	a.persist(mostAddSteps, []string{"add", task}, 0, exists)
	a.withRoom(func() {
		a.expectWhole(task)
		a.work(task, commits...)
		if kind == "shared" {
			a.tree(task).Commit("shared", a.tree(task).Read("shared")+task+"\n")
			commits = append(commits, "shared")
		}
	})

	switch kind {
	case "bad":
		a.persist(mostMergeSteps, []string{"merge", task}, testsFailed)
		a.persist(mostRemoveSteps, []string{"remove", task}, 0, alreadyRemoved)
		a.count("bad tasks refused")
		return
	case "restored":
		a.persist(mostRemoveSteps, []string{"remove", task}, 0, alreadyRemoved)
		a.persist(mostAddSteps, []string{"restore", task}, 0, exists)
		a.withRoom(func() { a.expectWhole(task, commits...) })
		a.count("tasks removed and restored")
	case "shared":
		for a.persist(mostMergeSteps, []string{"merge", task}, 0, notFound, conflict) == conflict {
			a.withRoom(func() { a.resolve(task) })
			a.count("conflicts resolved")
		}
		a.count(sharedLanding)
	}
	if kind != "shared" {
		a.persist(mostMergeSteps, []string{"merge", task}, 0, notFound)
	}
	if a.Run("git", "cat-file", "-e", "main:"+commits[0]).Code != 0 {
		a.fail("%s is said to have landed, but is not on trunk", task)
	}
	a.count("tasks landed", commits...)
}

func (a *agent) withRoom(work func()) {
	a.disk.RLock()
	defer a.disk.RUnlock()
	work()
}

// persist runs a command until one run is left in peace, which must end with one of the codes.
func (a *agent) persist(mostSteps int, command []string, codes ...int) int {
	for range mostRuns {
		var fillings int64
		a.withRoom(func() { fillings = a.fillings.Load() })
		result, struck := a.attempt(mostSteps, command)
		switch {
		case struck, a.fillings.Load() != fillings:
			a.tell(result)
		case result.Code == leaseLost:
			// On a busy machine, a command can go unscheduled for as long as a stopped one.
			a.tell(result)
			a.count("commands passed over while starved of processor time")
		default:
			return a.expect(result, codes...)
		}
	}
	a.fail("%v did not end in %d runs", command, mostRuns)
	return 0
}

func (a *agent) attempt(mostSteps int, command []string) (result testrepo.Result, struck bool) {
	f := a.faults[a.random.IntN(len(a.faults))]
	// A full disk strikes every agent at once, so it has to be rarer.
	if a.random.IntN(4) > 0 || f == fullDisk && a.random.IntN(8) > 0 {
		return a.arbor(command...), false
	}
	v := a.startVictim(f, 1+a.random.IntN(mostSteps), command...)
	if !v.reach() {
		return v.Wait(), false
	}
	a.count("faults: " + f.name)
	if f == fullDisk {
		a.strikeWithFullDisk(v)
	} else {
		a.tell(f.name + " at " + v.strike())
	}
	if f == stop {
		time.Sleep(time.Duration(a.random.Float64() * 1.5 * float64(crowdStaleness)))
		v.Signal(syscall.SIGCONT)
	}
	return v.Wait(), true
}

func (a *agent) strikeWithFullDisk(v *victim) {
	a.disk.Lock()
	defer a.disk.Unlock()
	a.fillings.Add(1)
	defer a.fillings.Add(1)
	defer a.fillDisk()()
	a.tell("full disk at " + v.strike())
	select {
	case <-v.Done():
	case <-time.After(300 * time.Millisecond):
	}
}

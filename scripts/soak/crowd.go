package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"git-arbor/pkg/testrepo"
)

// crowdStaleness is short, so that stopped commands do get passed over.
const crowdStaleness = 2 * time.Second

// crowd is what the agents share.
type crowd struct {
	faults []fault
	toLand atomic.Int64
	broken atomic.Bool

	// disk is read-locked while an agent runs git itself, and locked while the
	// disk is full: the faults are meant for git-arbor. fillings counts both edges.
	disk     sync.RWMutex
	fillings atomic.Int64

	mutex  sync.Mutex
	counts map[string]int
	landed []string // the subjects of the commits
}

func (c *crowd) count(event string, commits ...string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.counts[event]++
	c.landed = append(c.landed, commits...)
}

// runCrowd lands that many tasks, and returns a table of what happened on the way.
func runCrowd(agents, landings int, seed uint64, faults []fault) (string, error) {
	c := &crowd{faults: faults, counts: map[string]int{}}
	c.toLand.Store(int64(landings))
	began := time.Now()
	err := testrepo.Do(func(t testrepo.TB) {
		megabytes := 0
		if slices.Contains(faults, fullDisk) {
			megabytes = 64 + landings/4
		}
		w := newWorld(t, megabytes)
		w.withPort()
		w.Config("preMerge", `case $ARBOR_TASK in port-*) "$SOAK" bind "$ADDRESS" 'sleep 0.1' || exit 1; esac; `+gate)
		w.Config("mergeRetryCount", "1000")
		w.Config("gateBatch", "2")
		w.Config("removedCapacity", strconv.Itoa(50+10*agents))
		w.Config("leaseStalenessMs", strconv.FormatInt(crowdStaleness.Milliseconds(), 10))

		failures := make([]error, agents)
		var working sync.WaitGroup
		for i := range agents {
			working.Go(func() {
				failures[i] = testrepo.Do(func(t testrepo.TB) {
					a := &agent{world: &world{Repo: w.Repo, t: t}, crowd: c, id: i, random: rand.New(rand.NewPCG(seed, uint64(i)))}
					a.run()
				})
				c.broken.CompareAndSwap(false, failures[i] != nil)
			})
		}
		working.Wait()
		w.check(errors.Join(failures...))
		w.expectSound(c.landed)
		w.expectEveryLine(c.counts[sharedLanding])
		w.Git("fsck", "--no-dangling")
	})

	var summary strings.Builder
	for _, event := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(&summary, "  %6d  %s\n", c.counts[event], event)
	}
	fmt.Fprintf(&summary, "  in %v\n", time.Since(began).Round(time.Second))
	return summary.String(), err
}

// expectEveryLine checks that no resolution of a conflict was lost or repeated.
func (w *world) expectEveryLine(added int) {
	lines := strings.Fields(w.Read("shared"))
	if distinct := slices.Compact(slices.Sorted(slices.Values(lines))); len(lines) != added+1 || len(distinct) != len(lines) {
		w.fail("%d tasks each added a line to shared, which holds %v", added, lines)
	}
}

package main

import (
	"fmt"
	"os"
	"testing"

	"git-arbor/pkg/testrepo"
)

func TestMain(m *testing.M) {
	actAsGateIfAsked()
	os.Exit(m.Run())
}

// sweepQuickly strikes every stride'th step, with the faults taking turns.
func sweepQuickly(t *testing.T, c sweepCase, faults []fault, stride int) {
	t.Run(c.name, func(t *testing.T) {
		t.Parallel()
		turn := 0
		for reached := true; reached; turn++ {
			f, step := faults[turn%len(faults)], 1+turn*stride
			reached = false
			t.Run(fmt.Sprint(f.name, "-", step), func(t *testing.T) { c.try(t, f, step, &reached) })
		}
		if turn < 2 {
			t.Error("no fault struck")
		}
	})
}

func TestKilledOrStoppedAtEachStep(t *testing.T) {
	t.Parallel()
	for _, c := range []sweepCase{addCase, mergeCase, removeCase} {
		sweepQuickly(t, c, signalFaults, 1)
	}
	sweepQuickly(t, behindFailureCase, signalFaults, 3)
	sweepQuickly(t, restoreCase, signalFaults, 1)
	sweepQuickly(t, removeRestoredCase, []fault{stop}, 2)
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	if err := canMount(); err != nil {
		t.Skipf("a full disk cannot be tried here: %v", err)
	}
	for _, c := range []sweepCase{addCase, mergeCase, removeCase} {
		sweepQuickly(t, c, []fault{fullDisk}, 2)
	}
}

// Whichever gate gets the port keeps it until another has failed to.
func TestGatesThatShareAPortBlameNobody(t *testing.T) {
	t.Parallel()
	r := &trial{world: newWorld(t, 0)}
	r.withPort()
	r.Config("mergeRetryCount", "1")
	r.Config("preMerge", `"$SOAK" bind "$ADDRESS" 'until test -e "$HOME/collided"; do sleep 0.01; done' ||
		{ touch "$HOME/collided"; exit 1; }; `+gate)
	tasks := []string{"a", "b", "c", "d"}
	for _, task := range tasks {
		r.task(task, task)
	}
	var merges []*testrepo.Process
	for _, task := range tasks {
		merges = append(merges, r.Start("git-arbor", "merge", task))
	}
	for _, merge := range merges {
		r.expect(merge.Wait(), 0)
	}
	r.expectSound(tasks)
}

func TestASmallCrowd(t *testing.T) {
	t.Parallel()
	if summary, err := runCrowd(4, 16, 1, signalFaults); err != nil {
		t.Fatalf("%v\n%s", err, summary)
	}
}
